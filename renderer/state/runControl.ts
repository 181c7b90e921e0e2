import type { Stop } from '../../protocol';
import { locationOf } from './breakpoints';
import { holds } from './codeTrail';
import { dismissFailedBuild } from './builds';
import { rerun, showWarnings } from './reruns';
import type { Place, Session } from './session';
import { isGone, shownTarget, type SessionView } from './sessionView';
import { reportError } from './toasts';

type StepMethod = 'next' | 'step' | 'nexti' | 'stepi' | 'finish' | 'continue';

interface Step {
  method: StepMethod;
  reverse?: boolean;
  /** The stop that was on screen when the person asked. */
  seen?: number;
}

const BY_INSTRUCTION: Partial<Record<StepMethod, StepMethod>> = { next: 'nexti', step: 'stepi' };
const BURIED_REASONS: Stop['reason'][] = ['signal', 'interrupt', 'timeout'];

/** After such a stop, the steps that were asked for in advance would bury what the person must see. */
export const endsQueue = ({ target, warnings, reason }: Stop): boolean =>
  target !== 'paused' || !!warnings || BURIED_REASONS.includes(reason);

const queues = new WeakMap<Session, Step[]>();

const isLive = (view: SessionView) =>
  !isGone(view) && view.state !== 'starting' && view.connection !== 'core';
export const canResume = (view: SessionView) =>
  isLive(view) && (view.stepping || shownTarget(view) !== 'running');
export const canStep = (view: SessionView) =>
  isLive(view) && (view.stepping || shownTarget(view) === 'paused');
export const canPause = (view: SessionView) =>
  !isGone(view) && (view.target === 'running' || view.state === 'executing');
export const hasProcess = (view: SessionView) =>
  isLive(view) && ['paused', 'running'].includes(view.target);

function perform(session: Session, { method, reverse }: Step): Promise<Stop | undefined> {
  const { target, frame, recording } = session.view;
  if (reverse && !recording && method !== 'nexti' && method !== 'stepi')
    return rerun(session, method, { reverse, rerun: true }).catch(
      (error) => void reportError(error),
    );
  if (target === 'none' || target === 'exited') {
    return session.act(method !== 'continue' && session.supports('start') ? 'start' : 'run', {});
  }
  const { home } = session.decompiled ?? {};
  const isDecompiled = home && frame?.level === 0 && holds(home, frame.pc);
  if (isDecompiled && !reverse && (method === 'next' || method === 'step'))
    return session.act(method, { decompiled: true });
  // With no line information, a line step would run to the end of the function.
  const finer = frame && !frame.line ? BY_INSTRUCTION[method] : undefined;
  return session.act(finer && session.supports(finer) ? finer : method, reverse ? { reverse } : {});
}

async function drain(session: Session, queue: Step[]): Promise<void> {
  queues.set(session, queue);
  // A step that waits behind a long `continue` would fire, unexpected, at some later breakpoint.
  const unsubscribe = session.store.subscribe(({ lingering, stepping }) => {
    if (lingering && !stepping) queue.length = 0;
  });
  for (let step = queue.shift(); step; step = queue.shift()) {
    session.update({ stepping: step.method !== 'continue' });
    const stop = await perform(session, step);
    showWarnings(stop);
    // A stop's event can come before the answer, so the person may have seen it and asked for more.
    if (!stop || endsQueue(stop))
      queue.splice(
        0,
        Infinity,
        ...queue.filter(({ seen }) => stop?.stopId && seen === stop.stopId),
      );
  }
  unsubscribe();
  queues.delete(session);
  session.update({ stepping: false });
}

/** Steps asked for faster than the debugger takes them wait their turn, so that none is lost. */
export function resume(session: Session, method: StepMethod, { reverse = false } = {}): void {
  const queue = queues.get(session);
  if (queue) queue.push({ method, reverse, seen: session.view.stop?.stopId });
  else void drain(session, [{ method, reverse }]);
}

export async function pause(session: Session): Promise<void> {
  queues.get(session)?.splice(0);
  await session.act('interrupt', {});
}

export async function restart(session: Session): Promise<void> {
  queues.get(session)?.splice(0);
  dismissFailedBuild();
  showWarnings(await session.act('restart', {}));
}

export async function stopProgram(session: Session, how: 'kill' | 'detach'): Promise<void> {
  if (session.view.target === 'running') await pause(session);
  await session.act(how, {});
}

export async function runTo(session: Session, place: Place): Promise<void> {
  showWarnings(await session.act('runTo', { location: locationOf(place) }));
}
