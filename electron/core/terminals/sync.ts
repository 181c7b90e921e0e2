import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { oneLine } from '../../../presentation/text';
import { DriverError, type Result } from '../../../protocol';
import type { CallContext, Handler, Services } from '../context';
import { errnoOf, makeFolder, writeAtomically, unlessMissing } from '../../platform/files';
import { swallow } from '../../platform/log';
import { Spool } from '../output/spool';
import type { Session } from '../session/session';
import { summarize, writeTranscript, type Summary } from './transcript';

const INDEX_TITLE = '# gdb-driver sessions\n';
const COLUMNS = ['session', 'name', 'command', 'directory', 'last command', 'exit code'] as const;
/** While watching, changes are gathered for at least this long before files are written again. */
const GATHER_MS = 250;

export const sync: Handler<'sync'> = async ({ folder, watch }, context) => {
  const { core } = context;
  const target = new SyncFolder(
    core,
    folder ? resolve(core.cwd, folder) : join(core.paths.state, 'sync'),
  );
  try {
    return await (watch ? keepInSync(target, context) : target.update());
  } catch (error) {
    if (error instanceof DriverError || !errnoOf(error)) throw error;
    throw new DriverError(
      'io_error',
      `Cannot write to ${target.folder}: ${(error as Error).message}`,
      'Name a folder that you can write to, on a disk with room.',
    );
  }
};

/** One text file for each session, and an index. The files of stopped sessions stay. */
class SyncFolder {
  /** What each file was written from. */
  private readonly written = new Map<string, string>();

  constructor(
    private readonly core: Services,
    readonly folder: string,
  ) {}

  async update(): Promise<Result<'sync'>> {
    const index = join(this.folder, 'INDEX.md');
    makeFolder(this.folder);
    if (unlessMissing(() => readFileSync(index, 'utf8'))?.startsWith(INDEX_TITLE) === false) {
      const message = `${index} is not one of gdb-driver's, and would be overwritten.`;
      throw new DriverError('io_error', message, 'Name another folder.');
    }
    const summaries: Summary[] = [];
    for (const record of this.core.registry.all()) {
      summaries.push(await this.updateFile(this.core.sessionOf(record)));
    }
    writeAtomically(index, indexPage(summaries));
    return { index, files: summaries.map((summary) => join(this.folder, fileName(summary))) };
  }

  private async updateFile(session: Session): Promise<Summary> {
    const summary = await summarize(this.core, session);
    const source = JSON.stringify([summary, spoolsOf(this.core, session).map((it) => it.extent())]);
    if (this.written.get(session.id) !== source)
      await writeTranscript(join(this.folder, fileName(summary)), session, summary);
    this.written.set(session.id, source);
    return summary;
  }
}

/** Ends only when it is cancelled. */
async function keepInSync(
  target: SyncFolder,
  { core, signal, progress }: CallContext,
): Promise<never> {
  let wake = () => {};
  const onChange = () => wake();
  const watched = new Map<string, () => void>();
  const unwatchRegistry = core.registry.watch(onChange);
  signal.addEventListener('abort', onChange);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      await rewatch(core, watched, onChange);
      const started = performance.now();
      const { index, files } = await target.update();
      progress({ message: `Wrote ${index}`, done: files.length, total: files.length });
      const took = performance.now() - started;
      await changed;
      // Long transcripts are written less often, so that a flood does not keep a core busy.
      await delay(Math.max(GATHER_MS, 4 * took), undefined, { signal });
    }
  } finally {
    unwatchRegistry();
    for (const unwatch of watched.values()) unwatch();
  }
}

async function rewatch(
  core: Services,
  watched: Map<string, () => void>,
  onChange: () => void,
): Promise<void> {
  const records = core.registry.all().filter(({ placement }) => placement);
  const keyOf = ({ id, process }: Session['record']) => `${id} ${process.pid}`;
  for (const [key, unwatch] of watched) {
    if (records.some((record) => keyOf(record) === key)) continue;
    unwatch();
    watched.delete(key);
  }
  for (const record of records.filter((record) => !watched.has(keyOf(record)))) {
    watched.set(keyOf(record), await watchSession(core, core.sessionOf(record), onChange));
  }
}

async function watchSession(
  core: Services,
  session: Session,
  onChange: () => void,
): Promise<() => void> {
  const terminal = await session.terminal();
  // This starts the spool of an adopted pane, if it can have one.
  await terminal.spool('main').catch(swallow('sync: spool'));
  const stop = new AbortController();
  terminal.waitForExit(stop.signal).then(onChange, swallow('sync: exit'));
  const watches = spoolsOf(core, session).map((it) => it.watch(onChange));
  return () => {
    stop.abort();
    for (const unwatch of watches) unwatch();
  };
}

function spoolsOf(core: Services, session: Session): Spool[] {
  return session.panes.map((pane) => new Spool(core.paths, session.id, pane));
}

function fileName({ session, name }: Summary): string {
  const label = name.replace(/[^\w-]+/g, '_').slice(0, 60);
  return `${label ? `${session}-${label}` : session}.txt`;
}

function indexPage(summaries: Summary[]): string {
  const row = (cells: readonly string[]) => `| ${cells.join(' | ')} |\n`;
  const cell = (text: string) => oneLine(text).replace(/[\\`*_[\]<>|&~!$#:@]/g, '\\$&');
  const rows = summaries.map((summary) => {
    const link = `[${cell(fileName(summary))}](${fileName(summary)})`;
    return row([link, ...COLUMNS.map((column) => cell(summary[column]))]);
  });
  const head = ['file', ...COLUMNS];
  return [INDEX_TITLE, '\n', row(head), row(head.map(() => '---')), ...rows].join('');
}
