import type { ComponentProps } from 'react';
import type { Tone } from '../state/status';
import './controls.css';

export function Badge({ tone = 'neutral', ...rest }: ComponentProps<'span'> & { tone?: Tone }) {
  return <span className="badge" data-tone={tone} {...rest} />;
}

/** A shortcut such as `Ctrl+Shift+P`. */
export function Keys({ keys }: { keys: string }) {
  return <kbd className="keys">{keys}</kbd>;
}
