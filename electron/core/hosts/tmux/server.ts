import { execFile } from 'node:child_process';
import { DriverError, remedy } from '../../../../protocol';
import { findExecutable } from '../../../platform/executables';
import { withoutInheritedFiles } from '../../../platform/inheritedFiles';
import type { Env } from '../../../platform/paths';
import { swallow } from '../../../platform/log';
import type { HostContext } from '../host';
import { ActivityLock } from './activityLock';

/** A tmux command and its arguments. */
export type Command = string[];

const TIMEOUT_MS = 20_000;
const GONE = /can't find|no server running|error connecting|server exited|lost server|no current/;

export class TmuxError extends DriverError {
  /** The server or the pane does not exist. */
  readonly gone: boolean;

  constructor(complaint: string) {
    super('io_error', `tmux failed: ${complaint}`, remedy('check_tmux'));
    this.gone = GONE.test(complaint);
  }
}

/** A tmux server, known by its socket. It need not be running. */
export class TmuxServer {
  readonly env: Env;
  readonly lock: ActivityLock;

  constructor(
    readonly socket: string,
    context: HostContext,
  ) {
    // A server hands its first client's environment to every window that a person opens later.
    this.env = { ...context.env, GDB_DRIVER_LOG: undefined };
    this.lock = new ActivityLock(context.paths);
  }

  /** `-u` keeps tabs and non-ASCII text in replies. `-f` only matters if the server starts. */
  get client(): [string, ...string[]] {
    const tmux = findExecutable('tmux', this.env, '/');
    if (tmux) return [tmux, '-u', '-f', '/dev/null', '-S', this.socket];
    throw new DriverError(
      'missing_tool',
      'tmux is not installed, or is not on PATH.',
      remedy('install_tmux'),
    );
  }

  /** Runs the commands with no pane output between them, and stops at the first that fails. */
  run(commands: Command[], input?: Uint8Array, signal?: AbortSignal): Promise<string> {
    const [tmux, ...flags] = withoutInheritedFiles(this.client);
    // tmux takes a semicolon at the end of any argument for the end of the command.
    const words = commands.flatMap((command) => [
      ';',
      ...command.map((word) => word.replace(/;$/, '\\;')),
    ]);
    const options = { env: this.env, cwd: '/', timeout: TIMEOUT_MS, maxBuffer: Infinity };
    return new Promise((resolve, reject) => {
      const child = execFile(
        tmux,
        [...flags, ...words.slice(1)],
        { ...options, signal, killSignal: 'SIGKILL' },
        (error, stdout, stderr) => {
          if (!error) return resolve(stdout);
          const silence = `the server at ${this.socket} did not answer.`;
          reject(new TmuxError(error.killed ? silence : stderr.trim() || error.message));
        },
      );
      child.stdin?.on('error', swallow('tmux: stdin')).end(input);
    });
  }

  /** Gives undefined if the server or the target does not exist. */
  async runIfThere(...request: Parameters<TmuxServer['run']>): Promise<string | undefined> {
    try {
      return await this.run(...request);
    } catch (error) {
      if (error instanceof TmuxError && error.gone) return undefined;
      throw error;
    }
  }
}

/** The server and pane that a process with this environment runs in. */
export function enclosingPane(env: Env): { socket: string; pane: string } | undefined {
  const socket = /^(.+),\d+,-?\d+$/s.exec(env.TMUX ?? '')?.[1];
  const pane = env.TMUX_PANE;
  return socket && pane && /^%\d+$/.test(pane) ? { socket, pane } : undefined;
}
