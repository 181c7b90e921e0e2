import { resolve } from 'node:path';
import { DriverError, remedy, type Params } from '../../../protocol';
import type { Services } from '../context';
import { findExecutable } from '../../platform/executables';
import type { LaunchRequest } from '../hosts/host';
import { packageFile } from '../../platform/paths';
import { isAlive } from '../../platform/processIdentity';
import type { Preparation, SessionRecord } from '../session/registry';
import { checkCore, checkPath, resolveProgram } from './programFile';

export type Launch = Params<'spawn'> & Preparation;

/** Asked before the first prompt, debuginfod's question would hold up the whole start. */
const NO_DEBUGINFOD_QUESTION =
  "python gdb.parameter('debuginfod enabled') == 'ask' and gdb.execute('set debuginfod enabled off')";

/** Checks everything that can be checked without gdb, and makes each path absolute. */
export function planLaunch(core: Services, params: Launch): Launch {
  const { program, pid, remote } = params;
  if ([pid, params.core, remote].filter((target) => target !== undefined).length > 1) {
    throw new DriverError(
      'invalid_params',
      'A session has one target.',
      'Give only one of pid, core and remote.',
    );
  }
  if (!program && pid === undefined && !remote) {
    throw new DriverError('invalid_params', 'No program was given.', remedy('name_program'));
  }
  if ((params.valgrind || params.qemu) && !launchesProgram(params)) {
    throw new DriverError(
      'invalid_params',
      `${params.qemu ? 'qemu' : 'valgrind'} must start the program.`,
      'Give a program alone.',
    );
  }
  if (pid !== undefined && !isAlive({ pid })) {
    throw new DriverError('not_found', `There is no process ${pid}.`, remedy('list_processes'));
  }
  const absolute = (path: string) => resolve(core.cwd, path);
  const cwd = checkPath(absolute(params.cwd ?? '.'), 'folder', 'working directory');
  return {
    ...params,
    cwd,
    program: program && resolveProgram(program, [core.cwd, cwd], core.env),
    core: params.core && checkCore(absolute(params.core)),
    init: params.init && checkPath(absolute(params.init), 'file', 'init file'),
    stdin: params.stdin && checkPath(absolute(params.stdin), 'file', 'input file'),
    sysroot: params.sysroot && checkPath(absolute(params.sysroot), 'folder', 'sysroot'),
    gdb: findGdb(core, params.gdb),
  };
}

export function findGdb(core: Services, given?: string): string {
  const name = given ?? (core.env.GDB_DRIVER_GDB || 'gdb');
  const path = findExecutable(name, core.env, core.cwd);
  if (path) return path;
  throw new DriverError('missing_tool', `Cannot find the debugger ${name}.`, remedy('install_gdb'));
}

/** Whether gdb itself starts the program, which then needs a pane. */
export function launchesProgram({ pid, core, remote }: Launch): boolean {
  return pid === undefined && !core && !remote;
}

export function launchRequest(
  core: Services,
  record: SessionRecord,
  launch: Launch,
): LaunchRequest {
  return {
    command: [
      launch.gdb!,
      '-q',
      ...(launch.noInit ? ['-nx'] : []),
      ...(core.env.DEBUGINFOD_URLS ? ['-iex', NO_DEBUGINFOD_QUESTION] : []),
      ...(launch.sysroot ? ['-ex', `set sysroot ${launch.sysroot}`] : []),
      ...(launch.init ? ['-x', launch.init] : []),
      // A gdb without Python says so at this command, and only complains of syntax at the next.
      ...['-ex', 'python pass', '-x', packageFile('plugin/driver.py')],
      ...(launch.program ? [launch.program] : []),
    ],
    cwd: record.cwd,
    env: { ...core.env, GDB_DRIVER_SESSION: record.id, GDB_DRIVER_SOCK: record.sock },
    title: record.title,
    programPane: launchesProgram(launch),
    detached: launch.detached,
  };
}
