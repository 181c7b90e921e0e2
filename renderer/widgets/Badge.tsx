import type { ComponentProps } from 'react';
import './controls.css';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger' | 'past';

export function Badge({ tone = 'neutral', ...rest }: ComponentProps<'span'> & { tone?: Tone }) {
  return <span className="badge" data-tone={tone} {...rest} />;
}

/** A shortcut such as `Ctrl+Shift+P`. */
export function Keys({ keys }: { keys: string }) {
  return <kbd className="keys">{keys}</kbd>;
}
