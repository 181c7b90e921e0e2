import { z } from 'zod';
import { instructionNotes } from '../../../presentation/binaries';
import { formatBreakpoint } from '../../../presentation/breakpoints';
import { formatEntry } from '../../../presentation/journal';
import {
  formatDefinition,
  formatLayout,
  formatMatch,
  searchGap,
} from '../../../presentation/navigation';
import { unpainted } from '../../../presentation/paint';
import { formatTargets } from '../../../presentation/projects';
import { clip } from '../../../presentation/text';
import { formatTriage } from '../../../presentation/triage';
import { DriverError, type Value } from '../../../protocol';
import { line } from '../../../protocol/define';
import { hexDump } from '../../../presentation/hexDump';
import { fitting } from '../budget';
import { frameText } from '../context';
import { lines, paramsOf, session, tool } from '../tool';
import type { ToolCall } from '../toolCall';

const ROW_CHARS = 400;
const BYTES_A_ROW = 16;

interface Query {
  session: string;
  target?: string;
  frame?: number;
  thread?: number;
  /** Absent, a view may start wherever is most useful. */
  start?: number;
  count: number;
}

/** `start` is where the rows begin, if not where the query asked. */
type View = (
  query: Query,
  call: ToolCall,
) => Promise<{ rows: string[]; more: boolean; start?: number }>;

const pageOf = (all: string[], { start = 0, count }: Query) => ({
  rows: all.slice(start, start + count),
  more: all.length > start + count,
});

const variableRows = ({ variables, more }: { variables: Value[]; more: boolean }) => ({
  rows: variables.map(({ name, type, value }) => `${name} = (${clip(type, 80)}) ${value}`),
  more,
});

function required({ target }: Query, what: string): string {
  if (target) return target;
  throw new DriverError('invalid_params', `Give the ${what} in \`target\`.`);
}

const VIEWS = {
  async stack({ session, thread, start, count }, call) {
    const { frames, more } = await call.method('backtrace', { session, thread, start, count });
    return { rows: frames.map(frameText), more };
  },

  locals: async ({ session, frame, thread, start, count }, call) =>
    variableRows(await call.method('locals', { session, frame, thread, start, count })),

  globals: async ({ target: filter, ...query }, call) =>
    variableRows(await call.method('globals', { ...query, filter, all: filter !== undefined })),

  async source(query, call) {
    const { session, count } = query;
    const place = await placeToList(query, call);
    const start = query.start ?? place.start;
    const found = await call.method('source', {
      session,
      file: place.file,
      start: start || 1,
      count,
    });
    const rows = found.lines.map((text, index) => `${found.start + index}  ${text}`);
    return { rows, start: found.start, more: found.start + rows.length <= found.totalLines };
  },

  async threads({ session, start, count }, call) {
    const { threads, more } = await call.method('threads', { session, start, count });
    const rows = threads.map(({ id, name, selected, frame }) =>
      [id, selected && '(selected)', name, frame ? frameText(frame) : 'running']
        .filter(Boolean)
        .join(' '),
    );
    return { rows, more };
  },

  async registers(query, call) {
    const { session, frame, thread, target: group } = query;
    const { registers } = await call.method('registers', { session, frame, thread, group });
    return pageOf(
      registers.map(({ name, value }) => `${name} ${value}`),
      query,
    );
  },

  async memory({ session, frame, thread, target, start = 0, count }, call) {
    if (!target) throw new DriverError('invalid_params', 'Give the address in `target`.');
    const scope = { session, frame, thread };
    const first = await call.method('readMemory', { ...scope, address: target, length: 1 });
    const address = `0x${(BigInt(first.address) + BigInt(start * BYTES_A_ROW)).toString(16)}`;
    const read = await call.method('readMemory', {
      ...scope,
      address,
      length: count * BYTES_A_ROW,
    });
    return { rows: hexDump(read, unpainted).split('\n'), more: true };
  },

  async disassembly({ session, target: location, start, count }, call) {
    const around = start === undefined;
    const page = await call.method('disassemble', { session, location, start, count, around });
    const rows = page.instructions.map((instruction, index) => {
      const { address, text, source, line } = instruction;
      const notes = instructionNotes(instruction);
      const mark = page.start + index === page.index ? '>' : ' ';
      return `${mark} ${address}  ${text}${notes && `  ; ${notes}`}${source ? `  // ${line}: ${source.trim()}` : ''}`;
    });
    return { rows, start: page.start, more: page.more };
  },

  async functions({ session, target: filter, start, count }, call) {
    const { functions, more } = await call.method('functions', { session, filter, start, count });
    return { rows: functions.map(({ address, name }) => `${address} ${name}`), more };
  },

  async files({ session, target: filter, start, count }, call) {
    const { files, more } = await call.method('sourceFiles', { session, filter, start, count });
    return { rows: files, more };
  },

  async definition(query, call) {
    const name = required(query, 'name');
    const { definitions } = await call.method('definition', { session: query.session, name });
    return pageOf(
      definitions.map((each) => formatDefinition(each, unpainted)),
      query,
    );
  },

  async layout(query, call) {
    const type = required(query, 'type');
    const layout = await call.method('layout', { session: query.session, type });
    return pageOf(formatLayout(layout, unpainted).split('\n'), query);
  },

  async search(query, call) {
    const { session, start, count } = query;
    const pattern = required(query, 'pattern');
    const found = await call.method('search', { session, pattern, regex: true, start, count });
    const rows = found.matches.map((each) => formatMatch(each, unpainted));
    const gap = !found.more && searchGap(found);
    return { rows: gap ? [...rows, gap] : rows, more: found.more };
  },

  async targets(query, call) {
    const found = await call.method('targets', { folder: query.target });
    const unasked = found.unasked.map(
      (tool) =>
        `${tool}'s are not listed, as the folder is not trusted. \`launch\` takes them by name.`,
    );
    return pageOf([...formatTargets(found, unpainted).split('\n'), ...unasked], query);
  },

  async breakpoints(query, call) {
    const { breakpoints } = await call.method('breakpoints', { session: query.session });
    return pageOf(breakpoints.map(formatBreakpoint), query);
  },

  async log({ session, start, count }, call) {
    const { entries, more } = await call.method('log', { session, start, count });
    return { rows: entries.map((entry) => formatEntry(entry, unpainted)), more };
  },

  async triage(query, call) {
    const report = await call.method('triage', { session: query.session });
    return pageOf(formatTriage(report, unpainted).split('\n').filter(Boolean), query);
  },
} satisfies Record<string, View>;

const DEFAULT_COUNTS: Record<string, number> = { memory: 8, triage: 200 };

export const inspect = tool({
  name: 'inspect',
  title: 'Inspect the program',
  description:
    'List one thing, a page at a time. `target` is, for source, a file, FILE:LINE or a function; for disassembly, a location; for memory, an address or expression (a row is 16 bytes); for registers, a group; for globals, functions and files, part of a name; for definition, a name; for layout, a type; for search, a regex to find in the sources; for targets, a project folder. "log" is everyone\'s commands. "triage" is a crash report with the stack of every thread.',
  effect: 'read',
  params: {
    session,
    what: z.enum(Object.keys(VIEWS) as (keyof typeof VIEWS)[]),
    target: line('What to show; by default, the current place').optional(),
    frame: paramsOf('locals').frame,
    thread: paramsOf('locals').thread,
    start: z.int().min(0).optional().describe('The first row; for source, its line number'),
    count: z.int().min(1).max(500).optional().describe('Rows at most; 40 by default'),
  },
  result: z.object({
    rows: z.array(z.string()),
    next: z.int().optional().describe('If there is more, the `start` that gets it'),
  }),
  async run({ session: selector, what, count = DEFAULT_COUNTS[what] ?? 40, ...rest }, call) {
    const views: Record<typeof what, View> = VIEWS;
    const session = what === 'targets' ? '' : call.choose(selector);
    const page = await views[what]({ ...rest, count, session }, call);
    const rows = fitting(page.rows.map((row) => clip(row, ROW_CHARS)));
    const more = page.more || rows.length < page.rows.length;
    const next = more ? (page.start ?? rest.start ?? 0) + rows.length : undefined;
    return {
      data: { rows, next },
      text: lines(...rows, more && `[more: start ${next}]`) || 'none',
    };
  },
});

/** A function from just above its head, a file from its top, and a line from the middle. */
async function placeToList(
  { session, target, frame, thread, count }: Query,
  call: ToolCall,
): Promise<{ file: string; start: number }> {
  const around = (line = 1) => Math.max(line - Math.floor(count / 2), 1);
  if (!target) {
    const here =
      frame === undefined && thread === undefined
        ? (await call.method('state', { session })).frame
        : (await call.method('backtrace', { session, thread, start: frame, count: 1 })).frames[0];
    if (here?.file) return { file: here.file, start: around(here.line) };
    throw new DriverError(
      'not_found',
      'There is no source here.',
      'Name a file or a function in `target`.',
    );
  }
  const [, name = target, line] = /^(.+):(\d+)$/.exec(target) ?? [];
  if (!line && !/[./]/.test(name)) {
    const found = await call.method('lookup', { session, location: name });
    if (found.file) return { file: found.file, start: Math.max((found.line ?? 1) - 3, 1) };
  }
  const known = await call.optional('sourceFiles', { session, filter: name, all: true });
  const file = known?.files.find((path) => path === name || path.endsWith(`/${name}`)) ?? name;
  return { file, start: line ? around(Number(line)) : 1 };
}
