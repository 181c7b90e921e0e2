import { z } from 'zod';
import { colours, pictureSummary, readPicture } from '../../../presentation/pixels';
import { clip } from '../../../presentation/text';
import {
  graphLines,
  graphSummary,
  matchText,
  searchSummary,
  tableSize,
  tableText,
} from '../../../presentation/views';
import { DriverError, type Params } from '../../../protocol';
import { encodePng } from '../../platform/png';
import { fitting, REPLY_CHARS } from '../budget';
import { lines, paramsOf, session, tool } from '../tool';
import type { ToolCall } from '../toolCall';

const LINE_CHARS = 600;
const COLUMNS = 24;
/** Models see no more detail in a larger picture. */
const MOST_SIDE = 1024;
const size = (description: string) => z.string().optional().describe(description);

const params = {
  session,
  as: z.enum(['graph', 'table', 'image', 'text', 'matches']),
  expression: z.string(),
  frame: z.int().min(0).optional(),
  find: z.string().optional().describe('matches: the text to find'),
  follow: z.array(z.string()).optional().describe('graph: only these members'),
  width: size('Expression: columns, pixels in a row, or length'),
  height: size('Expression: rows'),
  stride: size('Expression: row to row, in elements (image: bytes)'),
  format: paramsOf('image').format,
  start: z.int().min(0).default(0).describe('First row, character or element'),
  startColumn: z.int().min(0).optional(),
  count: z.int().min(1).max(200).default(40).describe('Nodes, rows or matches'),
};
type Input = Omit<z.output<z.ZodObject<typeof params>>, 'session' | 'expression' | 'frame'>;
type Subject = Pick<Params<'graph'>, 'session' | 'expression' | 'frame'>;
type Seen = { summary: string; lines: string[]; png?: Buffer };

const fit = (all: string[]) => fitting(all.map((line) => clip(line, LINE_CHARS)));
const from = (start: number | false) => (start === false ? '' : `; go on with start ${start}`);

const VIEWS: Record<Input['as'], (call: ToolCall, of: Subject, input: Input) => Promise<Seen>> = {
  async graph(call, subject, { count: limit, follow }) {
    const graph = await call.method('graph', { ...subject, limit, follow });
    const shown = fit(graphLines(graph));
    const cut = shown.length < graph.nodes.length ? `; ${shown.length} are listed` : '';
    return { summary: graphSummary(graph) + cut, lines: shown };
  },
  async table(call, subject, { width: columns, height: rows, stride, start, startColumn, count }) {
    const window = { start, count, startColumn, columnCount: COLUMNS };
    const table = await call.method('table', { ...subject, rows, columns, stride, ...window });
    const shown = fit(tableText(table).split('\n'));
    const hasMore = table.more || shown.length <= table.rows.length;
    return { summary: tableSize(table) + from(hasMore && start + shown.length - 1), lines: shown };
  },
  async image(call, subject, { width, height, stride, format }) {
    const picture = await readPicture((start) =>
      call.method('image', { ...subject, width, height, stride, format, start }),
    );
    const step = Math.ceil(Math.max(picture.width, picture.height) / MOST_SIDE);
    const summary = pictureSummary(picture) + (step > 1 ? `, shown at 1/${step}` : '');
    return { summary, lines: [], png: await encodePng(colours(picture, 0, picture.height, step)) };
  },
  async text(call, subject, { width: length, start }) {
    const page = await call.method('text', { ...subject, length, start, count: REPLY_CHARS / 2 });
    const extent = `characters ${start} to ${page.next} of ${page.total ?? 'more'}`;
    const rest = page.error ? `; then: ${page.error}` : from(page.more && page.next);
    return { summary: extent + rest, lines: page.text.split('\n') };
  },
  async matches(call, subject, { find: text, width: length, start, count }) {
    if (!text) throw new DriverError('invalid_params', 'Give the text to look for in `find`.');
    const found = await call.method('findElements', { ...subject, text, length, start, count });
    const shown = fit(found.matches.map(matchText));
    const next = found.matches[shown.length]?.index ?? (found.more && found.next);
    return { summary: searchSummary(found, start) + from(next), lines: shown };
  },
};

export const view = tool({
  name: 'view',
  title: 'See a value as a whole',
  description:
    'graph: a linked structure, with its cycles, sharing, and dangling or freed pointers. table: a matrix or an array of structs. image: a pixel buffer, as a picture. text: a long string. matches: the elements of a container whose key or value holds some text. A bare pointer needs its size.',
  effect: 'read',
  params,
  result: z.object({ summary: z.string(), lines: z.array(z.string()) }),
  async run({ session: selector, expression, frame, ...input }, call) {
    const subject = { session: call.choose(selector), expression, frame };
    const { png, ...data } = await VIEWS[input.as](call, subject, input);
    return { data, text: lines(data.summary, data.lines.join('\n')), png };
  },
});
