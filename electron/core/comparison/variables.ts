import { basename } from 'node:path';
import type { CapturedVariable, Difference } from '../../../protocol';
import { GraphWalk, type Found } from './graphWalk';
import type { StaleMemory } from './staleMemory';
import type { IgnoreRules } from './ignoreRules';
import type { Block, MemoryImage } from './memoryImage';
import { each, SIDES, type Pair } from './pair';
import { withoutParameters } from '../../../presentation/comparison';

const SCOPES: Record<CapturedVariable['role'], Difference['scope']> = {
  argument: 'argument',
  unborn: 'local',
  declared: 'local',
  initialised: 'local',
  bound: 'local',
  static: 'local',
  global: 'global',
  watch: 'watch',
  result: 'result',
};

interface Match {
  variables: Pair<CapturedVariable>;
  blocks: Pair<Block>;
}

export interface DifferenceOptions {
  rules: IgnoreRules;
  max: number;
  stale?: StaleMemory;
  /** The stop was reached by a leap, so a new variable with an initialiser has been set. */
  leapt?: boolean;
  /** The stop was reached by a return, so a variable on this line may have been filled in. */
  returned?: boolean;
}

/** What differs in the newest frame and the globals, and then in the callers' frames. */
export function variableDifferences(
  images: Pair<MemoryImage>,
  options: DifferenceOptions,
): Found[] {
  const { rules, max, stale } = options;
  const walk = new GraphWalk(images, rules, max, stale);
  const add = (owner: string, prefix: string, { variables, blocks }: Match) => {
    const { name, role } = variables.left;
    if (SIDES.some((side) => variables[side].role === 'unborn')) return;
    const origin = `${owner}::${name}`;
    walk.add(
      {
        path: prefix + name,
        scope: SCOPES[role],
        variable: name,
        loose: role === 'watch' && !/^[\w.:]+$/.test(name),
        pointer: name === '*this' ? 'this' : undefined,
        declared: variables.left.file ? variables : undefined,
        owner,
        origin,
      },
      blocks,
    );
  };

  stale?.nextStop();
  const frames = images.left.scopes.map((scope, level) => {
    const matches = match(images, (image) => image.scopes[level]?.variables);
    for (const each of matches) noteStale(`${scope.id}`, level, each, options);
    return { owner: withoutParameters(scope.function), matches };
  });
  const [newest, ...callers] = frames;
  for (const each of match(images, (image) => image.result && [image.result])) {
    add(newest?.owner ?? '', '', each);
  }
  for (const each of newest?.matches ?? []) add(newest!.owner, '', each);
  const qualifierOf = qualifiers(images.left);
  for (const each of match(images, (image) => image.globals))
    add('', qualifierOf(each.variables.left), each);
  walk.run();
  for (const { owner, matches } of callers) {
    for (const each of matches) add(owner, `${owner}::`, each);
  }
  walk.run();
  return walk.found;
}

/** A global's bare name may mean a local, or another file's static. */
function qualifiers({ globals, scopes }: MemoryImage): (global: CapturedVariable) => string {
  const uses = new Map<string, number>();
  for (const { name } of globals) uses.set(name, (uses.get(name) ?? 0) + 1);
  const locals = new Set(scopes[0]?.variables.map(({ name }) => name));
  return ({ name, file }) =>
    file && uses.get(name)! > 1 ? `'${basename(file)}'::` : locals.has(name) ? '::' : '';
}

function noteStale(call: string, level: number, found: Match, options: DifferenceOptions): void {
  const roles = SIDES.map((side) => found.variables[side].role);
  const key = `${call} ${found.blocks.left.id}`;
  if (!roles.some((role) => ['unborn', 'declared', 'initialised'].includes(role))) return;
  const isSet = roles.every((role) => role === 'initialised');
  if (options.leapt && isSet && !options.stale?.knows(key)) return;
  // A callee may be filling in its caller's unborn variable, so that is not garbage afresh.
  const isUnset = level === 0 && !options.returned && roles.includes('unborn');
  options.stale?.note(key, found.blocks, isUnset);
}

/** Pairs variables by name. Several files may each have a static of one name. */
function match(
  images: Pair<MemoryImage>,
  pick: (image: MemoryImage) => CapturedVariable[] | undefined,
): Match[] {
  const others = new Map<string, CapturedVariable[]>();
  for (const variable of pick(images.right) ?? []) {
    others.set(variable.name, [...(others.get(variable.name) ?? []), variable]);
  }
  return (pick(images.left) ?? []).flatMap((variable) => {
    const counterpart = others.get(variable.name)?.shift();
    if (!counterpart) return [];
    const variables = { left: variable, right: counterpart };
    const { left, right } = each((side) => images[side].blocks.get(variables[side].block));
    return left && right ? [{ variables, blocks: { left, right } }] : [];
  });
}

export function toDifference({ path, left, right, type, scope }: Found): Difference {
  return { path, left, right, type, scope };
}
