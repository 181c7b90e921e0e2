// Graphs, tables and matches as words, and as the files that they are saved as.
import { DriverError, type GraphField, type Result } from '../protocol';
import { briefName } from './brief';
import { countOf, oneLine, table } from './text';

type Graph = Result<'graph'>;
type Table = Result<'table'>;

/** A pointer that leads nowhere says so. */
export function fieldText({ value, pointer }: GraphField): string {
  if (pointer === 'null') return 'null';
  if (pointer === 'dangling' || pointer === 'freed') return `${pointer} ${value}`;
  return pointer === 'unfollowed' ? `${value} …` : value;
}

export function graphSummary({ nodes, edges, root, more, heapUnchecked }: Graph): string {
  if (root && nodes.length === 0) return `${root.name} is ${fieldText(root)}`;
  const fields = nodes.flatMap((node) => node.fields);
  const edgesOf = (kind: string) => edges.filter((edge) => edge.kind === kind).length;
  const pointers = (state: string) => fields.filter(({ pointer }) => pointer === state).length;
  return [
    `${more ? 'the first ' : ''}${countOf(nodes.length, 'node')}`,
    edgesOf('cycle') && countOf(edgesOf('cycle'), 'cycle'),
    edgesOf('shared') && `${edgesOf('shared')} shared`,
    pointers('dangling') && `${pointers('dangling')} dangling`,
    pointers('freed') && `${pointers('freed')} freed`,
    heapUnchecked && 'heap too large to check for freed ones',
  ]
    .filter(Boolean)
    .join(', ');
}

/** A line for each node, which are numbered so that the links are easy to follow. */
export function graphLines({ nodes, edges }: Graph): string[] {
  const numbers = new Map(nodes.map(({ id }, index) => [id, `#${index + 1}`]));
  const leaving = new Map(edges.map((edge) => [`${edge.from} ${edge.label}`, edge]));
  return nodes.map(({ id, type, address, fields, moreFields, variables }) => {
    const parts = fields.map((field) => {
      const edge = leaving.get(`${id} ${field.name}`);
      if (!edge) return `${field.name} = ${fieldText(field)}`;
      return `${field.name} -> ${numbers.get(edge.to)}${edge.kind ? ` (${edge.kind})` : ''}`;
    });
    const members = `{${[...parts, ...(moreFields ? ['...'] : [])].join(', ')}}`;
    const pointing = variables.length > 0 && `<- ${variables.join(', ')}`;
    return oneLine(
      [numbers.get(id), briefName(type), address, members, pointing].filter(Boolean).join(' '),
    );
  });
}

/** In the language of Graphviz. */
export function graphDot({ nodes, edges }: Graph): string {
  const escaped = (text: string) =>
    oneLine(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  const boxes = nodes.map(({ id, type, address = '', fields, variables }) => {
    const rows = [`${type} ${address}`, ...fields.map((it) => `${it.name} = ${fieldText(it)}`)];
    const label = rows.map((row) => `${escaped(row)}\\l`).join('');
    const pointing = variables.length > 0 ? `, xlabel="${escaped(variables.join(', '))}"` : '';
    return `  "${id}" [label="${label}"${pointing}];`;
  });
  const arrows = edges.map(
    ({ from, to, label, kind }) =>
      `  "${from}" -> "${to}" [label="${escaped(label)}"${kind ? ', style=dashed' : ''}];`,
  );
  const head = ['digraph {', '  node [shape=box, fontname=monospace];'];
  return [...head, ...boxes, ...arrows, '}', ''].join('\n');
}

export const tableText = ({ columns, rows }: Pick<Table, 'columns' | 'rows'>): string =>
  table([['', ...columns], ...rows.map(({ name, cells }) => [name, ...cells])]);

export function tableSize({ totalRows, totalColumns }: Table): string {
  const columns = countOf(totalColumns, 'column');
  return totalRows === undefined ? columns : `${countOf(totalRows, 'row')}, ${columns}`;
}

/** The number that a cell shows, which may be NaN; or nothing, if it shows something else. */
export function numberIn(cell: string): number | undefined {
  if (/^-?\d/.test(cell) && !cell.startsWith('0x')) return parseFloat(cell);
  if (/^-?(nan|inf)\b/.test(cell)) return NaN;
  return cell === 'true' ? 1 : cell === 'false' ? 0 : undefined;
}

const MOST_SAVED_CELLS = 1 << 22;
const MOST_SAVED_CHARACTERS = 1 << 26;
const CELLS_A_CALL = 1 << 17;
const MOST_COLUMNS_A_CALL = 10_000;

const tooLarge = (what: string) =>
  new DriverError('limit', `More than ${what} cannot be saved.`, 'Give it a smaller size.');

/** A spreadsheet would run a cell that starts like a formula. */
function csvCell(cell: string): string {
  const text = /^[=+@-]/.test(cell) && !/^-[\d.e+-]+$|^-inf$/.test(cell) ? `'${cell}` : cell;
  return /[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

type Window = { start: number; count: number; startColumn: number; columnCount: number };

/** The whole table. Cells go by their columns' names, as rows may differ in their members. */
export async function tableCsv(read: (window: Window) => Promise<Table>): Promise<string> {
  const first = await read({ start: 0, count: 1, startColumn: 0, columnCount: 1 });
  const check = (cells: number) => {
    if (cells > MOST_SAVED_CELLS) throw tooLarge(countOf(MOST_SAVED_CELLS, 'cell'));
  };
  check((first.totalRows ?? 0) * first.totalColumns);
  const columnCount = Math.min(MOST_COLUMNS_A_CALL, Math.max(16, first.totalColumns));
  const count = Math.ceil(CELLS_A_CALL / columnCount);
  const places = new Map<string, number>();
  const lines: string[][] = [];
  for (let start = 0, more = true; more; start += count) {
    for (let startColumn = 0, width = 1; startColumn < width; startColumn += columnCount) {
      const page = await read({ start, count, startColumn, columnCount });
      ({ more, totalColumns: width } = page);
      check((start + page.rows.length) * Math.max(1, width));
      for (const name of page.columns) if (!places.has(name)) places.set(name, places.size + 1);
      page.rows.forEach(({ name, cells }, index) => {
        const line = (lines[start + index] ??= [name]);
        cells.forEach((cell, column) => (line[places.get(page.columns[column]!)!] = cell));
      });
    }
  }
  const header = ['', ...places.keys()];
  return [header, ...lines]
    .map((line) => `${header.map((_, at) => csvCell(line[at] ?? '')).join(',')}\n`)
    .join('');
}

export async function wholeText(read: (start: number) => Promise<Result<'text'>>): Promise<string> {
  const pages: string[] = [];
  for (let start = 0; ;) {
    const { text, next, more, total = next, error } = await read(start);
    if (error) throw new DriverError('debugger_error', `The text is cut short: ${error}`);
    if (total > MOST_SAVED_CHARACTERS) throw tooLarge(countOf(MOST_SAVED_CHARACTERS, 'character'));
    pages.push(text);
    if (!more) return pages.join('');
    start = next;
  }
}

export function matchText({ element, path }: Result<'findElements'>['matches'][number]): string {
  return `${element.name} = ${element.value}${path ? ` (in ${path})` : ''}`;
}

export function searchSummary(found: Result<'findElements'>, start = 0): string {
  const { matches, next, more, partial } = found;
  const count = matches.length === 1 ? '1 match' : `${matches.length || 'no'} matches`;
  const extent = more ? (start ? '' : 'the first ') : start ? 'the last ' : '';
  const doubt = partial ? `; ${partial} could not be searched whole` : '';
  return `${count} in ${extent}${countOf(next - start, 'element')}${doubt}`;
}
