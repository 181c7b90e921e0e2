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

const source = basename(process.argv[1] ?? process.title, '.cjs');

/** Appends one line, in one write, so that the lines of several processes never mix. */
export function log(entry: LogEntry): void {
  if (!logFile) return;
  try {
    const line = { time: new Date().toISOString(), pid: process.pid, source, ...entry };
    appendFileSync(logFile, JSON.stringify(line) + '\n', { mode: 0o600 });
  } catch {
    // A log that cannot be written must not stop the debugger. `drive doctor` reports it.
  }
}

/** Records an error that the caller goes on without. */
export function logSwallowed(place: string, error: unknown): undefined {
  if (!logFile) return;
  const { code, message, stack }: NodeJS.ErrnoException =
    error instanceof Error ? error : new Error(String(error));
  const frames = stack?.slice(stack.indexOf('\n    at ') + 1);
  log({ kind: 'error', name: place, error: { code, message, stack: frames } });
}

/** A rejection handler that logs the error and gives undefined: `.catch(swallow('place'))`. */
export const swallow =
  (place: string) =>
  (error: unknown): undefined =>
    logSwallowed(place, error);
