import type { Comparison, Difference, Frame, Result, Stop, ValidParams } from '../../../protocol';
import { DriverError, remedy } from '../../../protocol';
import type { CallContext } from '../context';
import { compareOutput } from './endOutput';
import { IgnoreRules } from './ignoreRules';
import { MemoryImage } from './memoryImage';
import { each, SIDES, together, whole, type Pair } from './pair';
import { Sources } from './sources';
import { toDifference, variableDifferences } from './variables';
import { describeEnd, describePlace } from '../../../presentation/comparison';

const MAX_DIFFERENCES = 200;
const ROW_BYTES = 16;

type CompareParams = ValidParams<'compare'>;

export async function compare(
  sessions: Pair<string>,
  params: CompareParams,
  context: CallContext,
): Promise<Comparison> {
  const { core, signal } = context;
  const stops = await together((side) =>
    core.call('state', { session: sessions[side] }, { signal }),
  );
  if (SIDES.some((side) => stops[side].target !== 'paused'))
    return compareEnds(sessions, stops, context);

  const { watches, limit } = params;
  const captures = await together((side) =>
    core.call('capture', { session: sessions[side], watches, limit }, { signal }),
  );
  const rules = new IgnoreRules(params);
  rules.addOwnPaths(each((side) => core.session(sessions[side]).debuggerRecord?.program ?? ''));
  const sources = new Sources((files) => rules.addOwnPaths(files));
  const stack = stackDifferences(
    each((side) => captures[side].frames),
    sources,
  );
  const images = each((side) => new MemoryImage().apply(captures[side]));
  const variables = variableDifferences(images, { rules, max: MAX_DIFFERENCES });
  const differences = [
    ...stack,
    ...returnDifferences(stops, images, rules),
    ...variables.map(toDifference),
    ...watchErrors(
      watches,
      each((side) => captures[side].errors),
    ),
    ...(params.registers ? await registerDifferences(sessions, context) : []),
    ...(params.memory
      ? await memoryDifferences(sessions, params.memory, params.length, context)
      : []),
  ];
  const isCut = variables.length >= MAX_DIFFERENCES || SIDES.some((side) => images[side].truncated);
  return {
    same: differences.length === 0,
    together: stack.length === 0,
    ...each((side) => captures[side].frames[0]),
    differences,
    truncated: isCut || undefined,
    sessions,
  };
}

async function compareEnds(
  sessions: Pair<string>,
  stops: Pair<Stop>,
  context: CallContext,
): Promise<Comparison> {
  const states = each((side) => {
    const { target, frame, exitCode, signal } = stops[side];
    if (target === 'exited') return describeEnd({ exitCode, signal });
    return {
      paused: `is at ${describePlace(frame)}`,
      running: 'is running',
      none: 'has not started',
    }[target];
  });
  const haveEnded = SIDES.every((side) => stops[side].target === 'exited');
  const endedAlike = haveEnded && states.left === states.right;
  const output = haveEnded ? await compareOutput(sessions, context) : undefined;
  const differences: Difference[] = [
    ...(endedAlike ? [] : [{ path: 'program', ...states, scope: 'exit' as const }]),
    ...(output?.differences ?? []),
  ];
  return {
    same: differences.length === 0,
    together: endedAlike,
    ...each((side) => stops[side].frame),
    differences,
    truncated: output?.truncated,
    sessions,
  };
}

/** Frames are paired from the outermost, so one extra call shows as one difference. */
export function stackDifferences(stacks: Pair<Frame[]>, sources: Sources): Difference[] {
  const depth = Math.max(stacks.left.length, stacks.right.length);
  return Array.from({ length: depth }, (_, level) => level).flatMap((level) => {
    const { left, right } = each((side) => stacks[side][level - depth + stacks[side].length]);
    if (left && right && sources.relate({ left, right }) !== 'apart') return [];
    const shown = (frame?: Frame) => (frame ? describePlace(frame) : 'none');
    return { path: `#${level}`, left: shown(left), right: shown(right), scope: 'stack' };
  });
}

function returnDifferences(
  stops: Pair<Stop>,
  images: Pair<MemoryImage>,
  rules: IgnoreRules,
): Difference[] {
  const values = whole(each((side) => stops[side].returnValue?.value));
  if (!values || rules.sameText(values, images) || rules.ignores('', '$return')) return [];
  return [{ path: '$return', ...values, scope: 'result' }];
}

function watchErrors(watches: string[], errors: Pair<Record<string, string>>): Difference[] {
  return watches.flatMap((path) => {
    const failures = each((side) =>
      Object.hasOwn(errors[side], path) ? errors[side][path] : undefined,
    );
    if (!failures.left && !failures.right) return [];
    return {
      path,
      ...each((side) => (failures[side] ? `<${failures[side]}>` : 'has a value')),
      scope: 'watch',
    };
  });
}

async function registerDifferences(
  sessions: Pair<string>,
  { core, signal }: CallContext,
): Promise<Difference[]> {
  const { left, right } = await together((side) =>
    core.call('registers', { session: sessions[side] }, { signal }),
  );
  const others = new Map(right.registers.map(({ name, value }) => [name, value]));
  return left.registers.flatMap(({ name, value }) => {
    const counterpart = others.get(name) ?? value;
    return counterpart === value
      ? []
      : { path: `$${name}`, left: value, right: counterpart, scope: 'register' };
  });
}

async function memoryDifferences(
  sessions: Pair<string>,
  address: string,
  length: number,
  { core, signal }: CallContext,
): Promise<Difference[]> {
  const bytes = await together(async (side) =>
    hexBytes(
      await core.call('readMemory', { session: sessions[side], address, length }, { signal }),
    ),
  );
  const differences: Difference[] = [];
  for (let offset = 0; offset < length; offset += ROW_BYTES) {
    const rows = each((side) => bytes[side].slice(offset, offset + ROW_BYTES).join(' '));
    if (rows.left !== rows.right)
      differences.push({ path: `${address} + ${offset} bytes`, ...rows, scope: 'memory' });
  }
  return differences;
}

function hexBytes({ chunks }: Result<'readMemory'>): string[] {
  return chunks.flatMap((chunk) => (chunk.hex ?? '??'.repeat(chunk.length)).match(/../g) ?? []);
}

export async function assertStarted(sessions: Pair<string>, { core }: CallContext): Promise<void> {
  await together(async (side) => {
    const { target } = await core.call('state', { session: sessions[side] });
    if (target === 'paused' || target === 'exited') return;
    throw new DriverError(
      target === 'running' ? 'running' : 'not_running',
      `The ${side} program ${target === 'running' ? 'is running' : 'has not been started'}.`,
      remedy(target === 'running' ? 'interrupt_both' : 'start_both'),
    );
  });
}
