import { memo } from 'react';
import { splitString } from '../../../presentation/values';
import type { Value } from '../../../protocol';
import { briefValue } from '../../../presentation/brief';
import { AddressLink, LinkedText } from '../AddressLink';
import { classes } from '../classes';

const LEFTOVER = 'Not set yet: its declaration has still to run.';

interface ValueTextProps extends Pick<Value, 'value' | 'kind' | 'error' | 'uninitialized'> {
  /** What it was before, if it has changed. */
  was?: string;
}

export const ValueText = memo(function ValueText(props: ValueTextProps) {
  const { value, kind, error, uninitialized, was } = props;
  const { text, address } = splitString(value || (error ?? ''));
  const unavailable = !!error || uninitialized || value === '<optimized out>';
  const changed = !!was && !unavailable;
  const notes = [value, error, uninitialized && LEFTOVER, changed && `Was ${was}`].filter(Boolean);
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
