import type { DebugProtocol } from '@vscode/debugprotocol';
import { DriverError, type Format, type Register, type Value } from '../../protocol';
import type { Adapter, Requests } from './adapter';
import type { Container, Scope } from './handles';

/** For an editor that asks for everything at once. A last row then stands for the rest. */
const ROWS = 200;
const MAX_ROWS = 5000;
const SNAPSHOT_LOCALS = 500;

interface Page {
  start: number;
  count: number;
  format?: Format;
}

export const formatOf = (format?: DebugProtocol.ValueFormat): Format | undefined =>
  format?.hex ? 'hex' : undefined;

const isIndexed = (value?: Value) =>
  value?.length !== undefined && ['array', 'container', 'string'].includes(value.kind ?? '');

export const variableRequests: Requests = {
  async variables(args: DebugProtocol.VariablesArguments, adapter) {
    const container = adapter.containers.get(args.variablesReference);
    const isList = isIndexed(container.value) && !container.offset;
    if (args.filter === (isList ? 'named' : 'indexed')) return { variables: [] };
    const start = (container.offset ?? 0) + (args.start ?? 0);
    const count = Math.min(
      args.count || (container.kind === 'locals' ? SNAPSHOT_LOCALS : ROWS),
      MAX_ROWS,
    );
    const { values, more } = await read(adapter, container, {
      start,
      count,
      format: formatOf(args.format),
    });

    const rows = (container.rows ??= new Map());
    const seen = new Map<string, number>();
    const variables = values.map((value, at): DebugProtocol.Variable => {
      // A shadowed local has the name of another, and editors tell rows apart by name.
      const repeat = (seen.get(value.name) ?? 0) + 1;
      seen.set(value.name, repeat);
      const name = repeat > 1 ? `${value.name} (${repeat})` : value.name;
      rows.set(name, { value, index: start + at });
      return {
        name,
        evaluateName: value.expression,
        ...describeValue(adapter, value, container.scope),
      };
    });
    if (more && count !== args.count) {
      const rest = { ...container, offset: start + values.length, rows: undefined };
      variables.push({
        name: '…',
        value: 'more',
        variablesReference: adapter.containers.add(rest),
      });
    }
    return { variables: [...returned(adapter, container, start), ...variables] };
  },

  async setVariable(
    { variablesReference, name, value }: DebugProtocol.SetVariableArguments,
    adapter,
  ) {
    const container = adapter.containers.get(variablesReference);
    const { kind, scope } = container;
    if (kind === 'registers') {
      const register = await adapter.call('setRegister', { ...scope, name, value });
      return changed(adapter, fromRegister(register), scope);
    }
    const row = container.rows?.get(name) ?? (await findRow(adapter, container, name));
    const place =
      kind === 'value'
        ? { ref: container.value!.ref, index: row.index }
        : { expression: row.value.expression };
    if (!place.ref && !place.expression)
      throw new DriverError('unsupported', `${name} is hidden by another variable of that name.`);
    return changed(adapter, await adapter.call('setValue', { ...scope, ...place, value }), scope);
  },

  async setExpression(
    { expression, value, frameId }: DebugProtocol.SetExpressionArguments,
    adapter,
  ) {
    const scope = adapter.scopeOf(frameId);
    return changed(adapter, await adapter.call('setValue', { ...scope, expression, value }), scope);
  },
};

export function describeValue(adapter: Adapter, value: Value, scope: Partial<Scope>) {
  const { type, error, uninitialized, ref, hasChildren, length, pointsTo, address } = value;
  const text = error && !value.value ? `<${error}>` : value.value;
  return {
    value: uninitialized ? `${text} (not set yet)` : text,
    type: type || undefined,
    variablesReference:
      hasChildren && ref ? adapter.containers.add({ kind: 'value', scope, value }) : 0,
    indexedVariables: hasChildren && isIndexed(value) ? length : undefined,
    memoryReference: pointsTo ?? address,
  };
}

function changed(adapter: Adapter, value: Value, scope: Partial<Scope>) {
  adapter.stop = { ...adapter.stop, snapshot: undefined };
  return describeValue(adapter, value, scope);
}

async function findRow(adapter: Adapter, container: Container, name: string) {
  const { values } = await read(adapter, container, { start: 0, count: MAX_ROWS });
  const index = values.findIndex((each) => each.name === name);
  if (index >= 0) return { value: values[index]!, index };
  throw new DriverError('not_found', `There is no ${name} here.`);
}

/** A step's snapshot answers for its own frame, which saves the round trips of a refresh. */
async function read(
  adapter: Adapter,
  { kind, scope, value }: Container,
  page: Page,
): Promise<{ values: Value[]; more: boolean }> {
  const { stop } = adapter;
  const isSelected = scope.thread === stop.thread && scope.frame === stop.frame?.level;
  const snapshot = isSelected ? stop.snapshot : undefined;
  const pageOf = (all: Value[]) => ({
    values: all.slice(page.start, page.start + page.count),
    more: all.length > page.start + page.count,
  });
  if (kind === 'registers')
    return pageOf(
      (snapshot ?? (await adapter.call('registers', scope))).registers.map(fromRegister),
    );
  if (kind === 'value') {
    const { children, more } = await adapter.call('children', { ref: value!.ref, ...page });
    return { values: children, more };
  }
  if (kind === 'locals' && snapshot && !page.format && snapshot.variables.length < SNAPSHOT_LOCALS)
    return pageOf(snapshot.variables);
  const { variables, more } = await adapter.call(kind, { ...scope, ...page });
  return { values: variables, more };
}

function fromRegister({ name, value }: Register): Value {
  const pointsTo = /^0x[\da-f]{1,16}$/.test(value) ? value : undefined;
  return { name, type: '', value, hasChildren: false, expression: `$${name}`, pointsTo };
}

/** After Step Out, what the function returned leads the caller's locals. */
function returned(
  adapter: Adapter,
  { kind, scope }: Container,
  start: number,
): DebugProtocol.Variable[] {
  const { returnValue, thread } = adapter.stop;
  if (!returnValue || kind !== 'locals' || start > 0 || scope.frame || scope.thread !== thread)
    return [];
  const presentationHint = { kind: 'virtual', attributes: ['readOnly'] };
  return [{ name: '(returned)', presentationHint, ...describeValue(adapter, returnValue, scope) }];
}
