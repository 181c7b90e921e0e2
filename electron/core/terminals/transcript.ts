import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { oneLine } from '../../../presentation/text';
import { hasCode, type PaneName } from '../../../protocol';
import type { Services } from '../context';
import { shellQuote } from '../../platform/executables';
import { logSwallowed } from '../../platform/log';
import { InputLog } from '../output/inputLog';
import { readPage } from '../output/page';
import { Spool } from '../output/spool';
import type { Session } from '../session/session';
import { catchUp } from './pane';
import { currentDirectory } from './snapshot';

const PAGE = 1 << 20;
const JOURNAL_TIMEOUT_S = 1;
const SCREEN_HISTORY = 10_000;

/** What is said of a session above its output, and in its row of the index. */
export interface Summary {
  session: string;
  name: string;
  command: string;
  directory: string;
  'last command': string;
  'exit code': string;
}

export async function summarize(core: Services, session: Session): Promise<Summary> {
  const { id, name, command, title, placement } = session.record;
  const exit = placement && (await (await session.terminal()).exit());
  const running = placement ? !exit : session.alive;
  return {
    session: id,
    name: name ?? '',
    command: command?.map(shellQuote).join(' ') ?? title,
    directory: currentDirectory(session),
    'last command': (await lastCommand(core, session)) ?? '',
    'exit code': running ? 'running' : String(exit?.signal ?? exit?.code ?? 'unknown'),
  };
}

/** Writes the summary and then each pane's output, a page at a time, and puts it in place whole. */
export async function writeTranscript(
  path: string,
  session: Session,
  summary: Summary,
): Promise<void> {
  const scratch = `${path}.${process.pid}.tmp`;
  const head = Object.entries(summary).map(([key, value]) => `${key}: ${oneLine(String(value))}\n`);
  writeFileSync(scratch, head.join(''), { mode: 0o600 });
  for (const pane of session.panes) {
    appendFileSync(scratch, `\n--- ${pane === 'main' ? 'output' : 'program output'} ---\n`);
    for await (const text of paneText(session, pane)) appendFileSync(scratch, text);
  }
  renameSync(scratch, path);
}

async function* paneText(session: Session, pane: PaneName): AsyncGenerator<string> {
  const terminal = await session.terminal();
  let spool: Spool;
  try {
    spool = await terminal.spool(pane);
  } catch (error) {
    // A person's own pane, which is piped elsewhere or has been closed.
    if (!hasCode(error, 'unsupported', 'ended')) throw error;
    if (error.code === 'unsupported') yield (await terminal.screen(pane, SCREEN_HISTORY)).text;
    return;
  }
  await catchUp({ terminal, spool }, pane);
  const { totalBytes } = spool.extent();
  for (let since = 0; since < Math.min(totalBytes, spool.extent().totalBytes); await nextTurn()) {
    const page = readPage(spool, { since, max: PAGE, format: 'plain', ended: true });
    if (page.truncated) yield `[${page.offset - since} bytes were dropped here]\n`;
    yield page.text;
    since = page.nextOffset;
  }
}

async function lastCommand(core: Services, session: Session): Promise<string | undefined> {
  const { id, sock } = session.record;
  if (!sock) {
    return new InputLog(core.paths, id, 'main', new Spool(core.paths, id, 'main')).lastCommand();
  }
  const journal = (start: number) =>
    core.call('journal', { session: id, start, count: 1 }, { timeout: JOURNAL_TIMEOUT_S });
  try {
    const { total } = await journal(0);
    return (await journal(Math.max(0, total - 1))).entries[0]?.command;
  } catch (error) {
    // The debugger is busy or gone; its output is still worth having.
    return logSwallowed('transcript: last command', error);
  }
}
