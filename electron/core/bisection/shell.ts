import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { DriverError } from '../../../protocol';
import { MAX_TIMER_MS } from '../../platform/deadline';
import type { Env } from '../../platform/paths';
import { signalGroup } from '../../platform/signalGroup';

const KEPT_OUTPUT = 2000;
/** A daemon that a command has started may hold its output open for ever. */
const LAST_OUTPUT_MS = 1000;
// So that nothing of the user's repository leaks in, and commits need no identity of theirs.
const OWN_GIT = {
  ...{ GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, LC_ALL: 'C' },
  ...{ GIT_AUTHOR_NAME: 'gdb-driver', GIT_AUTHOR_EMAIL: '', GIT_OPTIONAL_LOCKS: '0' },
  ...{ GIT_COMMITTER_NAME: 'gdb-driver', GIT_COMMITTER_EMAIL: '' },
};
const GIT_SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'commit.gpgSign=false',
  'gc.auto=0',
  'protocol.file.allow=always',
];

/** Ends a command once we are gone, even by SIGKILL. It is no child of the shell, which may `wait`. */
const WATCHER = '( (read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec 3<&-';

interface Options {
  input?: string | Buffer;
  env?: Env;
  /** For a command of the user's: after this long it is killed, as is what it leaves running. */
  seconds?: number;
}

/** Runs commands, each of which ends with all its children if the caller gives up. */
export class Shell {
  constructor(
    private readonly env: Env,
    private readonly signal: AbortSignal,
  ) {}

  /** A command line of the user's. Gives the end of what it printed. */
  async line(command: string, cwd: string, seconds = Infinity) {
    const args = ['-c', `exec 2>&1; ${WATCHER}\n${command}`];
    const { status, stdout } = await this.run('/bin/sh', args, cwd, { seconds });
    return { status, output: stdout.toString().slice(-KEPT_OUTPUT).trim() };
  }

  async git(cwd: string, args: string[], options?: Options): Promise<string> {
    return (await this.gitBytes(cwd, args, options)).toString().trimEnd();
  }

  async gitBytes(cwd: string, args: string[], options?: Options): Promise<Buffer> {
    const { status, stdout, stderr } = await this.tryGit(cwd, args, options);
    if (status === 0) return stdout;
    throw new DriverError(
      'io_error',
      `git ${args[0]} failed: ${stderr.toString().trim()}`,
      'Check the repository with `git fsck`, and that the disk has room.',
    );
  }

  tryGit(cwd: string, args: string[], { env, input }: Options = {}) {
    const settings = GIT_SETTINGS.flatMap((each) => ['-c', each]);
    return this.run('git', [...settings, ...args], cwd, { env: { ...OWN_GIT, ...env }, input });
  }

  private async run(command: string, args: string[], cwd: string, options: Options) {
    const { env, input, seconds } = options;
    this.signal.throwIfAborted();
    const child = spawn(command, args, {
      cwd,
      env: { ...this.env, ...env },
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', seconds ? 'pipe' : 'ignore'],
    }) as ChildProcessWithoutNullStreams;
    const end = () => void (child.pid && signalGroup(child.pid, 'SIGKILL'));
    let timer: NodeJS.Timeout | undefined;
    if (seconds) {
      timer = setTimeout(end, Math.min(seconds * 1000, MAX_TIMER_MS));
      child.once('exit', () => {
        end();
        clearTimeout(timer);
        timer = setTimeout(() => child.stdio.forEach((each) => each?.destroy()), LAST_OUTPUT_MS);
      });
    }
    this.signal.addEventListener('abort', end);
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    // A command need not read its input.
    child.stdin.on('error', () => {}).end(input);
    try {
      const [status] = (await once(child, 'close')) as [number | null];
      this.signal.throwIfAborted();
      return {
        status: status ?? 128,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr),
      };
    } catch (error) {
      if (child.pid) throw error;
      throw new DriverError(
        'missing_tool',
        `Cannot run ${command} in ${cwd}.`,
        `Install ${command}.`,
      );
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener('abort', end);
    }
  }
}
