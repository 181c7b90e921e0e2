import { useEffect } from 'react';
import { DriverError } from '../../protocol';
import { useSession, useSessionView } from './context';
import type { Session } from './session';
import type { SourceFile } from './sessionView';

const MOST_FILES = 40;

/** The reads under way, so that everyone who wants a file shares one. */
const reading = new WeakMap<Session, Set<string>>();

function store(session: Session, file: string, source: SourceFile): void {
  const others = Object.entries(session.view.sources).filter(([name]) => name !== file);
  session.update({
    sources: Object.fromEntries([...others.slice(1 - MOST_FILES), [file, source]]),
  });
}

async function load(session: Session, file: string): Promise<void> {
  const { symbolsRevision, sources } = session.view;
  const key = `${symbolsRevision} ${file}`;
  const keys = reading.get(session) ?? new Set();
  if (sources[file]?.symbolsRevision === symbolsRevision || keys.has(key)) return;
  reading.set(session, keys.add(key));
  try {
    const { lines, stale } = await session.call('source', { file });
    // The same array keeps the view's scroll position, search and highlighting.
    const old = session.view.sources[file]?.lines;
    const unchanged =
      old?.length === lines.length && old.every((line, index) => line === lines[index]);
    store(session, file, { symbolsRevision, lines: unchanged ? old : lines, stale });
  } catch (error) {
    store(session, file, { symbolsRevision, error: DriverError.from(error) });
  } finally {
    keys.delete(key);
  }
}

/** A file's text. It is read again when the symbols change, as they do after a rebuild. */
export function useSource(file: string | undefined): SourceFile | undefined {
  const session = useSession();
  const source = useSessionView((view) => (file ? view.sources[file] : undefined));
  const symbolsRevision = useSessionView((view) => view.symbolsRevision);
  useEffect(() => {
    if (file) void load(session, file);
  }, [session, file, source, symbolsRevision]);
  return source;
}

/** Keeps the text already shown, since that is what the running program was built from. */
export async function checkStaleness(session: Session, file: string): Promise<void> {
  const probe = await session.call('source', { file, count: 1 }).catch(() => undefined);
  const source = session.view.sources[file];
  if (probe && source?.lines && source.stale !== probe.stale)
    store(session, file, { ...source, stale: probe.stale });
}
