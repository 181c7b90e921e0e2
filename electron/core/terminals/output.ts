import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DriverError } from '../../../protocol';
import type { Handler } from '../context';
import { writeAtomically, unlessMissing } from '../../platform/files';
import { readPage } from '../output/page';
import { catchUp, isAdopted, paneOutput } from './pane';
import { untilOutput } from './untilOutput';

export const output: Handler<'output'> = async (params, { core, signal }) => {
  const { since, tail, peek, drain, wait, noEcho } = params;
  if ((peek && drain) || ((peek || drain) && (tail || since !== undefined))) {
    throw new DriverError(
      'invalid_params',
      'peek and drain start where this reader last drained to.',
      'Give one of them, without since or tail.',
    );
  }
  const pane = await paneOutput(core, params);
  const { session, spool, input } = pane;
  const reader = params.reader ?? `${core.author.kind} ${core.author.name}`;
  const cursor = cursorFile(core.paths.sessions, `${session.id}.${params.pane}`, reader);
  const read = (ended: boolean) => ({
    ...readPage(spool, {
      ...params,
      since: peek || drain ? readCursor(cursor) : since,
      ended,
      omit: noEcho ? (range) => input.echoes(range) : undefined,
    }),
    ended,
  });
  const look = (ended: boolean) => {
    const page = read(ended);
    return ended || !wait || page.nextOffset > page.offset ? page : undefined;
  };

  let page = read(false);
  // Only the last page depends on whether more can come.
  if (!page.more || page.nextOffset === page.offset) {
    if (!wait) await catchUp(pane, params.pane, signal);
    page = (await untilOutput(pane, { seconds: wait ?? 0, signal }, look)) ?? read(false);
  }
  if (drain) writeAtomically(cursor, JSON.stringify({ version: 1, offset: page.nextOffset }));
  return {
    ...page,
    ended: page.ended && !page.more,
    ...(spool.writeFailed && { writeFailed: true }),
  };
};

export const outputStats: Handler<'outputStats'> = async (params, { core, signal }) => {
  const { spool, session, terminal } = await paneOutput(core, params);
  await catchUp({ terminal, spool }, params.pane, signal);
  const ended = (await terminal.exit()) !== undefined;
  const sum = await spool.checksum();
  const truncated = sum.keptBytes < sum.totalBytes;
  const { writeFailed, folder } = spool;
  const toTheEnd = ended || spool.beingWritten;
  const complete = !isAdopted(session) && toTheEnd && !truncated && !writeFailed;
  return { ...sum, truncated, writeFailed, complete, ended, folder };
};

/** The registry removes it with the session's record. */
function cursorFile(folder: string, prefix: string, reader: string): string {
  return join(folder, `${prefix}.${createHash('sha256').update(reader).digest('hex')}.reader`);
}

function readCursor(path: string): number {
  const saved = unlessMissing(() => readFileSync(path, 'utf8'));
  return saved ? (JSON.parse(saved) as { offset: number }).offset : 0;
}
