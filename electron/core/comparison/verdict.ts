import type { Difference, Divergence, LoopFrame, WalkEnd } from '../../../protocol';
import type { Found } from './graphWalk';
import { each, other, SIDES, type Pair, type SideName } from './pair';
import { endsDiffer, type Finding, type Search } from './search';
import type { ReplayPoint } from './walker';
import { culpritOf, pointsBefore } from './statement';
import type { Interval, PairWalker } from './pairWalker';
import { toDifference } from './variables';
import { describeEnd, describePlace, withoutParameters } from '../../../presentation/comparison';

export type Verdict = Pick<
  Divergence,
  'outcome' | 'summary' | 'kind' | 'left' | 'right' | 'differences' | 'then'
> & {
  /** Where to leave the two programs. */
  points?: Pair<ReplayPoint>;
  /** The line is a global's declaration, which no frame executes. */
  isDeclaration?: boolean;
};

const frameAt = ({ position }: ReplayPoint): LoopFrame | undefined =>
  position && { level: 0, function: position.function, file: position.file, line: position.line };

/** Says in the user's terms what a search found. */
export function verdictOn(
  finding: Finding | undefined,
  search: Search,
  pairWalker: PairWalker,
): Verdict {
  if (finding?.outcome === 'diverged') return blame(finding.interval, pairWalker);
  if (finding?.outcome === 'initialised') return blameInitialiser(finding.differences);
  if (finding?.outcome === 'agreed') {
    const both = describeEnd(finding.interval.ends.left!);
    const apart = search.unstable.length > 0 ? ', apart from values that vary from run to run' : '';
    return { outcome: 'agreed', summary: `No divergence${apart}: each ${both}.`, differences: [] };
  }
  const place = describePlace(search.agreed.left.position);
  const reached = search.agreed.left.position ? `agreed as far as ${place}` : 'had not yet started';
  const summary = {
    unstable: `The program differs from itself, so the runs cannot be compared past ${place}.`,
    stuck: `Both runs wait without end at ${place}, and agreed until then.`,
    passed: `The runs agreed as far as ${place}.`,
    timeout: `The time ran out. The runs ${reached}.`,
  }[finding?.outcome ?? 'timeout'];
  const outcome = finding?.outcome === 'unstable' ? 'unstable' : 'timeout';
  return { outcome, summary, differences: [], ...each((side) => frameAt(search.agreed[side])) };
}

function blame(interval: Interval, pairWalker: PairWalker): Verdict {
  const culprit = culpritOf(interval, pairWalker);
  const points = pointsBefore(culprit);
  // What happens after `main` is put down to the last line that ran.
  const latest = (side: SideName) =>
    pairWalker.history.findLast(({ from }) => from[side].position)?.from[side];
  for (const side of SIDES) if (!points[side].position) points[side] = latest(side) ?? points[side];
  const frames = each((side) => frameAt(points[side]));
  for (const side of SIDES) {
    // A side that only waited has no code for the line that the other ran, but may have its text.
    const ran = points[other(side)].position;
    const line = !culprit.last[side] && ran && pairWalker.sources.partner(other(side), ran);
    if (line && frames[side]) frames[side].line = line;
  }
  const { ends, to } = interval;
  const leavesMain = interval.via === 'return' && !to.left && !to.right;
  const differences = interval.differences.map((found) =>
    inBlamedFrame(found, interval, leavesMain),
  );
  const isExit = endsDiffer(interval) || differences[0]?.scope === 'exit';
  const kind = isExit ? 'exit' : interval.parted ? 'control' : 'data';
  const then = each((side) => {
    const end = ends[side];
    return end ? describeEnd(end) : `goes on to ${describePlace(to[side])}`;
  });
  const where = describePlace(frames.right);
  const summary = {
    data: `The runs first differ in ${differences[0]?.path}, at ${where}.`,
    control: `The runs take different paths after ${where}.`,
    exit: `The runs end differently, at ${where}.`,
  }[kind];
  return {
    outcome: 'diverged',
    kind,
    summary,
    ...frames,
    differences: [...endDifferences(ends), ...differences],
    then: then.left === then.right || kind === 'data' ? undefined : then,
    points,
  };
}

export function inBlamedFrame(
  found: Found,
  { via, from }: Interval,
  leavesMain: boolean,
): Difference {
  const difference = toDifference(found);
  if (leavesMain && found.scope === 'result')
    return { ...difference, path: '$_exitcode', scope: 'exit' };
  // The difference may have been seen from a call that the line made, or from its caller.
  const blamed = withoutParameters(from.left.position?.function ?? '');
  const { owner, variable } = found.trail;
  if (!owner || found.scope === 'result' || (via === 'line' && owner === blamed)) return difference;
  const bare = found.path.replace(`${owner}::`, '');
  const isHere = owner === blamed && (via !== 'call' || bare !== found.path);
  const name = variable.replace('*', '');
  const at = bare.indexOf(name, /^(\([^()]+ \*+\)|[*(])*/.exec(bare)![0].length);
  const path = isHere || at < 0 ? bare : `${bare.slice(0, at)}${owner}::${bare.slice(at)}`;
  return { ...difference, path };
}

function endDifferences(ends: Pair<WalkEnd | undefined>): Difference[] {
  const fields = { $_exitcode: 'exitCode', $_exitsignal: 'signal' } as const;
  return Object.entries(fields).flatMap(([path, field]) => {
    const values = each((side) => String(ends[side]?.[field] ?? 'none'));
    return values.left === values.right ? [] : { path, ...values, scope: 'exit' };
  });
}

function blameInitialiser(differences: Found[]): Verdict {
  const { variable, owner, declared } = differences[0]!.trail;
  const frames = each((side) => {
    const { file, line } = declared![side];
    return { level: 0, function: owner || variable, file, line };
  });
  return {
    outcome: 'diverged',
    kind: 'data',
    summary: `${differences[0]!.path} differs from the start, at ${describePlace(frames.right)}.`,
    ...frames,
    differences: differences.map(toDifference),
    points: each(() => ({ moves: 0 })),
    isDeclaration: true,
  };
}
