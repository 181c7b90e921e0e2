import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../platform/executables';
import { removeSpools } from '../output/spool';
import type { Paths } from '../../platform/paths';
import type { LaunchRequest } from './host';

const FROM_THE_PANE = ['TERM', 'TMUX', 'TMUX_PANE'];

/** Removes what a host keeps on disk for a session. */
export function removeFiles(paths: Paths, sessionId: string): void {
  rmSync(launchScriptPath(paths, sessionId), { force: true });
  removeSpools(paths, sessionId);
}

function launchScriptPath(paths: Paths, sessionId: string): string {
  return join(paths.sessions, `${sessionId}.launch`);
}

/**
 * Gives the words that start the request in a pane. The request itself goes in a private file,
 * because tmux limits a command's length, expands formats in its directory, adds the server's old
 * environment, and would show the values in `ps` for as long as the server runs.
 */
export function launchCommand(paths: Paths, sessionId: string, request: LaunchRequest): string[] {
  const inherited = FROM_THE_PANE.map((name) => `\${${name}:+"${name}=$${name}"}`);
  const variables = Object.entries(request.env)
    .filter(([name, value]) => value !== undefined && !FROM_THE_PANE.includes(name))
    .map(([name, value]) => `${name}=${value}`);
  // env would take a program whose path holds `=` for one more variable.
  const shield = request.command[0]?.includes('=') ? ['/usr/bin/nice', '-n', '0'] : [];
  const words = [...variables, ...shield, ...request.command].map(shellQuote);
  const script = [
    'command -p rm -f "$0"',
    `cd ${shellQuote(request.cwd)} || exit 127`,
    `exec /usr/bin/env -i ${[...inherited, ...words].join(' ')}`,
  ];
  const path = launchScriptPath(paths, sessionId);
  writeFileSync(path, `${script.join('\n')}\n`, { mode: 0o600 });
  return ['/bin/sh', path];
}
