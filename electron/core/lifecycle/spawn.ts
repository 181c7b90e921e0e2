import { basename } from 'node:path';
import { DriverError } from '../../../protocol';
import type { CallContext, Handler, Services } from '../context';
import { hostFor } from '../hosts';
import type { Launched } from '../hosts/host';
import { identify, isAlive, readStat } from '../../platform/processIdentity';
import { RECORD_VERSION, type SessionRecord } from '../session/registry';
import type { Session } from '../session/session';
import { describeSession } from './describe';
import { launchesProgram, launchRequest, planLaunch, type Launch } from './launchPlan';
import { untilReady } from './readiness';
import { discard } from './stop';

const START_TIMEOUT_S = 120;

export const spawn: Handler<'spawn'> = async (params, context) => {
  const { core } = context;
  const launch = planLaunch(core, params);
  requireFreeName(core, launch.name);
  const host = hostFor(core, launch.host);
  const id = core.registry.newId();
  const session = core.sessionOf({
    version: RECORD_VERSION,
    id,
    name: launch.name,
    adapter: 'gdb',
    title: titleOf(launch),
    createdAt: new Date().toISOString(),
    cwd: launch.cwd!,
    sock: core.paths.socket(id),
    process: identify(process.pid),
    launch,
  });
  core.registry.write(session.record);
  try {
    await bringUp(
      session,
      await host.launch(id, launchRequest(core, session.record, launch)),
      context,
    );
    return describeSession(session, 'idle');
  } catch (error) {
    await discard(core, session);
    throw error;
  }
};

function titleOf({ program, remote, pid }: Launch): string {
  if (program) return basename(program);
  return remote ?? `${readStat(pid!)?.name ?? 'pid'} ${pid}`;
}

export function requireFreeName(core: Services, name: string | undefined): void {
  const holder =
    name && core.registry.all().find((record) => record.name === name && isAlive(record.process));
  if (!holder) return;
  throw new DriverError(
    'invalid_params',
    `Session ${holder.id} is already named "${name}".`,
    'Choose another name, or stop that session.',
  );
}

/** From a gdb that has just been started to one that has its target. */
export async function bringUp(
  session: Session,
  launched: Launched,
  context: CallContext,
): Promise<void> {
  const record: SessionRecord = {
    ...session.record,
    placement: launched.placement,
    process: identify(launched.pid),
    programTty: launched.programTty,
  };
  context.core.registry.write((session.record = record));
  const launch = record.launch!;
  await untilReady(session, launch.timeout ?? START_TIMEOUT_S, context);
  await openTarget(session, launch, context);
}

async function openTarget(
  session: Session,
  launch: Launch,
  { core, signal }: CallContext,
): Promise<unknown> {
  const { args, cwd, env, stdin, repeatable, pauseOnErrors, pid, remote } = launch;
  const common = { session: session.id, timeout: launch.timeout ?? START_TIMEOUT_S };
  if (launchesProgram(launch)) {
    // Without arguments, the init file's stand. The program inherits gdb's directory.
    const settings = {
      args: args?.length ? args : undefined,
      cwd: cwd === session.record.cwd ? undefined : cwd,
      env,
      stdin,
      repeatable,
      pauseOnErrors,
      valgrind: launch.valgrind,
      tty: session.record.programTty,
    };
    return core.call('configure', { session: session.id, ...settings }, { signal });
  }
  if (pid !== undefined) return core.call('attach', { ...common, pid }, { signal });
  if (remote) return core.call('connect', { ...common, address: remote }, { signal });
  return core.call('openCore', { ...common, path: launch.core! }, { signal });
}
