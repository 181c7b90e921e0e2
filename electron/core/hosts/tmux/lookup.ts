import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { logSwallowed } from '../../../platform/log';
import type { HostContext } from '../host';
import { Format } from './formats';
import { enclosingPane, TmuxServer } from './server';

const PANE = new Format(['pane_pid', 'pane_id']);

/** The private server, the one that we run in, and the person's default one. */
export function knownSockets({ env, paths }: HostContext): string[] {
  const usual = join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.() ?? 0}`, 'default');
  return [paths.socket('tmux'), enclosingPane(env)?.socket ?? usual, usual];
}

/** An argument that a pane's command ignores, by which the pane can be found. */
export function paneTag(sessionId: string): string {
  return `gdb-driver-session-${sessionId}`;
}

export async function panesOfSession(
  context: HostContext,
  socket: string,
  sessionId: string,
): Promise<string[]> {
  const tagged = `#{m:*${paneTag(sessionId)}*,#{pane_start_command}}`;
  return (await listPanes(context, socket, tagged)).map(({ pane_id }) => pane_id);
}

/** Each live pane's id, by the pid of its command. */
export async function panesByPid(
  context: HostContext,
  socket: string,
): Promise<Map<number, string>> {
  const live = await listPanes(context, socket, '#{==:#{pane_dead},0}');
  return new Map(live.map(({ pane_pid, pane_id }) => [Number(pane_pid), pane_id]));
}

/** A server that does not answer has none. */
async function listPanes(
  context: HostContext,
  socket: string,
  filter: string,
): Promise<ReturnType<typeof PANE.parseLines>> {
  if (!existsSync(socket)) return [];
  const command = ['list-panes', '-a', '-f', filter, '-F', PANE.text];
  try {
    return PANE.parseLines(await new TmuxServer(socket, context).run([command]));
  } catch (error) {
    logSwallowed('tmux: list panes', error);
    return [];
  }
}
