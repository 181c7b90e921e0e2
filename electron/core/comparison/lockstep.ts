import { DriverError, type Frame, type Result, type ValidParams } from '../../../protocol';
import type { CallContext } from '../context';
import { compare, stackDifferences } from './compare';
import { resolvePair } from './link';
import { translateLocation } from './locations';
import { each, SIDES, together, type Pair, type SideName } from './pair';
import { Sources } from './sources';

const MAX_REJOIN_STEPS = 2000;
const MAX_FRAMES = 1000;

type LockstepParams = ValidParams<'lockstep'>;

export async function lockstep(
  params: LockstepParams,
  context: CallContext,
): Promise<Result<'lockstep'>> {
  const { core, signal } = context;
  const { action, timeout } = params;
  const sessions = resolvePair(core, params);
  if (action === 'rejoin') await rejoin(sessions, timeout, context);
  else if (action === 'break' || action === 'clear')
    await changeBreakpoints(sessions, params, context);
  else
    await together((side) => core.call(action, { session: sessions[side], timeout }, { signal }));
  const stops = await together((side) =>
    core.call('state', { session: sessions[side] }, { signal }),
  );
  return { ...(await compare(sessions, params, context)), stops };
}

async function changeBreakpoints(
  sessions: Pair<string>,
  { action, location, condition }: LockstepParams,
  { core, signal }: CallContext,
): Promise<void> {
  if (!location) {
    throw new DriverError(
      'invalid_params',
      `\`${action}\` needs a location.`,
      'Give a function or FILE:LINE.',
    );
  }
  const locations = await translateLocation(core, sessions, location, new Sources());
  await together(async (side) => {
    const [session, location] = [sessions[side], locations[side]];
    if (action === 'break')
      return void (await core.call('break', { session, location, condition }, { signal }));
    const { breakpoints } = await core.call('breakpoints', { session }, { signal });
    const isThere = ({ file, line }: { file?: string; line?: number }) =>
      `/${file}:${line}`.endsWith(`/${location.replaceAll("'", '')}`);
    for (const { number, ...each } of breakpoints) {
      if (each.location !== location && !each.locations.some(isThere)) continue;
      await core.call('deleteBreakpoint', { session, number }, { signal });
    }
  });
}

/** Leaves the calls that only one side has made, then advances whichever is earlier in the code. */
async function rejoin(
  sessions: Pair<string>,
  timeout: number | undefined,
  context: CallContext,
): Promise<void> {
  const { core, signal } = context;
  const sources = new Sources();
  for (let step = 0; step < MAX_REJOIN_STEPS; step++) {
    const stacks = await together(
      async (side) =>
        (await core.call('backtrace', { session: sessions[side], count: MAX_FRAMES }, { signal }))
          .frames,
    );
    if (stackDifferences(stacks, sources).length === 0) return;
    const shared = sharedCalls(stacks, sources);
    const deeper = SIDES.find((side) => stacks[side].length > shared);
    const session = sessions[deeper ?? (await whoIsBehind(sessions, stacks, sources, context))];
    if (step < SIDES.length) await core.call('select', { session, frame: 0 }, { signal });
    const stop = await core.call(deeper ? 'finish' : 'until', { session, timeout }, { signal });
    if (stop.target !== 'paused' || stop.reason === 'signal') return;
  }
  throw new DriverError(
    'limit',
    `The paths have not met after ${MAX_REJOIN_STEPS} steps.`,
    'Set a breakpoint in both where you expect them to meet, and continue.',
  );
}

/** How many calls, from the outermost, are the same call on both sides. */
function sharedCalls(stacks: Pair<Frame[]>, sources: Sources): number {
  for (let count = 1; ; count++) {
    const { left, right } = each((side) => stacks[side].at(-count));
    if (!left || left.function !== right?.function) return Math.max(count - 1, 1);
    if (sources.relate({ left, right }) === 'apart') return count;
  }
}

/** Code order, unlike line order, puts the end of a `for` loop's iteration after its body. */
async function whoIsBehind(
  sessions: Pair<string>,
  stacks: Pair<Frame[]>,
  sources: Sources,
  { core, signal }: CallContext,
): Promise<SideName> {
  const flows = await together((side) =>
    core.call('flow', { session: sessions[side] }, { signal }),
  );
  const place = stacks.right[0]!;
  const line = sources.partner('right', place);
  const indicesOf = (lines: number[], wanted?: number) =>
    lines.flatMap((each, index) => (each === wanted ? index : []));
  const occurrence = indicesOf(flows.right.lines, place.line).indexOf(flows.right.index);
  const candidates = indicesOf(flows.left.lines, line);
  const index = candidates[occurrence] ?? candidates.at(-1);
  return index !== undefined && flows.left.index < index ? 'left' : 'right';
}
