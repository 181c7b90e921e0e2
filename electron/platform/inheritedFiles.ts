import { findExecutable } from './executables';

const CLOSE_THEN_RUN =
  'for path in /proc/$$/fd/*; do fd=${path##*/}; [[ $fd == [0-9]* && $fd -gt 2 ]] && exec {fd}>&-; done; exec "$@"';

/**
 * Chromium leaves dozens of files open across `exec`, and a child that outlives the app would keep
 * its sockets, locks and shared memory alive. Under Electron, this wraps a command to close them.
 */
export function withoutInheritedFiles(command: [string, ...string[]]): [string, ...string[]] {
  // A POSIX shell cannot name a descriptor above 9. `-p` keeps bash from reading $BASH_ENV.
  const bash = process.versions.electron && findExecutable('bash', process.env, '/');
  return bash ? [bash, '-p', '-c', CLOSE_THEN_RUN, 'bash', ...command] : command;
}
