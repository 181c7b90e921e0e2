import type { Breakpoint, Stop } from '../../protocol';
import { isGone, shownTarget, type SessionView } from './sessionView';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger' | 'past';

const STATUS_TONES = {
  Starting: 'neutral',
  Ready: 'neutral',
  Paused: 'warning',
  Running: 'success',
  Waiting: 'accent',
  Crashed: 'danger',
  Exited: 'neutral',
  Ended: 'neutral',
  Failed: 'danger',
} as const satisfies Record<string, Tone>;

export type Status = keyof typeof STATUS_TONES;

const CRASHES = ['SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGABRT'];

/** A session's state, in one word. */
export function statusOf(view: SessionView): Status {
  if (isGone(view)) return view.state === 'failed' ? 'Failed' : 'Ended';
  if (view.state === 'starting') return 'Starting';
  if (view.state === 'waiting') return 'Waiting';
  if (!view.info.sock) return 'Running';
  const target = shownTarget(view);
  if (target !== 'running' && CRASHES.includes(view.stop?.signal ?? '')) return 'Crashed';
  return ({ none: 'Ready', paused: 'Paused', running: 'Running', exited: 'Exited' } as const)[
    target
  ];
}

export const toneOf = (status: Status): Tone => STATUS_TONES[status];

/** Why the program stopped, such as `breakpoint 2` or `exit code 1`. */
export function causeOf({
  target,
  reason,
  breakpoints,
  signal,
  faultAddress,
  exitCode,
}: Stop): string {
  if (target === 'exited')
    return signal ?? (exitCode === undefined ? 'exit' : `exit code ${exitCode}`);
  if (reason === 'signal') return [signal, faultAddress].filter(Boolean).join(' at ');
  if (reason && breakpoints?.length) return `${reason} ${breakpoints.join(', ')}`;
  return reason ?? 'stop';
}

/** A breakpoint's settings, such as `if i > 3` and `skip 2`. */
export function settingsOf(breakpoint: Breakpoint): string[] {
  const { condition, ignoreCount, logMessage, thread, temporary, commands } = breakpoint;
  return [
    condition && `if ${condition}`,
    ignoreCount > 0 && `skip ${ignoreCount}`,
    logMessage && `log ${logMessage}`,
    thread !== undefined && `thread ${thread}`,
    temporary && 'once',
    commands && 'runs commands',
  ].filter((setting): setting is string => !!setting);
}
