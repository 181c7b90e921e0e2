import { memo } from 'react';
import type { Value } from '../../../protocol';
import { briefValue } from '../../state/brief';
import { splitString } from '../../state/format';
import { AddressLink, LinkedText } from '../AddressLink';
import { classes } from '../classes';

interface ValueTextProps extends Pick<Value, 'value' | 'kind' | 'error'> {
  /** What it was before, if it has changed. */
  was?: string;
}

export const ValueText = memo(function ValueText({ value, kind, error, was }: ValueTextProps) {
  const { text, address } = splitString(value || (error ?? ''));
  const unavailable = !!error || value === '<optimized out>';
  const changed = !!was && !unavailable;
  const notes = [value, error, changed && `Was ${was}`].filter(Boolean);
  return (
    <span
      className={classes(
        'value-text truncate',
        `value-${unavailable ? 'unavailable' : kind}`,
        changed && 'changed',
      )}
      title={notes.join('\n')}
    >
      {kind === 'pointer' || kind === 'function' ? <LinkedText text={text} /> : briefValue(text)}
      {address && <AddressLink className="string-address" address={address} to="memory" />}
    </span>
  );
});
