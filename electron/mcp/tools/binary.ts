import { z } from 'zod';
import * as show from '../../../presentation/binaries';
import { unpainted } from '../../../presentation/paint';
import { clip } from '../../../presentation/text';
import { DriverError } from '../../../protocol';
import { line } from '../../../protocol/define';
import { fitting } from '../budget';
import { lines, session, tool } from '../tool';
import type { ToolCall } from '../toolCall';

const ROW_CHARS = 400;
/** Within the minute after which many clients give a request up. */
const DECOMPILE_S = 50;

interface Query {
  session: string;
  target?: string;
  /** A library, or a region. */
  within?: string;
  start: number;
  count: number;
}

interface Page {
  rows: string[];
  more: boolean;
  notes?: string[];
}

const pageOf = (all: string[], { start, count }: Query): Page => ({
  rows: all.slice(start, start + count),
  more: all.length > start + count,
});

function required(target: string | undefined, what: string): string {
  if (target) return target;
  throw new DriverError('invalid_params', `Give the ${what} in \`target\`.`);
}

const search =
  (kind: 'text' | 'bytes' | 'pointer') =>
  async ({ target, within: region, ...query }: Query, call: ToolCall) => {
    const pattern = required(target, kind);
    const found = await call.method('searchMemory', { ...query, pattern, kind, region });
    return { rows: show.matchRows(found, unpainted), more: found.more, notes: found.warnings };
  };

const VIEWS = {
  async strings({ target: filter, within: library, ...query }, call) {
    const found = await call.method('strings', { ...query, filter, library });
    return { rows: show.stringRows(found, unpainted), more: found.more };
  },

  async xrefs({ session, target, start, count }, call) {
    const location = required(target, 'location');
    const found = await call.method('xrefs', { session, location, start, count });
    const notes = found.warning ? [found.warning] : [];
    return { rows: show.referenceRows(found, unpainted), more: found.more, notes };
  },

  async cfg(query, call) {
    const found = await call.method('cfg', { session: query.session, location: query.target });
    return pageOf(show.blockRows(found, unpainted), query);
  },

  async decompile(query, call) {
    const { session, target: location } = query;
    const found = await call.method('decompile', { session, location, timeout: DECOMPILE_S });
    const notes = found.warning ? [found.warning] : [];
    return { ...pageOf(show.decompiledRows(found, unpainted), query), notes };
  },

  async protections(query, call) {
    const { session, within: library } = query;
    const found = await call.method('protections', { session, library });
    return pageOf(show.protectionRows(found, unpainted), query);
  },

  async heap({ session, target: holding, start, count }, call) {
    const found = await call.method('heap', { session, holding, start, count });
    const notes = show.heapNotes(found, unpainted);
    return { rows: show.chunkRows(found, unpainted), more: found.more, notes };
  },

  async pointers({ session, target, start, count }, call) {
    const from = target === 'registers' ? { registers: true } : { address: target };
    const found = await call.method('pointers', { session, ...from, start, count });
    return { rows: show.chainRows(found, unpainted), more: found.more };
  },

  findText: search('text'),
  findBytes: search('bytes'),
  findPointer: search('pointer'),
} satisfies Record<string, (query: Query, call: ToolCall) => Promise<Page>>;

const DEFAULT_COUNTS: Record<string, number> = { decompile: 200, pointers: 24 };

export const binary = tool({
  name: 'binary',
  title: 'Analyse the binary and its memory',
  description:
    'For code without source, and for raw memory. `target` is, for strings, part of the text; for xrefs, a function, variable or address; for cfg and decompile, a function (a decompiled line\'s address is a breakpoint location); for heap, a pointer whose chunk you want, or nothing for all chunks and the first corrupt one; for pointers (chains from the stack), another address or "registers"; for the searches of memory, text, hex with ?? for any byte, or an expression.',
  effect: 'read',
  params: {
    session,
    what: z.enum(Object.keys(VIEWS) as (keyof typeof VIEWS)[]),
    target: line('By default, the current place').optional(),
    within: line('A library, for strings and protections; a region to search').optional(),
    start: z.int().min(0).default(0),
    count: z.int().min(1).max(500).optional(),
  },
  result: z.object({
    rows: z.array(z.string()),
    notes: z.array(z.string()).optional(),
    next: z.int().optional().describe('If there is more, the `start` that gets it'),
  }),
  async run({ session: selector, what, count = DEFAULT_COUNTS[what] ?? 40, ...rest }, call) {
    const page: Page = await VIEWS[what]({ ...rest, count, session: call.choose(selector) }, call);
    const rows = fitting(page.rows.map((row) => clip(row, ROW_CHARS)));
    const next = page.more || rows.length < page.rows.length ? rest.start + rows.length : undefined;
    const { notes = [] } = page;
    return {
      data: { rows, next, notes: notes.length > 0 ? notes : undefined },
      text: lines(lines(...rows) || 'none', next && `[more: start ${next}]`, ...notes),
    };
  },
});
