// Follows a difference on from its cause, through the values that it changes, towards the symptom.
import type { Divergence } from '../../../protocol';
import type { PairWalker } from './pairWalker';
import { inBlamedFrame } from './verdict';

const MAX_MOVES = 60;
const MAX_LINKS = 8;
const MAX_MS = 2000;

/** From just after the cause. It ends at the output, the exit, or where the paths part. */
export async function chainFrom(pairWalker: PairWalker): Promise<Divergence['chain']> {
  const chain: NonNullable<Divergence['chain']> = [];
  const deadline = performance.now() + MAX_MS;
  const seen = new Set(pairWalker.accept(() => true).map(({ trail }) => trail.origin));
  for (let moves = 0; moves < MAX_MOVES && chain.length < MAX_LINKS; moves++) {
    const interval = await pairWalker.nextInterval();
    const place = (interval.last.right ?? interval.from.right).position;
    const found = interval.differences.find(({ trail }) => !seen.has(trail.origin));
    for (const { trail, scope } of interval.differences)
      if (scope !== 'result') seen.add(trail.origin);
    if (!place || interval.ends.left?.interrupted || interval.ends.right?.interrupted) break;
    const leavesMain = interval.via === 'return' && !interval.to.right;
    const difference = found && inBlamedFrame(found, interval, leavesMain);
    const frame = { level: 0, function: place.function, file: place.file, line: place.line };
    if (interval.parted) chain.push(frame);
    else if (difference && difference.scope !== 'result') chain.push({ ...frame, difference });
    const isOver = interval.parted || interval.ends.left || interval.ends.right || leavesMain;
    if (isOver || found?.scope === 'output' || performance.now() > deadline) break;
  }
  return chain.length > 0 ? chain : undefined;
}
