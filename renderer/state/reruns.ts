// The window's side of whatever runs the program again: consent, progress and cancelling.
import { create } from 'zustand';
import { DriverError, type Result, type Stop } from '../../protocol';
import { transport } from '../transport';
import type { Session, SessionParams } from './session';
import type { SessionView, WriteQuery } from './sessionView';
import { reportError, warnBriefly } from './toasts';

type RerunMethod = 'why' | 'rewind' | 'next' | 'step' | 'finish' | 'continue';

/** The person sees the progress and can cancel, so a long run is no reason to give up. */
const BUDGET_S = 3600;

/** The question that is open, if any. `workbench/RerunConsent.tsx` puts it to the person. */
export const useRerunQuestion = create<{ title?: string; answer?: (agreed: boolean) => void }>(
  () => ({}),
);

export const canRerun = ({ connection = 'launched', rerun, target }: SessionView): boolean =>
  connection === 'launched' && !rerun && (target === 'paused' || target === 'exited');

/** Asks once for each program. */
async function requireConsent({ view: { info } }: Session): Promise<void> {
  const { program, title } = info;
  if (program && (await transport.call('programMemory', { program })).mayRerun) return;
  const agreed = await new Promise<boolean>((answer) =>
    useRerunQuestion.setState({ title, answer }),
  );
  useRerunQuestion.setState({ title: undefined, answer: undefined });
  if (!agreed) throw new DriverError('cancelled', 'The program was not run again.');
  if (program) await transport.call('allowReruns', { program });
}

export async function rerun<M extends RerunMethod>(
  session: Session,
  method: M,
  params: SessionParams<M>,
): Promise<Result<M>> {
  await requireConsent(session);
  const attempt = new AbortController();
  const report = (message: string) =>
    session.update({ rerun: { message, cancel: () => attempt.abort() } });
  report('Running the program again');
  try {
    return await session.call(
      method,
      { ...params, timeout: BUDGET_S },
      { signal: attempt.signal, onProgress: ({ message }) => report(message) },
    );
  } finally {
    session.update({ rerun: undefined });
  }
}

export function showWarnings(stop: Stop | undefined): void {
  for (const warning of stop?.warnings ?? []) warnBriefly(warning);
}

export function rewindTo(session: Session, stopId: number): Promise<void> {
  return rerun(session, 'rewind', { stopId }).then(showWarnings, reportError);
}

/** Shows the answer in the Writes panel. */
export async function whoWrote(session: Session, query: WriteQuery): Promise<void> {
  const { frame, thread, stop } = session.view;
  const asked = { count: 20, frame: frame?.level, thread, ...query };
  const show = (answer: Partial<NonNullable<SessionView['writes']>>) =>
    session.update({ writes: { asked, stopId: stop?.stopId, ...answer } });
  show({});
  session.showPanel('writes');
  await rerun(session, 'why', asked).then(
    (history) => show({ history }),
    (error) => show({ error: DriverError.from(error) }),
  );
}

/** Takes the session to just before one of the writes that are listed. */
export async function goToWrite(session: Session, index: number): Promise<void> {
  const { writes } = session.view;
  if (!writes) return;
  const params = { ...writes.asked, count: 1, go: true, index };
  await rerun(session, 'why', params).then(({ stop }) => showWarnings(stop), reportError);
}
