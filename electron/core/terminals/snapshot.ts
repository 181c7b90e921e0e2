import { readlinkSync } from 'node:fs';
import type { Handler } from '../context';
import type { Session } from '../session/session';

export const snapshot: Handler<'snapshot'> = async ({ session: selector, pane }, { core }) => {
  const session = core.session(selector);
  const terminal = await session.terminal();
  const exit = await terminal.exit();
  const { text, cols, rows } = await terminal.screen(pane);
  const { command, title, process } = session.record;
  return {
    ...{ command: command ?? [title], cwd: currentDirectory(session), pid: process.pid },
    ...{ cols, rows, text, running: !exit, exitCode: exit?.code, signal: exit?.signal },
  };
};

/** Where the command is now, which for a shell is not where it started. */
export function currentDirectory({ record, alive }: Session): string {
  try {
    return alive ? readlinkSync(`/proc/${record.process.pid}/cwd`) : record.cwd;
  } catch {
    return record.cwd;
  }
}
