// The diagnostic log that GDB_DRIVER_LOG=FILE turns on. The plugin writes the same format.
import { appendFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';

export interface LogEntry {
  kind: 'request' | 'reply' | 'event' | 'error' | 'note';
  /** The method, the event, or the place in our code. */
  name: string;
  id?: unknown;
  error?: { code?: string; message: string; stack?: string };
  /** Whatever may hold the program's data, so that a bug report can leave it out. */
  data?: unknown;
}

/** Absolute, since the processes that we start have other working folders. */
export const logFile = process.env.GDB_DRIVER_LOG ? resolve(process.env.GDB_DRIVER_LOG) : undefined;
if (logFile) process.env.GDB_DRIVER_LOG = logFile;

// Only Electron's main process has a `type`, and its first argument may be the user's.
const source = Object.hasOwn(process, 'type')
  ? 'window'
  : basename(process.argv[1] ?? process.title, '.cjs');
let lastId = 0;

if (logFile) process.on('uncaughtExceptionMonitor', (error) => logSwallowed('uncaught', error));

/** Appends one line, in one write, so that the lines of several processes never mix. */
export function appendToLog(file: string, entry: LogEntry): void {
  const line = { time: new Date().toISOString(), pid: process.pid, source, ...entry };
  appendFileSync(file, JSON.stringify(line) + '\n', { mode: 0o600 });
}

/** Records an entry, if the log is on. */
export function log(entry: LogEntry): void {
  if (!logFile) return;
  try {
    appendToLog(logFile, entry);
  } catch {
    // A log that cannot be written must not stop the debugger. `drive doctor` reports it.
  }
}

/** Records a request. Gives the function that records its reply, or undefined if the log is off. */
export function logRequest(
  name: string,
  params: unknown,
  id?: unknown,
): ((reply: { result?: unknown; error?: Error }) => void) | undefined {
  if (!logFile) return undefined;
  id ??= ++lastId;
  log({ kind: 'request', name, id, data: params });
  return ({ result, error }) =>
    log({ kind: 'reply', name, id, error: error && describe(error), data: result });
}

/** Records an error that the caller goes on without. An abort that we asked for is none. */
export function logSwallowed(place: string, error: unknown): undefined {
  if (!logFile || (error as Error | undefined)?.name === 'AbortError') return;
  log({ kind: 'error', name: place, error: describe(error) });
}

/** A rejection handler that logs the error and gives undefined: `.catch(swallow('place'))`. */
export const swallow =
  (place: string) =>
  (error: unknown): undefined =>
    logSwallowed(place, error);

function describe(error: unknown): LogEntry['error'] {
  const { code, message, stack }: NodeJS.ErrnoException =
    error instanceof Error ? error : new Error(String(error));
  // The message may hold the program's data, so it is cut out of the stack.
  const frames = stack?.slice(stack.indexOf(message) + message.length).match(/^ +at .*/gm);
  return { code, message, stack: frames?.join('\n') };
}
