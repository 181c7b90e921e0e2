import { resolve } from 'node:path';
import { DriverError, type Divergence } from '../../../protocol';
import type { CallContext, Services } from '../context';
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
  const investigation = new Investigation(programs, params, context, budget);
  const checkpoints = params.checkpoint
    ? await translateLocation(core, sessions, params.checkpoint, investigation.sources)
    : undefined;
  const result = await investigation.run(
    each((side) => new GdbSide(core, sessions[side], investigation.halted, checkpoints?.[side])),
  );
  const inputs = each((side) => core.session(sessions[side]).inputs);
  return { ...result, inputs, sessions: result.stacks && !params.close ? sessions : undefined };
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
