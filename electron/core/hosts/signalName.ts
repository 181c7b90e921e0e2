import { constants } from 'node:os';

/** From a number, or from the short name that tmux gives on some systems. */
export function signalName(signal: number | string): string {
  const known = Object.entries(constants.signals).find(([, number]) => number === Number(signal));
  return known?.[0] ?? `SIG${String(signal).toUpperCase()}`;
}
