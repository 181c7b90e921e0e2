import { resolve } from 'node:path';
import { DriverError, type Divergence, type ValidParams } from '../../../protocol';
import type { CallContext, Core } from '../core';
import { Leniency } from './leniency';
import { resolvePair, saveLink } from './link';
import { each, SIDES, together, type Pair } from './pair';
import { Search, type Finding } from './search';
import { Side } from './side';
import { Sources } from './sources';
import { Tandem } from './tandem';
import { translateLocation } from './locations';
import { verdictOn, type Verdict } from './verdict';
import { describeEnd } from './wording';

const DEFAULT_BUDGET_S = 300;
/** A move that takes both sides this share of the budget may never end, so it is made finer. */
const STUCK_SHARE = 1 / 5;

type DiffParams = ValidParams<'diff'>;

export async function diff(params: DiffParams, context: CallContext): Promise<Divergence> {
  const { core, progress } = context;
  const started = performance.now();
  progress({ message: 'Starting. Each program will be run several times, side effects and all.' });
  const opened: string[] = [];
  let result: Divergence | undefined;
  try {
    const sessions = params.sessions ? adopt(core, params) : await open(params, context, opened);
    result = await investigate(sessions, params, context, started);
    if (result.sessions) saveLink(core, result.sessions);
    return result;
  } finally {
    if (!result?.sessions)
      await Promise.all(opened.map((session) => core.call('stop', { session })));
  }
}

function adopt(core: Core, params: DiffParams): Pair<string> {
  const launch = Object.keys(params).find((name) =>
    /args|env|stdin|cwd|gdb|init|close/i.test(name),
  );
  if (launch && params[launch as keyof DiffParams] !== undefined) {
    throw new DriverError(
      'invalid_params',
      `\`${launch}\` does not apply to sessions that already exist.`,
      'Give two programs instead, or use `configure` and `stop` on each session.',
    );
  }
  return resolvePair(core, params);
}

function open(
  params: DiffParams,
  { core, signal }: CallContext,
  opened: string[],
): Promise<Pair<string>> {
  const { cwd, gdb, init, noInit } = params;
  return together(async (side) => {
    const { id } = await core.call(
      'spawn',
      {
        program: params[side],
        args: [...(params.args ?? []), ...(params[`${side}Args`] ?? [])],
        env: { ...params.env, ...params[`${side}Env`] },
        // A terminal's input could not be given again to each run.
        stdin: resolve(core.cwd, params[`${side}Stdin`] ?? params.stdin ?? '/dev/null'),
        ...{ cwd, gdb, init, noInit },
        detached: true,
      },
      { signal },
    );
    opened.push(id);
    return id;
  });
}

async function investigate(
  sessions: Pair<string>,
  params: DiffParams,
  context: CallContext,
  started: number,
): Promise<Divergence> {
  const { core } = context;
  const programs = await together(
    async (side) => (await core.call('info', { session: sessions[side] })).program ?? params[side],
  );
  const budgetMs = (params.timeout ?? DEFAULT_BUDGET_S) * 1000;
  const leniency = new Leniency(params);
  leniency.addOwnPaths(programs);
  const sources = new Sources((files) => leniency.addOwnPaths(files));
  const { checkpoint, exhaustive, limit } = params;
  const checkpoints = checkpoint
    ? await translateLocation(core, sessions, checkpoint, sources)
    : undefined;

  const halt = new AbortController();
  const stop = () => halt.abort();
  const timer = setTimeout(stop, Math.min(started + budgetMs - performance.now(), 2 ** 31 - 1));
  context.signal.addEventListener('abort', stop);
  const sides = each((side) => new Side(core, sessions[side], halt.signal, checkpoints?.[side]));
  const patience = { aloneMs: params.hangAfter * 1000, bothMs: budgetMs * STUCK_SHARE };
  const tandem = new Tandem(sides, sources, leniency, patience);
  const searchWith = (scrub: boolean) =>
    new Search(tandem, leniency, { exhaustive, limit, scrub }, context.progress);

  let search = searchWith(!params.rawHeap);
  let finding: Finding | undefined;
  let verdict: Verdict | undefined;
  let isPlaced = false;
  try {
    context.signal.throwIfAborted();
    finding = await search.run();
    // The patterns in the heap may be what made a flaw in both programs fatal.
    if (finding.outcome === 'agreed' && finding.stride.ends.left?.signal && !params.rawHeap) {
      finding = await (search = searchWith(false)).run();
    }
    verdict = verdictOn(finding, search, tandem);
    clearTimeout(timer);
    if (verdict.marks) context.progress({ message: 'Found it. Running both to that line.' });
    isPlaced =
      !!verdict.marks && (await tandem.rewind(verdict.marks, { ...search.options, stay: true }));
  } catch (error) {
    if (!halt.signal.aborted || context.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    context.signal.removeEventListener('abort', stop);
    if (!isPlaced && params.sessions)
      await together((side) => abandon(core, sessions[side], tandem.runs > 0));
  }

  const { marks, ...said } = verdict ?? verdictOn(undefined, search, tandem);
  const stacks = marks && isPlaced ? tandem.stacks : undefined;
  const frames = each((side) => {
    const [blamed, top] = [said[side], stacks?.[side][0]];
    return blamed && top && finding?.outcome === 'diverged'
      ? { ...top, line: blamed.line }
      : blamed;
  });
  return {
    diverged: said.outcome === 'diverged',
    ...said,
    ...frames,
    source: frames.left && frames.right && each((side) => sources.line(frames[side]!)),
    stacks,
    unstable: search.unstable,
    notes: notesOn(said, search, tandem, params),
    programs,
    sessions: isPlaced && !params.close ? sessions : undefined,
    runs: tandem.runs,
    comparisons: tandem.comparisons,
    seconds: Math.round(performance.now() - started) / 1000,
  };
}

/** A run of the search writes to a terminal that nobody sees, so it is not left to the person. */
async function abandon(core: Core, session: string, wasRun: boolean): Promise<void> {
  try {
    if (wasRun && (await core.call('interrupt', { session })).target === 'paused')
      await core.call('kill', { session });
  } catch {
    // The error that ended the search says more.
  }
}

function notesOn(verdict: Verdict, search: Search, tandem: Tandem, params: DiffParams): string[] {
  const notes: string[] = [];
  const diverged = verdict.outcome === 'diverged';
  for (const side of SIDES) {
    const end = search.symptom?.ends[side];
    if (end && diverged && verdict.kind !== 'exit' && end.exitCode === undefined) {
      notes.push(`Left to go on, the ${side} run ${describeEnd(end)}.`);
    }
  }
  if (diverged && tandem.checkpointHits)
    notes.push(`The checkpoint had been reached ${tandem.checkpointHits} times.`);
  if (!diverged && search.symptom?.differences.length) {
    const paths = search.symptom.differences.slice(0, 5).map((found) => found.path);
    notes.push(`At a later point these differed: ${paths.join(', ')}.`);
  }
  if (verdict.outcome === 'agreed' && !params.exhaustive) {
    notes.push(
      'Differences that do not outlast their call or loop are found only by an exhaustive search.',
    );
  }
  if (verdict.outcome === 'timeout')
    notes.push('Give it more time, or narrow it with a checkpoint.');
  if (search.sawThreads)
    notes.push('Only one thread was followed. A checkpoint in another thread follows that one.');
  if (SIDES.some((side) => tandem.sides[side].mirror.truncated)) {
    notes.push(
      `More was reachable than the limit of ${params.limit} objects, so a difference far from the variables may have come earlier.`,
    );
  }
  return notes;
}
