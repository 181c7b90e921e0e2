// lldb's values, by `frame variable`, which reads memory and calls nothing.
import { DriverError } from '../../../../protocol';
import { isReference, parseRows, toValue, type Row } from './lldbRows';
import { PLAIN_PATH, SUMMARY_LENGTH } from './reader';
import type { Found, Page, Prompt, ValueReader } from './reader';

const SHOW = 'frame variable -T -L';
/** With no compiler at hand, an expression can call nothing. */
const INTERPRET = 'expression -j false -T -L';
/** How much of a command the paths of elements may take. */
const PATHS_LENGTH = 1000;
const NEEDS_JIT = /without a running target|Interpreter doesn't handle|JIT/;

interface Variable extends Found {
  /** How many pointers the trail goes through. */
  pointers: number;
  /** A base class or an anonymous member has no path, but its members have: they follow this. */
  lends?: { prefix: string; hidden: string[] };
}

export class LldbValues implements ValueReader<Variable> {
  constructor(private readonly prompt: Prompt) {}

  isPath(expression: string): boolean {
    return PLAIN_PATH.test(expression);
  }

  async locals(): Promise<Variable[]> {
    const rows = parseRows(await this.prompt.read(`${SHOW} -D 1`));
    // A name means the innermost of its variables, which lldb lists last.
    const all = rows.map((row, index) =>
      rows.findLastIndex(({ name }) => name === row.name) === index
        ? named(row, row.name)
        : { value: toValue(row, SUMMARY_LENGTH), path: '', trail: [index], pointers: 0 },
    );
    return [...all.filter(({ path }) => path), ...all.filter(({ path }) => !path).reverse()];
  }

  async find(path: string, maxLength: number): Promise<Variable | undefined> {
    const [row] = parseRows(await this.prompt.read(`${SHOW} -D 1 -- ${path}`));
    if (row) return named({ ...row, name: path }, path, maxLength);
    // Registers, enumerators and other files' globals.
    const output = await this.prompt.read(`${INTERPRET} -D 1 -- ${path}`);
    const [result] = parseRows(output);
    if (result) {
      const found = named({ ...result, name: path, address: undefined }, path, maxLength);
      return { ...found, value: { ...found.value, hasChildren: false } };
    }
    if (NEEDS_JIT.test(output)) return undefined;
    throw this.failure(output);
  }

  async children(parent: Variable, start: number, count: number): Promise<Page<Variable>> {
    const { length, expression, pointsTo } = parent.value;
    const row = pointsTo && length ? undefined : await this.open(parent);
    const listed = (row?.rows ?? []).map((_, index) => childOf(parent, row!.rows, index));
    const canIndex = (!row || row.isCut) && !!expression && /^[^*&]/.test(expression);
    const total = canIndex ? (length ?? Infinity) : listed.length;
    const end = Math.min(start + count, total);
    const children = listed.slice(start, end);
    for (let index = start + children.length; index < end;) {
      const some = Math.min(end - index, Math.ceil(PATHS_LENGTH / (expression!.length + 10)));
      const elements = await this.elements(expression!, index, some);
      children.push(...elements);
      if (elements.length < some) return { children, more: false };
      index += some;
    }
    if (row?.isCut && !canIndex && start + count > total && children.length === 0) {
      const message = `lldb lists only the first ${total} elements of this value.`;
      throw new DriverError('limit', message, 'Raise its target.max-children-count.');
    }
    return { children, more: end < total || (!!row?.isCut && !canIndex) };
  }

  private async open({ value, path, trail, pointers }: Variable): Promise<Row> {
    const depth = trail.length + (path ? 1 : 0);
    const through = pointers + Number(value.kind === 'pointer' || isReference(value));
    // lldb's limit on children is for elements, which can be read by index instead.
    const all = value.length === undefined && !value.type.includes('[') && !trail.length;
    const options = `-D ${depth} -P ${through}${all ? ' -A' : ''}`;
    const output = await this.prompt.read(`${SHOW} ${options}${path && ` -- ${path}`}`);
    let row: Row | undefined;
    for (const index of path ? [0, ...trail] : trail) {
      row = (row?.rows ?? parseRows(output))[index];
      if (!row) throw this.failure(output);
    }
    return row!;
  }

  private async elements(array: string, start: number, count: number): Promise<Variable[]> {
    const paths = Array.from({ length: count }, (_, index) => `${array}[${start + index}]`);
    const rows = parseRows(await this.prompt.read(`${SHOW} -D 0 -- ${paths.join(' ')}`));
    return rows.map((row, index) => named({ ...row, name: `[${start + index}]` }, paths[index]!));
  }

  private failure(output: string): DriverError {
    const message = this.prompt.error(output) ?? 'lldb did not show that value.';
    return new DriverError('debugger_error', message, 'Correct it and try again.');
  }
}

function named(row: Row, path: string, maxLength = SUMMARY_LENGTH): Variable {
  return { value: { ...toValue(row, maxLength), expression: path }, path, trail: [], pointers: 0 };
}

/** A smart pointer shows as an address too, but its rows are its own members, not its target's. */
function isSmart({ value }: Variable, rows: Row[]): boolean {
  const held = rows.find(({ name }) => name === 'pointer');
  return (
    !!held &&
    !value.type.includes('*', value.type.lastIndexOf('>')) &&
    toValue(held, 0).pointsTo === value.pointsTo
  );
}

function childOf(parent: Variable, rows: Row[], index: number): Variable {
  const row = rows[index]!;
  const { expression, kind } = parent.value;
  // `frame variable` has no brackets with which to go on from `*p` or `&x`.
  const own = expression && /^[^*&]/.test(expression) ? expression : undefined;
  const isPointer = kind === 'pointer' && !isReference(parent.value) && !isSmart(parent, rows);
  const { prefix = own && own + (isPointer ? '->' : '.'), hidden = [] } = parent.lends ?? {};
  const isPart = row.name === '' || (row.name === row.type && row.opens);
  if (own && /^\[\d+\]$/.test(row.name))
    return named(row, `${own}${isPointer ? '[0]' : ''}${row.name}`);
  if (own && isPointer && row.name.startsWith('*')) return named(row, `${own}[0]`);
  if (prefix && !isPart && /^[\p{L}_][\p{L}\d_]*$/u.test(row.name) && !hidden.includes(row.name))
    return named(row, prefix + row.name);
  // With a second base class, a name may mean a member of the first.
  const isFirstPart = !row.name || !rows.slice(0, index).some(({ name, type }) => name === type);
  return {
    value: { ...toValue(row, SUMMARY_LENGTH), name: row.name || '<anonymous>' },
    path: parent.path,
    trail: [...parent.trail, index],
    pointers: parent.pointers + Number(kind === 'pointer' || isReference(parent.value)),
    lends:
      prefix && isPart && isFirstPart
        ? { prefix, hidden: [...hidden, ...rows.map(({ name }) => name)] }
        : undefined,
  };
}
