import { rmSync } from 'node:fs';
import { DriverError, hasCode, remedy, type StopMode } from '../../../protocol';
import type { Handler, Services } from '../context';
import { hostFor } from '../hosts';
import { pollUntil } from '../../platform/pollUntil';
import { isAlive, type ProcessIdentity } from '../../platform/processIdentity';
import { errnoOf } from '../../platform/files';
import { logSwallowed } from '../../platform/log';
import type { Session } from '../session/session';

/** Each way of ending the debugger gets this long before the next, harder one. */
const STEP_MS = 4000;

export const stop: Handler<'stop'> = async ({ session: selector, all, mode, force }, { core }) => {
  const sessions = all
    ? core.registry.all().map((record) => core.sessionOf(record))
    : [core.session(selector)];
  const outcomes = await Promise.allSettled(
    sessions.map((session) => stopOne(core, session, mode, force)),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return { stopped: sessions.map(({ id }) => id) };
};

/** Removes whatever is left of a session, without asking it. */
export async function discard(
  core: Services,
  session: Session,
  how: 'gracefully' | 'now' = 'now',
): Promise<void> {
  const { id, placement, sock, launch } = session.record;
  if (placement) await (await session.terminal()).close(how);
  else if (launch) await hostFor(core, launch.host).abandon(id);
  core.forget(id);
  if (!session.isRegistered) return;
  // The path may have passed to a later gdb, if it was the person's choice.
  const isReused = core.registry.all().some((other) => other.id !== id && other.sock === sock);
  if (sock && !isReused) rmSync(sock, { force: true });
  core.registry.remove(id);
}

async function stopOne(
  core: Services,
  session: Session,
  mode?: StopMode,
  force?: boolean,
): Promise<void> {
  if (!force || core.author.kind === 'agent') session.assertMayAct();
  const { sock, launch, placement } = session.record;
  // Until it has a pane, the process on record is whoever is starting the session.
  const isBeingLaunched = launch !== undefined && !placement;
  if (sock && session.alive && !isBeingLaunched) await endDebugger(session, mode);
  await discard(core, session, sock || mode === 'kill' ? 'now' : 'gracefully');
}

async function endDebugger(session: Session, mode: StopMode | undefined): Promise<void> {
  const { holder, child, attached } = session.debuggerRecord ?? {};
  const debuggerProcess = session.record.process;
  const signal = AbortSignal.timeout(STEP_MS);
  try {
    if (holder) await session.request('releaseControl', { force: true }, { signal });
    if (mode !== 'kill' || !session.isRegistered)
      await session.request('quit', { mode }, { signal });
    else send(debuggerProcess, 'SIGKILL');
  } catch (error) {
    if (!session.isRegistered || hasCode(error, 'unsupported')) throw error;
    const wouldEndProgram = child !== undefined || session.record.adapter !== 'gdb';
    if (mode === 'detach' && wouldEndProgram && !hasCode(error, 'ended', 'failed'))
      throw cannotDetach(error);
    logSwallowed('stop: quit', error);
    if (mode === 'terminate' && attached) send(attached, 'SIGKILL');
    // At this signal gdb ends a program that it launched, and detaches from any other.
    send(debuggerProcess, 'SIGTERM');
  }
  if (!session.isRegistered) return;
  await pollUntil(STEP_MS, () => !isAlive(debuggerProcess));
  send(debuggerProcess, 'SIGKILL');
  if (child && mode !== 'detach') send(child, 'SIGKILL');
}

function cannotDetach(cause: unknown): DriverError {
  const reason = cause instanceof DriverError ? cause.message : 'The debugger does not answer.';
  return new DriverError('busy', `Cannot detach. ${reason}`, remedy('free_or_terminate'));
}

function send(target: ProcessIdentity, signal: NodeJS.Signals): void {
  try {
    if (isAlive(target)) process.kill(target.pid, signal);
  } catch (error) {
    // It has just ended.
    if (errnoOf(error) !== 'ESRCH') logSwallowed('stop: signal', error);
  }
}
