// A pause finds a busy thread anywhere in its loop, and most often in something that the loop calls.
import type { Frame, Stop } from '../../../../protocol';
import { isOwnCode } from '../../../../protocol/ownCode';
import { swallow } from '../../../platform/log';
import type { CallContext } from '../../context';

/** A function that takes longer to return is where the loop is. */
const RETURNS_WITHIN_S = 0.4;
const LOADS_WITHIN_S = 1;
const FRAMES = 40;
const MAX_STEPS = 100;

/** Selects a thread of the deadlock, or runs a busy one on to the first line of its loop. */
export async function settleAtHang(
  session: string,
  paused: Stop,
  { core, signal, progress }: CallContext,
): Promise<Stop> {
  const look = async () =>
    (await core.call('diagnose', { session, hung: true }, { signal })).finding;
  let finding = await look();
  if (finding?.busy && !finding.frame) {
    // A short timeout can run out while the program is still being loaded.
    const stop = await core.call('continue', { session, timeout: LOADS_WITHIN_S }, { signal });
    const later =
      stop.target === 'running' && (await core.call('interrupt', { session }, { signal }));
    if (!later || later.reason !== 'interrupt') return later || stop;
    paused = { ...later, reason: paused.reason };
    finding = await look();
  }
  const [stuck] = finding?.kind === 'deadlock' ? finding.related : [];
  if (stuck) {
    await core.call('select', { session, thread: stuck.thread }, { signal });
    return { ...paused, thread: stuck.thread };
  }
  const thread = finding?.busy;
  if (!thread || !finding?.frame) return paused;
  progress({ message: 'Looking for the loop' });
  const select = (frame: number) => core.call('select', { session, thread, frame }, { signal });
  const stack = async () =>
    (await core.call('backtrace', { session, thread, count: FRAMES }, { signal })).frames;
  let isOver = false;
  const gotThere = async (method: 'finish' | 'next', frame: number) => {
    if (isOver) return false;
    await select(frame);
    const stop = await core.call(method, { session, timeout: RETURNS_WITHIN_S }, { signal });
    const { reason } =
      stop.target === 'running' ? await core.call('interrupt', { session }, { signal }) : stop;
    // It was only slow, and has crashed or ended meanwhile.
    isOver = !['finish', 'step', 'interrupt'].includes(reason ?? '');
    return stop.reason === 'finish' || stop.reason === 'step';
  };

  async function search() {
    let looping: string | undefined;
    for (let returns = 0; returns < FRAMES; returns++) {
      const frames = await stack();
      const [call] = ownCall(frames);
      if (!call) return;
      looping = call.function;
      const isOutermost = !frames.slice(call.level + 1).some(isOwnCode);
      if (isOutermost || !(await gotThere('finish', call.level))) break;
    }
    // A move that runs out of time ends in a callee again.
    const level = async () => (await stack()).find((each) => each.function === looping)?.level ?? 0;
    const outer = await level();
    const callee = (await stack()).findLast((each) => !each.inlined && each.level < outer);
    const isBack = !callee || (await gotThere('finish', callee.level));
    const head = isBack ? await stepToHead() : undefined;
    if (!isOver) await select(head ?? (await level()));
  }

  async function stepToHead(): Promise<number | undefined> {
    // Once a place comes again, those since its last turn are the loop.
    const visits: Frame[][] = [];
    let head: ReturnType<typeof headOf>;
    while (visits.length < MAX_STEPS && (await gotThere('next', 0))) {
      const call = ownCall(await stack());
      const last = visits.findIndex((each) => each[0]?.pc === call[0]?.pc);
      if (last >= 0) head ??= headOf(visits.slice(last));
      const frame = head && call[head.depth];
      if (frame && frame.line === head?.line) return frame.level;
      visits.push(call);
    }
    return undefined;
  }
  await search().catch(swallow('loop search'));
  const stop = await core.call('wait', { session }, { signal });
  return isOver ? stop : { ...stop, reason: paused.reason };
}

/** The innermost real call that has code of the user's: its function, then those inlined in it. */
function ownCall(frames: Frame[]): Frame[] {
  const own = frames.findIndex(isOwnCode);
  const end = frames.findIndex((each) => each.level >= own && !each.inlined);
  return own < 0 ? [] : frames.slice(own, end + 1).reverse();
}

/** The loop is in the outermost function that is not at one line throughout. */
function headOf(turn: Frame[][]): { depth: number; line: number } | undefined {
  for (let depth = 0; ; depth++) {
    const lines = turn.map((call) => call[depth]?.line ?? Infinity);
    if (new Set(lines).size > 1 || turn.some((call) => !call[depth + 1]))
      return Number.isFinite(Math.min(...lines)) ? { depth, line: Math.min(...lines) } : undefined;
  }
}
