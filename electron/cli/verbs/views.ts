import { resolve } from 'node:path';
import { colours, pictureSummary, pixelText, readPicture } from '../../../presentation/pixels';
import {
  graphDot,
  graphLines,
  graphSummary,
  matchText,
  searchSummary,
  tableCsv,
  tableSize,
  tableText,
  wholeText,
} from '../../../presentation/views';
import { DriverError, type Method, type Params, type Result } from '../../../protocol';
import { encodePng } from '../../platform/png';
import type { Verb } from '../verb';

const group = 'Inspection';

type Read<M extends Method> = (part?: Partial<Params<M>>) => Promise<Result<M>>;

interface ViewVerb<M extends Method> extends Pick<Verb, 'usage' | 'examples' | 'flags'> {
  /** What `--save` writes, in words and in fact. */
  saves: string;
  file: (read: Read<M>) => Promise<string | Buffer>;
  show: (read: Read<M>, input: Record<string, unknown>) => Promise<string>;
}

function viewVerb<M extends Method>(method: M, { saves, file, show, ...verb }: ViewVerb<M>): Verb {
  return {
    ...verb,
    group,
    method,
    flags: { ...verb.flags, '--save <file>': `Write ${saves}` },
    async run({ core, options, session, json, input, print }) {
      const { save, ...params } = input;
      delete params.at;
      const read: Read<M> = (part) =>
        core.call(method, { ...params, ...part, session } as Params<M>, options);
      if (typeof save !== 'string')
        return print(json ? JSON.stringify(await read()) : await show(read, input));
      const path = resolve(save);
      // Loading it would slow every `drive`.
      const { writeFile } = await import('node:fs/promises');
      await writeFile(path, await file(read)).catch((error: Error) => {
        throw new DriverError('io_error', `Cannot save: ${error.message}`, 'Choose another place.');
      });
      print(json ? JSON.stringify({ path }) : `saved ${path}`);
    },
  };
}

export const viewVerbs: Verb[] = [
  viewVerb('graph', {
    usage: 'graph <expression>',
    examples: ['drive graph head', 'drive graph root --follow left --follow right --save tree.dot'],
    saves: 'it for Graphviz',
    file: async (read) => graphDot(await read()),
    async show(read) {
      const graph = await read();
      const advice = graph.more ? '; use --limit or --follow' : '';
      return [...graphLines(graph), graphSummary(graph) + advice].join('\n');
    },
  }),
  viewVerb('table', {
    usage: 'table <expression>',
    examples: ['drive table matrix', 'drive table cells --rows h --columns w --save cells.csv'],
    saves: 'all of it as CSV',
    file: tableCsv,
    async show(read) {
      const found = await read();
      const isPart = found.more || found.columns.length < found.totalColumns;
      const advice = isPart ? '; use --start and --start-column for the rest' : '';
      return `${found.rows.length > 0 ? `${tableText(found)}\n` : ''}${tableSize(found)}${advice}`;
    },
  }),
  viewVerb('image', {
    usage: 'image <expression>',
    examples: [
      'drive image pixels --width w --height h --format rgb8 --save frame.png',
      'drive image depth --at 10,20',
    ],
    flags: { '--at <x,y>': "Print this pixel's value" },
    saves: 'it as PNG',
    file: async (read) => encodePng(colours(await readPicture((start) => read({ start })))),
    async show(read, { at }) {
      const picture = await readPicture((start) => read({ start }));
      if (typeof at !== 'string') return pictureSummary(picture);
      const [, x, y] = /^(\d+), ?(\d+)$/.exec(at) ?? [];
      const pixel = pixelText(picture, Number(x), Number(y));
      if (pixel) return pixel;
      const last = `${picture.width - 1},${picture.height - 1}`;
      throw new DriverError('invalid_params', `There is no pixel ${at}.`, `Give 0,0 to ${last}.`);
    },
  }),
  viewVerb('text', {
    usage: 'text <expression>',
    examples: [
      'drive text body | grep -n error',
      'drive text buffer --length used --save body.txt',
    ],
    saves: 'all of it',
    file: (read) => wholeText((start) => read({ start })),
    async show(read) {
      const { text, more, next, error } = await read();
      const rest = error ? `<error: ${error}>` : more && `... more; use --start ${next}`;
      return rest ? `${text}\n${rest}` : text.replace(/\n$/, '');
    },
  }),
  {
    usage: 'find <expression> <text>',
    group,
    method: 'findElements',
    examples: ['drive find users alice', 'drive find prices 42 --exact --only keys'],
    async run({ core, options, session, json, input, print }) {
      const params = { ...input, session } as Params<'findElements'>;
      const found = await core.call('findElements', params, options);
      const advice = found.more ? `; go on with --start ${found.next}` : '';
      const lines = [...found.matches.map(matchText), searchSummary(found, params.start) + advice];
      print(json ? JSON.stringify(found) : lines.join('\n'));
    },
  },
];
