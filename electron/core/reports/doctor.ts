import { execFile } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DriverError, type Check } from '../../../protocol';
import { appendToLog } from '../../platform/log';
import type { CallContext, Handler } from '../context';
import { findExecutable } from '../../platform/executables';
import { unlessMissing } from '../../platform/files';
import { findGdb } from '../lifecycle/launchPlan';
import { bugReport, logFileOf } from './bugReport';

const OLDEST_GDB = 13;
const OLDEST_TMUX = '3.3';
const PROBE_TIMEOUT_MS = 30_000;
const PROBE_BYTES = 64 << 10;
const PTRACE_SCOPE = '/proc/sys/kernel/yama/ptrace_scope';
const INSTALL_GDB = `Install gdb ${OLDEST_GDB} or later with Python (sudo apt-get install gdb), or name one in GDB_DRIVER_GDB.`;

export const doctor: Handler<'doctor'> = async ({ gdb, report, withData = false }, context) => {
  if (withData && !report)
    throw new DriverError(
      'invalid_params',
      "Only a report has the program's data.",
      'Ask for the report too.',
    );
  const checks = [
    ...(await checkDebugger(gdb, context)),
    checkAttaching(),
    await checkTmux(context),
    checkRuntimeFolder(context),
    checkStateFolder(context),
    ...checkLog(context),
  ];
  return {
    ok: checks.every(({ status }) => status !== 'failed'),
    checks,
    report: report ? await bugReport(checks, withData, context) : undefined,
  };
};

async function checkDebugger(given: string | undefined, context: CallContext): Promise<Check[]> {
  let gdb: string;
  try {
    gdb = findGdb(context.core, given);
  } catch (error) {
    return [failed('gdb', DriverError.from(error).message, INSTALL_GDB)];
  }
  const banner = await outputOf(gdb, ['-nx', '--version'], context);
  const version = /^GNU gdb (?:\(.*?\) )?.*?(\d+\.\d+)/.exec(banner)?.[1];
  if (!version) return [failed('gdb', `${gdb} does not say that it is gdb.`, INSTALL_GDB)];
  if (parseInt(version) < OLDEST_GDB) return [failed('gdb', `${gdb} is ${version}.`, INSTALL_GDB)];
  return [
    ok('gdb', `${version}, ${gdb}`),
    ...(await Promise.all([checkPython(gdb, context), checkPtrace(gdb, context)])),
  ];
}

async function checkPython(gdb: string, context: CallContext): Promise<Check> {
  // A minimal Python lacks modules that the plugin needs.
  const probe =
    'python import sys, json, socket, threading; print("Python", sys.version.split()[0])';
  const output = await outputOf(gdb, ['-nx', '-batch', '-ex', probe], context);
  const version = /^Python (3\.\S+)$/m.exec(output)?.[1];
  return version
    ? ok('python', version)
    : failed('python', `gdb cannot run Python: ${lastLine(output)}`, INSTALL_GDB);
}

/** Only trying tells: seccomp, Yama and security modules can each forbid it. */
async function checkPtrace(gdb: string, context: CallContext): Promise<Check> {
  const commands = ['-ex', 'starti', '-ex', 'output $pc != 0'];
  const output = await outputOf(gdb, ['-nx', '-batch', ...commands, '/bin/sh'], context);
  if (/^1$/m.test(output)) return ok('ptrace', 'gdb can run a program');
  return failed(
    'ptrace',
    `gdb cannot run a program: ${/.*ptrace.*/i.exec(output)?.[0] ?? lastLine(output)}`,
    'In a container, add --cap-add=SYS_PTRACE --security-opt seccomp=unconfined. Elsewhere, check kernel.yama.ptrace_scope and SELinux deny_ptrace.',
  );
}

function checkAttaching(): Check {
  const scope = Number(unlessMissing(() => readFileSync(PTRACE_SCOPE, 'utf8')) ?? 0);
  if (scope === 0 || (scope < 3 && process.getuid?.() === 0))
    return ok('attach', 'the kernel lets gdb attach to your processes');
  return warning(
    'attach',
    `ptrace_scope is ${scope}, so gdb cannot attach to a running process.`,
    scope < 3
      ? 'Run: sudo sysctl kernel.yama.ptrace_scope=0'
      : 'Set kernel.yama.ptrace_scope to 0 in /etc/sysctl.d, and reboot.',
  );
}

async function checkTmux(context: CallContext): Promise<Check> {
  const { env, cwd } = context.core;
  const tmux = findExecutable('tmux', env, cwd);
  const version = tmux && /^tmux (.+)/.exec(await outputOf(tmux, ['-V'], context))?.[1];
  const remedy = `Install tmux ${OLDEST_TMUX} or later (sudo apt-get install tmux).`;
  if (!tmux) {
    const detail = 'Not installed. Sessions run on node-pty, and cannot be shown in a terminal.';
    return warning('tmux', detail, remedy);
  }
  if (!version) return failed('tmux', `${tmux} does not work.`, remedy);
  return version.localeCompare(OLDEST_TMUX, 'en', { numeric: true }) < 0
    ? warning('tmux', `${tmux} is ${version}, which is older than any that is tested.`, remedy)
    : ok('tmux', `${version}, ${tmux}`);
}

function checkRuntimeFolder({ core }: CallContext): Check {
  try {
    // A session's id has six characters.
    core.paths.socket('abcdef');
    const { runtime } = core.paths;
    const problem = whyUnwritable(runtime);
    if (!problem) return ok('runtime', runtime);
    return failed(
      'runtime',
      `Sessions cannot be listed in ${runtime}: ${problem}`,
      'Make room there.',
    );
  } catch (error) {
    const { message, hint } = DriverError.from(error);
    return failed('runtime', message, hint);
  }
}

function checkStateFolder({ core }: CallContext): Check {
  const { state } = core.paths;
  let nearest = state;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const problem = whyUnwritable(nearest);
  if (!problem) return ok('state', state);
  const remedy = 'Make room there, or set XDG_STATE_HOME to a folder that you can write to.';
  return failed('state', `Output cannot be kept in ${state}: ${problem}`, remedy);
}

/** Only writing tells of a full disk or a quota. */
function whyUnwritable(folder: string): string | undefined {
  const probe = join(folder, `.gdb-driver-doctor-${process.pid}`);
  try {
    writeFileSync(probe, Buffer.alloc(PROBE_BYTES, 'x'));
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/^\w+: |, \w+( '.*')?$/g, '');
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

function checkLog(context: CallContext): Check[] {
  const file = logFileOf(context);
  if (!file) return [];
  try {
    appendToLog(file, { kind: 'note', name: 'doctor' });
    return [ok('log', file)];
  } catch (error) {
    const remedy = 'Set GDB_DRIVER_LOG to a file in a folder that you can write to.';
    return [warning('log', `${file} cannot be written: ${(error as Error).message}`, remedy)];
  }
}

/** Both streams, however the command ends. */
function outputOf(file: string, args: string[], { core, signal }: CallContext): Promise<string> {
  const env = { ...core.env, LC_ALL: 'C', DEBUGINFOD_URLS: '' };
  return new Promise((resolve) => {
    execFile(file, args, { env, signal, timeout: PROBE_TIMEOUT_MS }, (error, stdout, stderr) =>
      resolve([stdout, stderr].join('\n').trim() || (error?.message ?? '')),
    );
  });
}

const lastLine = (text: string) => text.slice(text.lastIndexOf('\n') + 1);
const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });

function warning(name: string, detail: string, remedy: string): Check {
  return { name, status: 'warning', detail, remedy };
}

function failed(name: string, detail: string, remedy?: string): Check {
  return { name, status: 'failed', detail, remedy };
}
