import { basename } from 'node:path';
import type { CapturedVariable, Difference } from '../../../protocol';
import { GraphWalk, type Found } from './graphWalk';
import type { Leftovers } from './leftovers';
import type { Leniency } from './leniency';
import type { Block, Mirror } from './mirror';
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

export interface Scrutiny {
  leniency: Leniency;
  max: number;
  leftovers?: Leftovers;
  /** The stop was reached by a leap, so a new variable with an initialiser has been set. */
  leapt?: boolean;
  /** The stop was reached by a return, so a variable on this line may have been filled in. */
  returned?: boolean;
}

/** What differs in the newest frame and the globals, and then in the callers' frames. */
export function variableDifferences(mirrors: Pair<Mirror>, scrutiny: Scrutiny): Found[] {
  const { leniency, max, leftovers } = scrutiny;
  const walk = new GraphWalk(mirrors, leniency, max, leftovers);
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

  leftovers?.nextStop();
  const frames = mirrors.left.scopes.map((scope, level) => {
    const matches = match(mirrors, (mirror) => mirror.scopes[level]?.variables);
    for (const each of matches) noteLeftovers(`${scope.id}`, level, each, scrutiny);
    return { owner: withoutParameters(scope.function), matches };
  });
  const [newest, ...callers] = frames;
  for (const each of match(mirrors, (mirror) => mirror.result && [mirror.result])) {
    add(newest?.owner ?? '', '', each);
  }
  for (const each of newest?.matches ?? []) add(newest!.owner, '', each);
  const qualifierOf = qualifiers(mirrors.left);
  for (const each of match(mirrors, (mirror) => mirror.globals))
    add('', qualifierOf(each.variables.left), each);
  walk.run();
  for (const { owner, matches } of callers) {
    for (const each of matches) add(owner, `${owner}::`, each);
  }
  walk.run();
  return walk.found;
}

/** A global's bare name may mean a local, or another file's static. */
function qualifiers({ globals, scopes }: Mirror): (global: CapturedVariable) => string {
  const uses = new Map<string, number>();
  for (const { name } of globals) uses.set(name, (uses.get(name) ?? 0) + 1);
  const locals = new Set(scopes[0]?.variables.map(({ name }) => name));
  return ({ name, file }) =>
    file && uses.get(name)! > 1 ? `'${basename(file)}'::` : locals.has(name) ? '::' : '';
}

function noteLeftovers(call: string, level: number, found: Match, scrutiny: Scrutiny): void {
  const roles = SIDES.map((side) => found.variables[side].role);
  const key = `${call} ${found.blocks.left.id}`;
  if (!roles.some((role) => ['unborn', 'declared', 'initialised'].includes(role))) return;
  const isSet = roles.every((role) => role === 'initialised');
  if (scrutiny.leapt && isSet && !scrutiny.leftovers?.knows(key)) return;
  // A callee may be filling in its caller's unborn variable, so that is not garbage afresh.
  const isUnset = level === 0 && !scrutiny.returned && roles.includes('unborn');
  scrutiny.leftovers?.note(key, found.blocks, isUnset);
}

/** Pairs variables by name. Several files may each have a static of one name. */
function match(
  mirrors: Pair<Mirror>,
  pick: (mirror: Mirror) => CapturedVariable[] | undefined,
): Match[] {
  const others = new Map<string, CapturedVariable[]>();
  for (const variable of pick(mirrors.right) ?? []) {
    others.set(variable.name, [...(others.get(variable.name) ?? []), variable]);
  }
  return (pick(mirrors.left) ?? []).flatMap((variable) => {
    const counterpart = others.get(variable.name)?.shift();
    if (!counterpart) return [];
    const variables = { left: variable, right: counterpart };
    const { left, right } = each((side) => mirrors[side].blocks.get(variables[side].block));
    return left && right ? [{ variables, blocks: { left, right } }] : [];
  });
}

export function toDifference({ path, left, right, type, scope }: Found): Difference {
  return { path, left, right, type, scope };
}
