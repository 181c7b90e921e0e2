// Gathers the facts for `drive doctor --report`. Without `withData` it names each field that it
// takes, so that one added to a session or to the log stays out until it is known to be harmless.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { arch, availableParallelism, release, type } from 'node:os';
import { resolve } from 'node:path';
import { bugReportText } from '../../../presentation/doctor';
import type { Check, Result } from '../../../protocol';
import type { LogEntry } from '../../platform/log';
import { packageVersion } from '../../platform/paths';
import type { CallContext } from '../context';
import { ifAvailable } from './reading';

const LOG_LINES = 200;
const LOG_BYTES = 1 << 20;
const SESSION_FIELDS: (keyof Result<'status'>)[] = [
  ...(['id', 'adapter', 'version', 'host', 'connection', 'state', 'target'] as const),
  ...(['responsive', 'debuggerPid', 'debuggerExit', 'createdAt', 'lastActivity'] as const),
];
const LOG_FIELDS = ['time', 'pid', 'source', 'kind', 'name', 'id'];
/** A frame of our own code, in JavaScript or Python. A stack's other lines may quote the message. */
const STACK_FRAME = /^\s*(at .*:\d+:\d+\)?|File ".*", line \d+, in \S+)$/;

export function logFileOf({ core }: CallContext): string | undefined {
  return core.env.GDB_DRIVER_LOG ? resolve(core.cwd, core.env.GDB_DRIVER_LOG) : undefined;
}

export async function bugReport(
  checks: Check[],
  withData: boolean,
  context: CallContext,
): Promise<string> {
  const { node, electron } = process.versions;
  const file = logFileOf(context);
  return bugReportText({
    withData,
    system: {
      'gdb-driver': packageVersion(),
      Node: node,
      ...(electron && { Electron: electron }),
      System: `${type()} ${release()}, ${arch()}, ${availableParallelism()} cores`,
    },
    checks,
    sessions: await orFailure(() => describeSessions(withData, context)),
    log:
      file === undefined
        ? undefined
        : await orFailure(() => lastLines(file).map((line) => (withData ? line : redact(line)))),
  });
}

/** A report is wanted most when something is broken, so a part that fails says so. */
async function orFailure(gather: () => string[] | Promise<string[]>): Promise<string[]> {
  try {
    return await gather();
  } catch (error) {
    return [`Cannot be read: ${(error as Error).message}`];
  }
}

async function describeSessions(withData: boolean, { core, signal }: CallContext) {
  const { sessions } = await core.call('list', {}, { signal });
  const described = sessions.map(async (info) => {
    const status = await ifAvailable(core.call('status', { session: info.id }, { signal }));
    return JSON.stringify(withData ? (status ?? info) : pick(status ?? info, SESSION_FIELDS));
  });
  return Promise.all(described);
}

function lastLines(file: string): string[] {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error(`${file} is not a regular file.`);
  const start = Math.max(0, stats.size - LOG_BYTES);
  const bytes = Buffer.alloc(stats.size - start);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, bytes, 0, bytes.length, start);
  } finally {
    closeSync(descriptor);
  }
  // A read that starts within the file starts within a line.
  const lines = bytes
    .toString()
    .split('\n')
    .slice(start > 0 ? 1 : 0);
  return lines.filter(Boolean).slice(-LOG_LINES);
}

function redact(line: string): string {
  try {
    const entry = JSON.parse(line) as LogEntry;
    const frames = entry.error?.stack?.split('\n').filter((each) => STACK_FRAME.test(each));
    const error = entry.error && { code: entry.error.code, stack: frames?.join('\n') };
    return JSON.stringify({ ...pick(entry, LOG_FIELDS), error });
  } catch {
    return '(a line that is not a log entry)';
  }
}

const pick = (fields: object, names: string[]) =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));
