import { resolve } from 'node:path';
import { DriverError, type Divergence } from '../../../protocol';
import type { CallContext, Services } from '../context';
import { unconfirmed, withCause, type Debuggers } from './cause';
import { explain } from './experiments';
import { GdbSide } from './gdbSide';
import { Investigation, type Budget, type DiffParams, type Focus } from './investigation';
import { resolvePair, saveLink } from './link';
import { translateLocation } from './locations';
import { withCounters } from './loops';
import { each, SIDES, together, type Pair } from './pair';
import { Sources } from './sources';
import { SourceTexts } from './sourceTexts';

const DEFAULT_BUDGET_S = 300;
/** Once the cause is known, the search only adds its values. */
const SEARCH_FOR_VALUES_MS = 20_000;
const ONLY_FOR_PROGRAMS = [
  ...(['args', 'env', 'stdin', 'cwd', 'gdb', 'init', 'noInit', 'close'] as const),
  ...SIDES.flatMap((side) => [`${side}Args`, `${side}Env`, `${side}Stdin`, `${side}Cwd`] as const),
];

interface Run {
  sessions: Pair<string>;
  programs: Pair<string>;
  params: DiffParams;
  context: CallContext;
  budget: Budget;
  texts: SourceTexts;
}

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
  const run = { sessions, programs, params, context, budget, texts: new SourceTexts() };
  // The search refuses a program that its session has not launched, so nothing may run it before.
  const mayRun = await together(async (side) => {
    const { methods } = await core.call('methods', { session: sessions[side] });
    const { connection = 'launched' } = statuses[side];
    // A session may be from an earlier release.
    return connection === 'launched' && methods.some(({ name }) => name === 'explain');
  });
  const result =
    params.first || !(mayRun.left && mayRun.right)
      ? await firstDifference(run)
      : await symptomFirst(run);
  if (result.outcome === 'agreed' && result.symptom === undefined)
    result.notes.push('Files that the programs write are not compared.');
  const inputs = each((side) => core.session(sessions[side]).inputs);
  const seconds = Math.round(performance.now() - budget.from) / 1000;
  return {
    ...result,
    seconds,
    inputs,
    sessions: result.stacks && !params.close ? sessions : undefined,
  };
}

async function firstDifference(run: Run, focus?: Focus): Promise<Divergence> {
  const { sessions, programs, params, context } = run;
  const { core } = context;
  const budget = focus ? { from: performance.now(), ms: SEARCH_FOR_VALUES_MS } : run.budget;
  const investigation = new Investigation(programs, params, context, budget, focus, run.texts);
  const checkpoints = params.checkpoint
    ? await translateLocation(core, sessions, params.checkpoint, investigation.sources)
    : undefined;
  const origins = focus?.scope?.origins;
  return investigation.run(
    each((side) => {
      const from = origins && { origin: origins[side], name: programs.left };
      const route = { checkpoint: checkpoints?.[side], ...from };
      return new GdbSide(core, sessions[side], investigation.halted, route);
    }),
  );
}

async function symptomFirst(run: Run): Promise<Divergence> {
  const { sessions, programs, params, context, budget } = run;
  const { hangAfter, ignore, tolerance, checkpoint, exhaustive } = params;
  // These say what counts as a difference, which only the search for the first can honour.
  if (ignore.length > 0 || tolerance || checkpoint || exhaustive) return firstDifference(run);
  const limits = { hangAfter, seconds: budget.ms / 2000 };
  const explanation = await explain(sessions, programs, limits, run.texts, context);
  if (explanation.suspects.length === 0)
    return unconfirmed(await firstDifference(run), explanation);
  const found = await withCause(explanation, debuggersOf(run), context);
  return { ...found, runs: found.runs + Math.ceil(explanation.runs / 2) };
}

function debuggersOf(run: Run): Debuggers {
  const { sessions, programs, params, context } = run;
  const lists = { differences: [], unstable: [], notes: [], runs: 0, comparisons: 0, seconds: 0 };
  return {
    sessions,
    texts: run.texts,
    blank: { diverged: false, outcome: 'agreed', summary: '', programs, ...lists },
    search: (focus) => firstDifference(run, focus),
    async pauseAt(origins) {
      const stacks = await together(async (name) => {
        const route = { origin: origins[name], name: programs.left };
        const side = new GdbSide(context.core, sessions[name], context.signal, route);
        const { end, stack } = await side.walkTo({ stay: true, scrub: !params.rawHeap });
        return end ? [] : withCounters(side, stack, new Sources(undefined, run.texts));
      });
      return SIDES.every((side) => stacks[side].length > 0) ? stacks : undefined;
    },
  };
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
      { ...launch, cwd: params[`${side}Cwd`] ?? cwd, gdb, init, noInit, detached: true },
      { signal },
    );
    opened.push(id);
    return id;
  });
}
