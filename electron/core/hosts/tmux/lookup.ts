import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { HostContext } from '../host';
import { Format } from './formats';
import { enclosingPane, TmuxServer } from './server';

const PANE = new Format(['pane_pid', 'pane_id', 'pane_dead']);

/** The private server, the one that we run in, and the person's default one. */
export function knownSockets({ env, paths }: HostContext): string[] {
  const usual = join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.() ?? 0}`, 'default');
  return [paths.socket('tmux'), enclosingPane(env)?.socket ?? usual, usual];
}

/** Each live pane's id, by the pid of its command. A server that does not answer has none. */
export async function panesByPid(
  context: HostContext,
  socket: string,
): Promise<Map<number, string>> {
  const list = async () => new TmuxServer(socket, context).run([['list-panes', '-aF', PANE.text]]);
  const panes = PANE.parseLines(existsSync(socket) ? await list().catch(() => '') : '');
  const live = panes.filter(({ pane_dead }) => pane_dead === '0');
  return new Map(live.map(({ pane_pid, pane_id }) => [Number(pane_pid), pane_id]));
}
