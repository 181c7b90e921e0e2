import { isCrash } from '../../presentation/stops';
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
  Detached: 'neutral',
  Ended: 'neutral',
  Failed: 'danger',
} as const satisfies Record<string, Tone>;

export type Status = keyof typeof STATUS_TONES;

/** A session's state, in one word. */
export function statusOf(view: SessionView): Status {
  if (isGone(view)) return view.state === 'failed' ? 'Failed' : 'Ended';
  if (view.state === 'starting') return 'Starting';
  if (view.state === 'waiting') return 'Waiting';
  if (!view.info.sock) return 'Running';
  const target = shownTarget(view);
  if (target !== 'running' && isCrash(view.stop?.signal)) return 'Crashed';
  if (target === 'none' && view.stop?.detachedFrom) return 'Detached';
  return ({ none: 'Ready', paused: 'Paused', running: 'Running', exited: 'Exited' } as const)[
    target
  ];
}

export const toneOf = (status: Status): Tone => STATUS_TONES[status];
