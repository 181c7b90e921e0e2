import { resolve } from 'node:path';
import { DriverError, type Divergence } from '../../../protocol';
import type { CallContext, Services } from '../context';
import { unconfirmed, withCause } from './cause';
import { explain } from './experiments';
import { GdbSide } from './gdbSide';
import { Investigation, type Budget, type DiffParams } from './investigation';
import { resolvePair, saveLink } from './link';
import { translateLocation } from './locations';
import { each, SIDES, together, type Pair } from './pair';

const DEFAULT_BUDGET_S = 300;
const ONLY_FOR_PROGRAMS = [
  ...(['args', 'env', 'stdin', 'cwd', 'gdb', 'init', 'noInit', 'close'] as const),
  ...SIDES.flatMap((side) => [`${side}Args`, `${side}Env`, `${side}Stdin`] as const),
];

/** Finds where two runs part. Sessions that it opens stay only if there is something to see. */
export async function diff(params: DiffParams, context: CallContext): Promise<Divergence> {
  const { core, progress } = context;
  const budget = { from: performance.now(), ms: (params.timeout ?? DEFAULT_BUDGET_S) * 1000 };
  progress({ message: 'Starting. Each program will be run several times, side effects and all.' });
  const opened: string[] = [];
  let result: Divergence | undefined;
  try {
    const sessions = params.sessions ? adopt(core, params) : await open(params, context, opened);
    result = await investigate(sessions, params, context, budget);
    if (result.sessions) saveLink(core, result.sessions);
    return result;
  } finally {
    if (!result?.sessions)
      await Promise.all(opened.map((session) => core.call('stop', { session })));
  }
}

async function investigate(
  sessions: Pair<string>,
  params: DiffParams,
  context: CallContext,
  budget: Budget,
): Promise<Divergence> {
  const { core } = context;
  const statuses = await together((side) => core.call('info', { session: sessions[side] }));
  const programs = each((side) => statuses[side].program ?? params[side]);
  const search = (changes: Partial<DiffParams>, seconds = Infinity) => {
    const ms = Math.min(budget.ms, performance.now() - budget.from + seconds * 1000);
    return firstDifference(sessions, programs, { ...params, ...changes }, context, {
      ...budget,
      ms,
    });
  };
  // The search refuses a program that its session has not launched, so nothing may run it before.
  const mayRun = await together(async (side) => {
    const { methods } = await core.call('methods', { session: sessions[side] });
    const { connection = 'launched' } = statuses[side];
    // A session may be from an earlier release.
    return connection === 'launched' && methods.some(({ name }) => name === 'explain');
  });
  const result =
    params.first || !(mayRun.left && mayRun.right)
      ? await search({})
      : await symptomFirst(sessions, programs, params, search, context, budget);
  const inputs = each((side) => core.session(sessions[side]).inputs);
  const seconds = Math.round(performance.now() - budget.from) / 1000;
  return {
    ...result,
    seconds,
    inputs,
    sessions: result.stacks && !params.close ? sessions : undefined,
  };
}

async function firstDifference(
  sessions: Pair<string>,
  programs: Pair<string>,
  params: DiffParams,
  context: CallContext,
  budget: Budget,
): Promise<Divergence> {
  const { core } = context;
  const investigation = new Investigation(programs, params, context, budget);
  const checkpoints = params.checkpoint
    ? await translateLocation(core, sessions, params.checkpoint, investigation.sources)
    : undefined;
  return investigation.run(
    each((side) => new GdbSide(core, sessions[side], investigation.halted, checkpoints?.[side])),
  );
}

async function symptomFirst(
  sessions: Pair<string>,
  programs: Pair<string>,
  params: DiffParams,
  search: (changes: Partial<DiffParams>, seconds?: number) => Promise<Divergence>,
  context: CallContext,
  budget: Budget,
): Promise<Divergence> {
  const { hangAfter, ignore, tolerance, checkpoint, exhaustive } = params;
  // These say what counts as a difference, which only the search for the first can honour.
  if (ignore.length > 0 || tolerance || checkpoint || exhaustive) return search({});
  const limits = { hangAfter, seconds: budget.ms / 2000 };
  const explanation = await explain(sessions, programs, limits, context);
  if (explanation.suspects.length > 0) {
    const seconds = (performance.now() - budget.from) / 1000;
    const blank = { diverged: false, outcome: 'agreed' as const, summary: '', programs, seconds };
    const lists = { differences: [], unstable: [], notes: [], runs: 0, comparisons: 0 };
    const forValues = (ignore: string[], limit?: number) => search({ ignore }, limit);
    const found = await withCause(
      explanation,
      forValues,
      sessions,
      { ...blank, ...lists },
      context,
    );
    return { ...found, runs: found.runs + Math.ceil(explanation.runs / 2) };
  }
  if (explanation.symptom && programs.left === programs.right) {
    // The inputs differ from the start. What matters is the branch that treats them differently.
    const branch = await search({ exhaustive: true, ignore: ['*'] }, limits.seconds / 2);
    const obstacle = 'with one build there is no change to try';
    if (branch.kind === 'control') return unconfirmed(branch, { ...explanation, obstacle });
  }
  return unconfirmed(await search({}), explanation);
}

function adopt(core: Services, params: DiffParams): Pair<string> {
  const misplaced = ONLY_FOR_PROGRAMS.find((name) => params[name] !== undefined);
  if (!misplaced) return resolvePair(core, params);
  throw new DriverError(
    'invalid_params',
    `\`${misplaced}\` does not apply to sessions that already exist.`,
    'Give two programs instead, or use `configure` and `stop` on each session.',
  );
}

function open(
  params: DiffParams,
  { core, signal }: CallContext,
  opened: string[],
): Promise<Pair<string>> {
  const { cwd, gdb, init, noInit } = params;
  return together(async (side) => {
    const launch = {
      program: params[side],
      args: [...(params.args ?? []), ...(params[`${side}Args`] ?? [])],
      env: { ...params.env, ...params[`${side}Env`] },
      // A terminal's input could not be given again to each run.
      stdin: resolve(core.cwd, params[`${side}Stdin`] ?? params.stdin ?? '/dev/null'),
    };
    const { id } = await core.call(
      'spawn',
      { ...launch, cwd, gdb, init, noInit, detached: true },
      { signal },
    );
    opened.push(id);
    return id;
  });
}
