import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JournalEntry } from '../../../protocol';
import { logSwallowed } from '../../platform/log';
import type { Caller } from '../client';
import type { Handler, Services } from '../context';
import { unlessMissing } from '../../platform/files';

const PAGE = 10_000;

export const log: Handler<'log'> = async ({ session: selector, start, count }, context) => {
  const { core, signal } = context;
  const session = core.session(selector);
  const saved = session.alive ? undefined : savedEntries(core, session.id);
  if (!saved) return core.call('journal', { session: session.id, start, count }, { signal });
  const total = (saved.at(-1)?.index ?? -1) + 1;
  const entries = saved.filter(({ index }) => index >= start && index < start + count);
  return { entries, more: start + count < total, total };
};

export async function wholeLog(
  core: Caller,
  session: string | undefined,
  signal: AbortSignal,
): Promise<JournalEntry[]> {
  const entries: JournalEntry[] = [];
  for (let start = 0; ; start += PAGE) {
    const page = await core.call('log', { session, start, count: PAGE }, { signal });
    entries.push(...page.entries);
    if (!page.more) return entries;
  }
}

/** The plugin appends each entry as it finishes, and may have died in the middle of a line. */
function savedEntries(core: Services, id: string): JournalEntry[] | undefined {
  const path = join(core.paths.sessions, `${id}.journal`);
  return unlessMissing(() => readFileSync(path, 'utf8'))
    ?.split('\n')
    .flatMap((line) => {
      try {
        return JSON.parse(line) as JournalEntry;
      } catch (error) {
        logSwallowed('saved journal', error);
        return [];
      }
    })
    .sort((a, b) => a.index - b.index);
}
