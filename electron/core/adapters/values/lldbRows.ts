// Parses what `frame variable -T -L` prints. lldb's Python would be exact, but often does not load.
import type { Value } from '../../../../protocol';

export interface Row {
  name: string;
  type: string;
  /** What follows the `=`, without any children. */
  text: string;
  address?: string;
  /** It has children, or a depth limit hid whether it has. */
  opens: boolean;
  rows: Row[];
  /** lldb left out further children. */
  isCut: boolean;
}

const START = /^(?:(0x[\da-f]+)|\w*): +\(/;
const REST = /^\) (.*?) ?=(?: |$|(?=\{))(.*?)( ?\{\.\.\.\}|:? ?\{| ?\{\})?$/;
const ADDRESS = /^(0x[\da-f]{8,}|nullptr$|NULL$)/;

export function parseRows(output: string): Row[] {
  const top: Row[] = [];
  const open: Row[] = [];
  for (const line of output.split('\n')) {
    const row = parseRow(line);
    const parent = open.at(-1);
    if (row) {
      (parent?.rows ?? top).push(row);
      if (line.endsWith('{')) open.push(row);
    } else if (line.trim() === '}') open.pop();
    else if (line.trim() === '...' && parent) parent.isCut = true;
  }
  return top;
}

function parseRow(line: string): Row | undefined {
  const start = START.exec(line);
  if (!start) return undefined;
  // A type may hold brackets of its own.
  let end = start[0].length;
  for (let depth = 1; end < line.length; end++) {
    depth += Number(line[end] === '(') - Number(line[end] === ')');
    if (depth === 0) break;
  }
  const rest = REST.exec(line.slice(end));
  if (!rest) return undefined;
  return {
    ...{ name: rest[1]!, text: rest[2]!, type: line.slice(start[0].length, end) },
    address: start[1] && shortAddress(start[1]),
    opens: !!rest[3] && !rest[3].endsWith('{}'),
    rows: [],
    isCut: false,
  };
}

export const isReference = ({ type }: Pick<Row, 'type'>) => /&( ?const)?$/.test(type);

export function toValue(row: Row, maxLength: number): Value {
  const { name, type, text, address } = row;
  const kind = kindOf(row);
  const held = ADDRESS.exec(text)?.[0];
  const pointsTo = held && (held.startsWith('0x') ? shortAddress(held) : '0x0');
  const count = kind === 'array' ? /\[(\d+)\]/.exec(outermost(type)) : /^size=(\d+)/.exec(text);
  const length = count ? Number(count[1]) : undefined;
  const isOpaque = pointsTo === '0x0' || /^(const )?void \*( ?const)?$/.test(type);
  const isWhole = kind === 'string' || kind === 'function' || length === 0;
  const whole = summary(row);
  return {
    ...{ name, type, kind, length, address, pointsTo },
    value: whole.length > maxLength ? `${whole.slice(0, maxLength)}...` : whole,
    hasChildren: kind === 'pointer' ? !isOpaque : row.opens && !isWhole,
    truncated: whole.length > maxLength || text.endsWith('"...') || undefined,
    error: /^<(.+)>$/.exec(text)?.[1],
  };
}

function kindOf({ type, text, opens }: Row): Value['kind'] {
  if (/^(0x[\da-f]+ )?\w*"/.test(text)) return 'string';
  if (/^size=\d/.test(text)) return 'container';
  if (ADDRESS.test(text)) return /^0x\w+ \(.*`/.test(text) ? 'function' : 'pointer';
  if (outermost(type).endsWith(']')) return 'array';
  if (opens) return 'struct';
  if (/^(true|false)$/.test(text)) return 'bool';
  if (/^\w?'/.test(text)) return 'char';
  if (/\b(float|double)$/.test(type) || /^-?\d+[.e]/i.test(text)) return 'float';
  return /^-?\d+$/.test(text) ? 'integer' : 'other';
}

/** Without template arguments, whose brackets say nothing of the type itself. */
const outermost = (type: string) => type.replace(/<.*>/, '');

function summary({ text: padded, rows, opens, isCut }: Row): string {
  const text = padded.replace(/^0x[\da-f]+/, shortAddress);
  if (rows.length === 0 || /^\w*"/.test(text)) return text || (opens ? '{...}' : '{}');
  const parts = rows.map(
    (row) => `${/^\[|^$/.test(row.name) ? '' : `${row.name} = `}${summary(row)}`,
  );
  return `${text} {${parts.join(', ')}${isCut ? ', ...' : ''}}`.trimStart();
}

const shortAddress = (hex: string) => `0x${BigInt(hex).toString(16)}`;
