import { DriverError, type Value } from '../../protocol';
import { transport } from '../transport';
import type { Session } from './session';
import { reportError } from './toasts';

export async function loadWatches(session: Session): Promise<void> {
  const { program } = session.view.info;
  if (!program) return;
  session.update({ watches: (await transport.call('programMemory', { program })).watches });
  evaluateWatches(session);
}

export function setWatches(session: Session, expressions: string[]): void {
  const watches = [...new Set(expressions.map((each) => each.trim()).filter(Boolean))];
  const previous = session.view.watches;
  session.update({ watches });
  evaluateWatches(session);
  const { program } = session.view.info;
  if (program) transport.call('saveWatches', { program, watches, previous }).catch(reportError);
}

export function addWatch(session: Session, expression: string): void {
  setWatches(session, [...session.view.watches, expression]);
  session.showPanel('watch');
}

async function evaluate(session: Session, expression: string): Promise<[string, Value]> {
  const value = await session
    .read('evaluate', { expression, pure: true })
    .catch((error): Value => ({
      name: expression,
      type: '',
      value: '',
      hasChildren: false,
      error: DriverError.from(error).message,
    }));
  return [expression, value];
}

/** Watches are read even while their panel is hidden, because the timeline keeps their values. */
export function evaluateWatches(session: Session): void {
  const { watches, revision, target, stop, frame, thread } = session.view;
  if (watches.length === 0 || target !== 'paused' || !session.supports('evaluate')) return;
  void Promise.all(watches.map((expression) => evaluate(session, expression))).then((entries) => {
    const { view } = session;
    if (view.revision !== revision || view.watches !== watches) return;
    const values = Object.fromEntries(entries);
    const last = view.timeline.at(-1);
    const isWhereItStopped = thread === stop?.thread && frame?.level === stop?.frame?.level;
    const captured = last && last.id === stop?.stopId && isWhereItStopped;
    session.update({
      watchValues: { revision, values },
      timeline: captured ? view.timeline.with(-1, { ...last, watches: values }) : view.timeline,
    });
  });
}
