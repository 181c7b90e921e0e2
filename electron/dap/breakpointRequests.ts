import type { DebugProtocol } from '@vscode/debugprotocol';
import { DriverError, type Params } from '../../protocol';
import type { Adapter, Requests } from './adapter';
import type { Scope } from './handles';
import { offsetAddress } from './machine';
import type { Wish } from './ownBreakpoints';

interface Options {
  condition?: string;
  hitCondition?: string;
  logMessage?: string;
}

/** What a data breakpoint's `dataId` holds. */
interface Watched extends Partial<Scope> {
  expression: string;
  byAddress: boolean;
}

const ACCESS = { write: 'write', read: 'read', readWrite: 'any' } as const;

export const EXCEPTION_FILTERS = [
  { filter: 'throw', label: 'C++: thrown' },
  { filter: 'rethrow', label: 'C++: rethrown' },
  { filter: 'catch', label: 'C++: caught' },
].map((each) => ({
  ...each,
  supportsCondition: true,
  conditionDescription: 'A regular expression for its type',
}));

export const breakpointRequests: Requests = {
  setBreakpoints(
    { source, breakpoints, lines = [] }: DebugProtocol.SetBreakpointsArguments,
    adapter,
  ) {
    const file = adapter.fileOf(source);
    const wishes = (
      breakpoints ?? lines.map((line): DebugProtocol.SourceBreakpoint => ({ line }))
    ).map((each) =>
      atLocation(adapter, `${file}:${each.line - adapter.lineShift}`, each, 'breakpoint'),
    );
    return replace(adapter, file, wishes);
  },

  setFunctionBreakpoints({ breakpoints }: DebugProtocol.SetFunctionBreakpointsArguments, adapter) {
    const wishes = breakpoints.map((each) =>
      atLocation(adapter, each.name, each, 'function breakpoint'),
    );
    return replace(adapter, 'functions', wishes);
  },

  setInstructionBreakpoints(
    { breakpoints }: DebugProtocol.SetInstructionBreakpointsArguments,
    adapter,
  ) {
    const wishes = breakpoints.map((each) => {
      const location = `*${offsetAddress(each.instructionReference, each.offset)}`;
      return atLocation(adapter, location, each, 'instruction breakpoint');
    });
    return replace(adapter, 'instructions', wishes);
  },

  setExceptionBreakpoints(
    { filters = [], filterOptions = [] }: DebugProtocol.SetExceptionBreakpointsArguments,
    adapter,
  ) {
    const all: DebugProtocol.ExceptionFilterOptions[] = filters.map((filterId) => ({ filterId }));
    const wishes = [...all, ...filterOptions].map(({ filterId, condition }): Wish => {
      const params = {
        event: filterId as Params<'catch'>['event'],
        filter: condition || undefined,
      };
      const set = () => adapter.call('catch', params);
      return { key: JSON.stringify(params), reason: 'exception', set };
    });
    return replace(adapter, 'exceptions', wishes);
  },

  async dataBreakpointInfo(
    { variablesReference, name, frameId }: DebugProtocol.DataBreakpointInfoArguments,
    adapter,
  ) {
    const parent = variablesReference ? adapter.containers.get(variablesReference) : undefined;
    const scope = parent?.scope ?? adapter.scopeOf(frameId);
    try {
      const { expression = name, address } =
        parent?.rows?.get(name)?.value ??
        (await adapter.call('evaluate', { ...scope, expression: name, pure: true }));
      if (!address) return { dataId: null, description: `${name} is not in memory.` };
      // A local's watchpoint ends with its frame. A member's memory is watched wherever it is named.
      const watched: Watched = { ...scope, expression, byAddress: parent?.kind === 'value' };
      const accessTypes = Object.keys(ACCESS);
      return { dataId: JSON.stringify(watched), description: expression, accessTypes };
    } catch (error) {
      return { dataId: null, description: DriverError.from(error).message };
    }
  },

  setDataBreakpoints({ breakpoints }: DebugProtocol.SetDataBreakpointsArguments, adapter) {
    const wishes = breakpoints.map((each): Wish => ({
      key: JSON.stringify(each),
      reason: 'data breakpoint',
      set: () => watch(adapter, each),
    }));
    return replace(adapter, 'data', wishes);
  },
};

async function replace(adapter: Adapter, group: string, wishes: Wish[]) {
  return { breakpoints: await adapter.breakpoints.replace(group, wishes) };
}

function atLocation(adapter: Adapter, location: string, options: Options, reason: string): Wish {
  const condition = options.condition?.trim() || undefined;
  const logMessage = options.logMessage || undefined;
  return {
    key: JSON.stringify([location, condition, options.hitCondition, logMessage]),
    reason,
    set: async () =>
      adapter.call('break', { location, condition, logMessage, ignoreCount: hitsToPass(options) }),
  };
}

async function watch(adapter: Adapter, wish: DebugProtocol.DataBreakpoint) {
  const { dataId, accessType = 'write', condition } = wish;
  const ignoreCount = hitsToPass(wish);
  const { expression, byAddress, thread, frame } = dataId.startsWith('{')
    ? (JSON.parse(dataId) as Watched)
    : ({ expression: dataId } as Watched);
  if (frame !== undefined) await adapter.select({ thread, frame });
  const access = ACCESS[accessType];
  const set = await adapter.call('watch', {
    expression,
    access,
    byAddress,
    condition: condition || undefined,
  });
  return ignoreCount ? adapter.call('editBreakpoint', { number: set.number, ignoreCount }) : set;
}

function hitsToPass({ hitCondition }: Options): number | undefined {
  if (!hitCondition?.trim()) return undefined;
  const [, sign, count] = /^\s*(>=|>)?\s*(\d+)\s*$/.exec(hitCondition) ?? [];
  if (count) return Math.max(Number(count) - (sign === '>' ? 0 : 1), 0);
  throw new DriverError(
    'invalid_params',
    `gdb cannot count hits by "${hitCondition}". Write 5 or >=5 to stop from the fifth hit on, or >5.`,
  );
}
