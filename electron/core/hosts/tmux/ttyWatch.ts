import { statSync } from 'node:fs';
import { unlessMissing } from '../../../platform/files';
import { watchPath } from '../../output/watchPath';

/**
 * Calls back when a terminal device goes away, and returns how to stop. tmux closes a pane's
 * terminal when its command ends, when it is killed, and when the server dies; it announces none
 * of these reliably.
 */
export function watchTty(tty: string, onGone: () => void): () => void {
  // The next terminal to be opened takes the same name.
  const identity = () => statSync(tty, { throwIfNoEntry: false })?.ctimeMs;
  const original = identity();
  const check = () => (original !== undefined && identity() === original ? undefined : onGone());
  const unwatch = unlessMissing(() => watchPath(tty, check));
  const recheck = setImmediate(check);
  return () => {
    clearImmediate(recheck);
    unwatch?.();
  };
}
