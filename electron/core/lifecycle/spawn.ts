import { basename } from 'node:path';
import { DriverError, type Result } from '../../../protocol';
import type { CallContext, Services } from '../context';
import { hostFor } from '../hosts';
import type { Launched } from '../hosts/host';
import { identify, isAlive, readStat } from '../../platform/processIdentity';
import { RECORD_VERSION, type SessionRecord } from '../session/registry';
import type { Session } from '../session/session';
import { describeSession } from './describe';
import { launchesProgram, launchRequest, planLaunch, type Launch } from './launchPlan';
import { openTarget, START_TIMEOUT_S } from './openTarget';
import { fitToProcessor } from './processors';
import { untilReady } from './readiness';
import { discard } from './stop';

export async function spawn(params: Launch, context: CallContext): Promise<Result<'spawn'>> {
  const { core } = context;
  const planned = planLaunch(core, params);
  const { launch, warnings } = await fitToProcessor(core, planned, params.gdb !== undefined);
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
    const launched = await host.launch(id, launchRequest(core, session.record, launch));
    warnings.push(...(await bringUp(session, launched, context)));
    if (launch.stopAtEntry && launchesProgram(launch))
      await core.call('run', { session: id }, { signal: context.signal });
    const described = describeSession(session, 'idle');
    return warnings.length > 0 ? { ...described, warnings } : described;
  } catch (error) {
    await discard(core, session);
    throw error;
  }
}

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

/** From a gdb that has just been started to one that has its target. Gives warnings. */
export async function bringUp(
  session: Session,
  launched: Launched,
  context: CallContext,
): Promise<string[]> {
  const record: SessionRecord = {
    ...session.record,
    placement: launched.placement,
    process: identify(launched.pid),
    programTty: launched.programTty,
  };
  context.core.registry.write((session.record = record));
  const launch = record.launch!;
  await untilReady(session, launch.timeout ?? START_TIMEOUT_S, context);
  return openTarget(session, launch, context);
}
