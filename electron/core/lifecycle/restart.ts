import { statSync } from 'node:fs';
import { DriverError, remedy, type Result, type SessionState } from '../../../protocol';
import type { CallContext, Handler } from '../context';
import { pollUntil } from '../../platform/pollUntil';
import { RECORD_VERSION } from '../session/registry';
import type { Session } from '../session/session';
import { observe } from './describe';
import { launchRequest } from './launchPlan';
import { bringUp } from './spawn';

const RESTARTABLE = ['launched', 'valgrind', 'qemu'];

export const restart: Handler<'restart'> = async ({ session: id, hold, ...settle }, context) => {
  const { core, signal } = context;
  const session = core.session(id);
  const state = await assertRestartable(session);
  if (state === 'failed' || state === 'ended') return revive(session, context);
  if (state === 'interrupting' && session.record.launch && (await isStuck(session, context))) {
    process.kill(session.pid, 'SIGKILL');
    return revive(session, context);
  }
  if (state === 'running') await core.call('interrupt', { session: session.id }, { signal });
  const warnings = await loadNewBuild(session, context);
  const address = session.record.launch?.remote;
  const stop = address
    ? await core.call('connect', { session: session.id, address }, { signal })
    : await core.call(hold ? 'wait' : 'run', { session: session.id, ...settle }, { signal });
  return warnings ? { ...stop, warnings: [...warnings, ...(stop.warnings ?? [])] } : stop;
};

export async function assertRestartable(session: Session): Promise<SessionState> {
  session.assertMayAct();
  const { state, info } = await observe(session);
  if (!info?.connection || RESTARTABLE.includes(info.connection)) return state;
  throw new DriverError(
    'unsupported',
    `This session did not launch its program (it is ${info.connection}), so it cannot restart it.`,
    remedy(info.connection === 'remote' ? 'restart_remote' : 'launch_instead'),
  );
}

async function isStuck({ id }: Session, { core, signal }: CallContext): Promise<boolean> {
  try {
    await core.call('interrupt', { session: id }, { signal });
    return false;
  } catch (error) {
    if (DriverError.from(error).remedy === 'replace_debugger') return true;
    throw error;
  }
}

/** gdb does this by itself, but misses a build made within the same second as the last. */
async function loadNewBuild(
  session: Session,
  { core, signal }: CallContext,
): Promise<string[] | undefined> {
  const { program, programTime } = session.debuggerRecord ?? {};
  const builtAt = program && statSync(program, { throwIfNoEntry: false })?.mtimeMs;
  if (!program || !builtAt || !programTime || Math.abs(builtAt - programTime) < 1) return undefined;
  const { target } = await core.call('state', { session: session.id }, { signal });
  if (target === 'paused') await core.call('kill', { session: session.id }, { signal });
  await core.call('loadProgram', { session: session.id, path: program }, { signal });
  return [`${program} was rebuilt, and the new build is loaded.`];
}

async function revive(session: Session, context: CallContext): Promise<Result<'restart'>> {
  const { core } = context;
  const { id, launch: spawned, sock, placement } = session.record;
  if (!spawned || !placement) {
    throw new DriverError(
      'unsupported',
      `Session ${id} is not a gdb that gdb-driver started, so it cannot be started again.`,
      remedy('start_as_before'),
    );
  }
  const { isRecordLost } = session;
  const { breakpoints = [], sourceMappings = [], configured } = session.debuggerRecord ?? {};
  // Its source mappings are among those on record.
  const launch = { ...spawned, ...configured, sourceMap: [] };
  session.record = { ...session.record, launch };
  await pollUntil(2000, () => !session.alive);
  // The breakpoints stay on record, in case this start fails too.
  core.registry.writeDebugger(id, {
    version: RECORD_VERSION,
    process: session.record.process,
    sock: sock!,
    ready: false,
    breakpoints,
    sourceMappings,
    configured,
  });
  const terminal = await session.terminal();
  await bringUp(
    session,
    await terminal.relaunch(launchRequest(core, session.record, launch)),
    context,
  );

  for (const mapping of sourceMappings) await core.call('mapSource', { session: id, ...mapping });
  const { warnings } = await core.call('restoreBreakpoints', { session: id, breakpoints });
  if (isRecordLost) warnings.push('The breakpoints were lost: the record of them was damaged.');
  return {
    ...(await core.call('wait', { session: id })),
    revived: true,
    breakpointsLost: isRecordLost || undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}
