import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { DriverError } from '../../../protocol';
import type { Env } from '../../platform/paths';

const KEPT_OUTPUT = 2000;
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

interface Options {
  input?: string | Buffer;
  env?: Env;
}

/** Runs commands, each of which ends with all its children if the caller gives up. */
export class Shell {
  constructor(
    private readonly env: Env,
    private readonly signal: AbortSignal,
  ) {}

  /** A command line of the user's. Gives the end of what it printed. */
  async line(command: string, cwd: string): Promise<{ status: number; output: string }> {
    const { status, stdout } = await this.run('/bin/sh', ['-c', `exec 2>&1\n${command}`], cwd, {});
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

  private async run(command: string, args: string[], cwd: string, { env, input }: Options) {
    this.signal.throwIfAborted();
    const child = spawn(command, args, { cwd, env: { ...this.env, ...env }, detached: true });
    const end = () =>
      void (child.pid && child.exitCode === null && process.kill(-child.pid, 'SIGKILL'));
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
      this.signal.removeEventListener('abort', end);
    }
  }
}
