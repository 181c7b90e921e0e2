import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { splitWords } from '../../../presentation/shellWords';
import { DriverError } from '../../../protocol';
import { findExecutable, shellQuote } from '../../platform/executables';
import type { Env } from '../../platform/paths';

export interface Destination {
  host: string;
  /** The path of `drive` there. */
  drive?: string;
  env: Env;
}

/** A link that has gone silent is given up after 15 s, so that another can be made. */
const OPTIONS = ['ServerAliveInterval=5', 'ServerAliveCountMax=3', 'RemoteCommand=none'];
const NOT_FOUND = 127;
const WRONG_USAGE = 2;

/** The user's own ssh, with their config. It asks for a password on the terminal, if it must. */
export function startSsh({
  host,
  drive = 'drive',
  env,
}: Destination): ChildProcessWithoutNullStreams {
  const [name = 'ssh', ...own] = splitWords(env.GDB_DRIVER_SSH ?? '');
  const ssh = findExecutable(name, env, '.');
  if (!ssh)
    throw new DriverError('missing_tool', `Cannot find ${name}.`, "Install OpenSSH's client.");
  const path = shellQuote(drive.replace(/^~\//, './'));
  const serve = `exec ${path} serve --stdio`;
  // A command run by sshd reads no profile, and that is where npm's folder is often put on PATH.
  const script = `command -v ${path} >/dev/null && ${serve}; exec "$SHELL" -lc ${shellQuote(serve)}`;
  const options = OPTIONS.flatMap((option) => ['-o', option]);
  return spawn(ssh, [...own, '-T', ...options, '--', host, `sh -c ${shellQuote(script)}`], { env });
}

/** Why a link ended, from ssh's exit status and last words. */
export function whyEnded(
  { host }: Destination,
  status: number | null,
  stderr: string,
): DriverError {
  const said = stderr.trim().split(/\r?\n/).slice(-3).join(' ');
  if (status === NOT_FOUND)
    return new DriverError(
      'missing_tool',
      `gdb-driver is not installed on ${host}, or not on its PATH (${said}).`,
      `It needs Node 20, gdb and tmux there. Run \`npm pack\` in a checkout, copy the file to ${host}, and run \`npm install -g ./gdb-driver-*.tgz\` there. If it is installed, give --ssh-drive PATH.`,
    );
  if (status === WRONG_USAGE)
    return new DriverError(
      'unsupported',
      `The gdb-driver on ${host} is too old (${said}).`,
      'Install the same version there as here.',
    );
  return new DriverError(
    'io_error',
    `The link to ${host} failed${said ? `: ${said}` : '.'}`,
    `Check that \`ssh ${host}\` works.`,
  );
}
