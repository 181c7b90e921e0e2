import { memo } from 'react';
import type { Value } from '../../../protocol';
import { LinkedText } from '../AddressLink';
import { classes } from '../classes';

interface ValueTextProps extends Pick<Value, 'value' | 'kind' | 'error'> {
  /** What it was before, if it has changed. */
  was?: string;
}

export const ValueText = memo(function ValueText({ value, kind, error, was }: ValueTextProps) {
  const text = value || error;
  const unavailable = !!error || value === '<optimized out>';
  const notes = [text, error !== text && error, was !== undefined && `Was ${was}`].filter(Boolean);
  return (
    <span
      className={classes(
        'value-text truncate',
        `value-${unavailable ? 'unavailable' : kind}`,
        was !== undefined && 'changed',
      )}
      title={notes.join('\n')}
    >
      {kind === 'pointer' || kind === 'function' ? <LinkedText text={value} /> : text}
    </span>
  );
});
