import { useEffect, useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { DriverError, type Method, type Result, type Snapshot } from '../../protocol';
import { usePanelVisible, useSession, useSessionView } from './context';
import type { Session, SessionParams } from './session';
import { isGone, shownTarget, type SessionView } from './sessionView';

/**
 * What a read depends on. `stop` needs a paused program, and is read again at each stop, selection
 * and change. `values` is the same but also works with no process, as globals do. `symbols` is read
 * again only when the symbols change.
 */
export type Follows = 'stop' | 'values' | 'symbols';

/** Why there is nothing to read now. */
export type Blocked = 'starting' | 'notStarted' | 'running' | 'exited' | 'past' | 'gone';

export interface Query<T> {
  /** Stays while it is being read again, and while the program runs. */
  data?: T;
  error?: DriverError;
  /** `data` is not the present truth, so it must be dimmed. */
  stale: boolean;
  blocked?: Blocked;
  retry?: () => void;
}

function blockedBy(view: SessionView, follows: Follows): Blocked | undefined {
  if (follows !== 'symbols' && view.past) return 'past';
  if (isGone(view)) return 'gone';
  // A quick step goes unnoticed here, so that it costs each panel one render and no flicker.
  const target = shownTarget(view);
  if (!view.methods || (view.revision === 0 && target === 'none')) return 'starting';
  if (follows === 'symbols' || target === 'paused') return undefined;
  if (target === 'running') return 'running';
  if (follows === 'stop') return target === 'none' ? 'notStarted' : 'exited';
}

/** When to read. A hidden panel sees no changes, so a step costs it not even a render. */
export function useMoment(follows: Follows) {
  const visible = usePanelVisible();
  const moment = useSessionView(
    useShallow((view) =>
      visible
        ? {
            epoch: follows === 'symbols' ? view.symbolsRevision : view.revision,
            blocked: blockedBy(view, follows),
            snapshot:
              follows === 'symbols'
                ? undefined
                : view.past
                  ? view.past.stop.snapshot
                  : view.snapshot,
          }
        : { epoch: -1 },
    ),
  );
  return { ...moment, readable: visible && !moment.blocked };
}

/** Data from before a resume is still worth a dimmed look; after an exit it is not. */
export const keepsData = (blocked?: Blocked) => !blocked || blocked === 'running';

export interface QueryOptions<T> {
  follows?: Follows;
  /** Answers from the stop's snapshot, with no call and for past stops too. Keep the function. */
  seed?: (snapshot: Snapshot) => T | undefined;
}

interface Answer<T> {
  key: string;
  data?: T;
  error?: DriverError;
}

/**
 * Reads while the panel is visible, again whenever the answer may have changed, and gives up once
 * the program has moved on. With no `params` it reads nothing.
 */
export function useQuery<M extends Method>(
  method: M,
  params: SessionParams<M> | undefined,
  options?: QueryOptions<Result<M>>,
): Query<Result<M>> {
  return useReading(callOnce<M>, params && { method, params }, options);
}

const callOnce = <M extends Method>(
  session: Session,
  { method, params }: { method: M; params: SessionParams<M> },
  signal: AbortSignal,
) => session.read(method, params, { signal });

/** `useQuery` for an answer that takes several calls. Keep the function. */
export function useReading<P, T>(
  read: (session: Session, params: P, signal: AbortSignal) => Promise<T>,
  params: P | undefined,
  { follows = 'stop', seed }: QueryOptions<T> = {},
): Query<T> {
  const session = useSession();
  const { epoch, blocked, snapshot, readable } = useMoment(follows);
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<Answer<T>>({ key: '' });
  const request = JSON.stringify(params) as string | undefined;
  const key = `${request} ${epoch} ${attempt}`;
  const seeded = useMemo(() => snapshot && seed?.(snapshot), [snapshot, seed]);
  const wanted = readable && request !== undefined && answer.key !== key && !seeded;

  // The seed is remembered, so that it stays on screen while the next answer is on its way.
  if (seeded && blocked !== 'past' && answer.data !== seeded) setAnswer({ key, data: seeded });

  useEffect(() => {
    if (!wanted) return;
    const controller = new AbortController();
    const { signal } = controller;
    read(session, JSON.parse(request) as P, signal).then(
      (data) => signal.aborted || setAnswer({ key, data }),
      (error) => signal.aborted || setAnswer({ key, error: DriverError.from(error) }),
    );
    return () => controller.abort();
  }, [session, read, request, key, wanted]);

  const retry = () => setAttempt(attempt + 1);
  if (seeded && blocked === 'past') return { data: seeded, stale: false, retry };
  if (!keepsData(blocked) || request === undefined) return { stale: false, blocked, retry };
  const stale = !!blocked || (!seeded && answer.key !== key);
  return { data: seeded ?? answer.data, error: answer.error, stale, blocked, retry };
}
