import { DriverError, hasCode, remedy } from '../../../protocol';
import type { CallContext } from '../context';
import type { SetupCommand } from '../session/registry';
import type { Session } from '../session/session';
import { launchesProgram, type Launch } from './launchPlan';
import { emulatorFor } from './processors';

export const START_TIMEOUT_S = 120;

const WRONG_PROCESSOR = /Truncated register|packet reply is too long|Architecture rejected/;

/** Gives a gdb that is ready its target, between the project's commands. Returns warnings. */
export async function openTarget(
  session: Session,
  launch: Launch,
  context: CallContext,
): Promise<string[]> {
  const { core, signal } = context;
  for (const mapping of launch.sourceMap ?? [])
    await core.call('mapSource', { session: session.id, ...mapping }, { signal });
  const warnings = await runCommands(session, launch.before, context);
  if (launchesProgram(launch)) await configure(session, launch, context);
  else warnings.push(...((await connect(session, launch, context)).warnings ?? []));
  return [...warnings, ...(await runCommands(session, launch.after, context))];
}

function configure(session: Session, launch: Launch, { core, signal }: CallContext) {
  const { args, cwd, env, stdin, repeatable, pauseOnErrors, valgrind, qemu, stopAtEntry } = launch;
  const settings = {
    // Without arguments, the init file's stand. The program inherits gdb's directory.
    args: args?.length ? args : undefined,
    cwd: cwd === session.record.cwd ? undefined : cwd,
    ...{ env, stdin, repeatable, pauseOnErrors, valgrind, qemu, stopAtEntry },
    emulator: qemu ? emulatorFor(core, launch.program!) : undefined,
    tty: session.record.programTty,
  };
  return core.call('configure', { session: session.id, ...settings }, { signal });
}

async function connect(session: Session, launch: Launch, { core, signal }: CallContext) {
  const { pid, remote } = launch;
  const common = { session: session.id, timeout: launch.timeout ?? START_TIMEOUT_S };
  if (pid !== undefined) return core.call('attach', { ...common, pid }, { signal });
  if (!remote) return core.call('openCore', { ...common, path: launch.core! }, { signal });
  return core.call('connect', { ...common, address: remote }, { signal }).catch((error: Error) => {
    if (!hasCode(error, 'debugger_error') || !WRONG_PROCESSOR.test(error.message)) throw error;
    const cause = launch.program
      ? 'that of the program given'
      : 'this gdb, and no program was given';
    const message = `${remote} seems to have another processor than ${cause}. gdb said: ${error.message}`;
    throw new DriverError('debugger_error', message, remedy('name_remote_program'));
  });
}

async function runCommands(
  { id: session }: Session,
  commands: SetupCommand[] = [],
  { core, signal }: CallContext,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const { text, ignoreFailures } of commands) {
    const failure = await core.call('command', { session, text }, { signal }).then(
      // A command for gdb's machine interface fails by its answer alone.
      ({ output }) => /^\^error,msg="(.*)"/m.exec(output)?.[1],
      (error: Error) => (hasCode(error, 'debugger_error') ? error.message : Promise.reject(error)),
    );
    if (failure === undefined) continue;
    const message = `The setup command \`${text}\` failed: ${failure}`;
    if (!ignoreFailures)
      throw new DriverError('spawn_failed', message, 'Correct it in the launch configuration.');
    warnings.push(message);
  }
  return warnings;
}
