import { DriverError, type Origin, type Progress, type UnstableValue } from '../../../protocol';
import type { Found } from './graphWalk';
import type { IgnoreRules } from './ignoreRules';
import type { MemoryImage } from './memoryImage';
import { renamedHere } from './naming';
import { each, SIDES, type Pair, type SideName } from './pair';
import { WatchedCells, type WatchedCell } from './watchedCells';
import type { ReplayPoint, WalkOptions } from './walker';
import { culpritOf, isEdited, intervalsOfLine, intervalsOfStatement } from './statement';
import type { Interval, PairWalker } from './pairWalker';
import { describeEnd, describePlace } from '../../../presentation/comparison';

const START: Pair<ReplayPoint> = each(() => ({ moves: 0 }));
/**
 * A mismatch is repeated at least once; more often while that is cheap, or if there is cause.
 * A branch that is a coin toss goes the same way again on both sides one time in four.
 */
const REPEATS = { least: 1, inDoubt: 4, coinToss: 8, most: 4, cheapMs: 400 };
const MAX_COMPARISONS_IN_SCOPE = 400;
const PROGRESS_MS = 100;
const OWN_PATH_LENGTH = /\bstrlen *\( *argv\[0\] *\)/;

export type Finding =
  | { outcome: 'diverged'; interval: Interval }
  /** Globals or statics that differ before `main` has done anything. */
  | { outcome: 'initialised'; differences: Found[] }
  | { outcome: 'agreed' | 'stuck'; interval: Interval }
  /** `passed`: the place of a known cause has gone by with no difference to be seen. */
  | { outcome: 'unstable' | 'passed' };

/** For a search that only has to show a known cause at work. */
export interface Scope {
  /** The walks start where the cause acts, and whatever differs by then is taken as given. */
  origins?: Pair<Origin>;
  /** Otherwise, the variables whose initial values are the cause. */
  variables: string[];
}

/** A program did not do again what it had done before. */
class NotRepeated extends Error {}

/** Finds the first mismatch, and makes the move that led to it finer until it is one line. */
export class Search {
  readonly unstable: UnstableValue[] = [];
  /** The last point at which the two agreed. */
  agreed = START;
  /** The first and coarsest mismatch, which shows what the divergence leads to. */
  symptom?: Interval;
  sawThreads = false;
  private readonly watches: WatchedCells;
  private before?: MemoryImage;
  private wasThorough = false;
  private lastProgress = 0;

  constructor(
    private readonly pairWalker: PairWalker,
    private readonly rules: IgnoreRules,
    readonly options: WalkOptions,
    private readonly progress: (progress: Progress) => void,
    private readonly scope?: Scope,
  ) {
    this.watches = new WatchedCells(pairWalker.walkers, rules);
  }

  async run(): Promise<Finding> {
    try {
      const differences = await this.begin();
      if (differences.length > 0) return { outcome: 'initialised', differences };
      if (this.scope && !this.scope.origins) return { outcome: 'passed' };
      const whole = !this.scope && this.areUnlike && (await this.compareEnds());
      if (whole) return whole;
      const depth = this.depth;
      for (;;) {
        const hasPassed =
          this.depth < depth || this.pairWalker.comparisons > MAX_COMPARISONS_IN_SCOPE;
        if (this.scope && hasPassed) return { outcome: 'passed' };
        const finding = await this.advance();
        if (finding) return finding;
      }
    } catch (error) {
      if (error instanceof NotRepeated) return { outcome: 'unstable' };
      throw error;
    }
  }

  private get depth(): number {
    return this.agreed.right.position?.depth ?? 0;
  }

  /** Only one build is optimised, so their lines and variables differ even if they do the same. */
  get areUnlike(): boolean {
    return this.pairWalker.walkers.left.optimised !== this.pairWalker.walkers.right.optimised;
  }

  /** Runs both to their end. Unless they print and exit alike, gives undefined and starts again. */
  private async compareEnds(): Promise<Finding | undefined> {
    await this.pairWalker.rewind(START, { ...this.options, leap: true });
    const interval = await this.pairWalker.nextInterval(true);
    if (!isMismatch(interval) && interval.ends.left?.exitCode !== undefined)
      return { outcome: 'agreed', interval };
    await this.restart();
    return undefined;
  }

  private async begin(): Promise<Found[]> {
    for (const side of SIDES) this.pairWalker.walkers[side].forget();
    const isGlobal = ({ scope, trail }: Found) =>
      scope === 'global' &&
      (this.scope?.variables.includes(trail.variable.split('::').at(-1)!) ?? true);
    const first = await this.restart(isGlobal);
    if (this.scope) return this.scope.origins ? [] : first;
    // A constructor may have read the clock before `main`.
    return first.length > 0 ? this.keepStable(first, await this.restart(isGlobal)) : [];
  }

  private async restart(keep?: (found: Found) => boolean): Promise<Found[]> {
    try {
      return await this.rewind(START, keep);
    } catch (error) {
      if (!(error instanceof NotRepeated)) throw error;
      throw new DriverError(
        'bad_program',
        'A program ended before it reached `main`.',
        'Run it by itself to see why; a library may be missing.',
      );
    }
  }

  private async advance(): Promise<Finding | undefined> {
    const interval = await this.nextInterval();
    const { ends } = interval;
    const bothFail = SIDES.every((side) => ends[side] && ends[side].exitCode === undefined);
    // Two runs that fail alike may still have parted on the way.
    if (!isMismatch(interval) && !(bothFail && isCoarse(interval))) {
      if (ends.left) return { outcome: ends.left.interrupted ? 'stuck' : 'agreed', interval };
      this.agreed = this.pairWalker.points;
      return undefined;
    }
    this.symptom ??= interval;
    const suspect = isCoarse(interval)
      ? interval
      : intervalsOfStatement(interval, this.pairWalker).findLast(isCoarse);
    if (!suspect) return this.excuseOwnPath(interval) ? undefined : this.settle(interval);
    for (const side of SIDES) {
      const move = suspect.coarse[side];
      if (move !== undefined) this.pairWalker.walkers[side].refine(move);
    }
    // What a call left in its caller's variable is taken as given once the run is resumed there.
    const candidates =
      interval.via === 'return' && !this.scope ? this.watches.candidates(interval.differences) : [];
    await this.rewind(suspect.from);
    const [older] = await this.watches.heldAlready(candidates);
    return older && this.watchFor(older);
  }

  /** Confirms a mismatch. Once, it first follows an unedited line's calls, as a result can be unreadable. */
  private async settle(interval: Interval): Promise<Finding | undefined> {
    const [opening, ...within] = intervalsOfLine(interval, this.pairWalker);
    const isExplained = isEdited(culpritOf(interval, this.pairWalker), this.pairWalker);
    if (isExplained || this.wasThorough || !opening || !within.some(isCoarse))
      return this.confirm(interval);
    this.wasThorough = true;
    for (const side of SIDES) {
      const move = opening.last[side]?.moves;
      if (move !== undefined) this.pairWalker.walkers[side].refine(move, 2);
    }
    await this.rewind(opening.from);
    return undefined;
  }

  /** Leaves out what an unedited line makes of the length of the program's own path. */
  private excuseOwnPath(interval: Interval): boolean {
    const { left, right } = each((side) => {
      const position = interval.last[side]?.position;
      return position && this.pairWalker.sources.line(position);
    });
    const isOnlyData = !interval.parted && !interval.ends.left && !interval.ends.right;
    if (!isOnlyData || left !== right || !OWN_PATH_LENGTH.test(left ?? '')) return false;
    for (const { trail } of interval.differences) this.rules.addUnstable(trail.origin);
    this.symptom = undefined;
    return true;
  }

  /** Makes the same move in further runs, to tell a divergence from a program's own variation. */
  private async confirm(interval: Interval): Promise<Finding | undefined> {
    // A pinned run repeats, and the experiments have shown that.
    if (this.scope) return { outcome: 'diverged', interval: this.named(interval) };
    const started = performance.now();
    const candidates = this.watches.candidates(interval.differences);
    const isUnexplained = !isEdited(culpritOf(interval, this.pairWalker), this.pairWalker);
    const least = this.repeatsFor(interval);
    const isCheap = () => performance.now() - started < REPEATS.cheapMs;
    let suspects: WatchedCell[] = [];
    let before = this.pairWalker.walkers.left.image;
    for (let repeat = 0; repeat < least || (repeat < REPEATS.most && isCheap()); repeat++) {
      await this.rewind(interval.from);
      before = this.pairWalker.walkers.left.image.edited((block) => block);
      const older = repeat === 0 ? await this.watches.heldAlready(candidates) : [];
      const unseen = older.find((watch) => watch.isNewInView);
      if (unseen) return this.watchFor(unseen);
      if (repeat === 0 && isUnexplained) suspects = await this.watches.untyped(this.options.limit);
      const again = await this.nextInterval();
      if (course(again) !== course(interval)) throw this.notRepeated(interval, again);
      // What differs where a run is resumed is taken as given, and so seems to have gone.
      const given = older.find(({ found }) => !again.differences.some(hasPathOf(found)));
      if (given) return this.watchFor(given);
      const outputs = [interval.output, again.output];
      interval.differences = this.keepStable(interval.differences, again.differences, outputs);
      if (isMismatch(interval)) continue;
      this.symptom = undefined;
      return again.ends.left ? { outcome: 'agreed', interval: again } : undefined;
    }
    const cause = await this.causeAmong(suspects, interval);
    if (cause) return this.watchFor(cause);
    return { outcome: 'diverged', interval: this.named(interval, before) };
  }

  /** `before` is the left's memory as the line began. */
  private named(interval: Interval, before = this.before): Interval {
    interval.differences = interval.differences.map((found) =>
      before && (interval.via === 'return' || this.watches.has(found))
        ? renamedHere(found, before)
        : found,
    );
    return interval;
  }

  /** Starts again, to see when a difference that was made out of sight appears. */
  private async watchFor(watch: WatchedCell): Promise<Finding | undefined> {
    this.watches.add(watch);
    await this.restart();
    const differences = this.watches.held().filter((found) => found.trail.declared);
    const isInitial = watch.isStatic && differences.some(hasPathOf(watch.found));
    return isInitial ? { outcome: 'initialised', differences } : undefined;
  }

  /**
   * Finds the memory of unknown type that causes a mismatch: the mismatch goes away once the right
   * is given the left's bytes there. The rest may differ in mere padding.
   */
  private async causeAmong(
    suspects: WatchedCell[],
    interval: Interval,
  ): Promise<WatchedCell | undefined> {
    const explains = async (watches: WatchedCell[]) => {
      await this.rewind(interval.from);
      return (
        (await this.watches.equalise(watches)) && !isMismatch(await this.pairWalker.nextInterval())
      );
    };
    const { history } = this.pairWalker;
    if (suspects.length === 0 || !(await explains(suspects))) {
      this.pairWalker.history = history;
      return undefined;
    }
    while (suspects.length > 1) {
      const half = suspects.slice(0, suspects.length >> 1);
      suspects = (await explains(half)) ? half : suspects.slice(half.length);
    }
    return suspects[0];
  }

  private repeatsFor({ parted }: Interval): number {
    if (this.unstable.length > 0) return parted ? REPEATS.coinToss : REPEATS.inDoubt;
    return this.sawThreads ? REPEATS.inDoubt : REPEATS.least;
  }

  private keepStable(first: Found[], second: Found[], outputs: Pair<string>[] = []): Found[] {
    return first.filter((found) => {
      const again = second.find(hasPathOf(found));
      const side = SIDES.find((side) => again?.[side] !== found[side]);
      if (!side) return true;
      if (found.scope !== 'output') this.rules.addUnstable(found.trail.origin);
      else
        for (const output of outputs)
          for (const each of SIDES) this.rules.addUnstableOutput(output[each]);
      const { path, trail } = found;
      // If they now agree, then one of them has changed from one of the two values to the other.
      const [one, another] = again ? [found[side], again[side]] : [found.left, found.right];
      const isKnown = this.unstable.some(
        (each) => each.path === path && each.function === (trail.owner || undefined),
      );
      if (!isKnown)
        this.unstable.push({
          path,
          function: trail.owner || undefined,
          first: one,
          second: another,
        });
      return false;
    });
  }

  private notRepeated(first: Interval, second: Interval): NotRepeated {
    const side = SIDES.find((side) => courseOf(first, side) !== courseOf(second, side)) ?? 'left';
    const from = first.from[side].position;
    this.unstable.push({
      path: `the path taken from ${describePlace(from)}`,
      first: courseOf(first, side),
      second: courseOf(second, side),
    });
    return new NotRepeated();
  }

  private async nextInterval(): Promise<Interval> {
    if (this.scope) this.before = this.pairWalker.walkers.left.image.edited((block) => block);
    const interval = await this.pairWalker.nextInterval();
    const watched = this.watches.check();
    if (interval.differences.length === 0) interval.differences = watched;
    this.sawThreads ||= SIDES.some(
      (side) => (this.pairWalker.walkers[side].sample.threads ?? 1) > 1,
    );
    if (performance.now() - this.lastProgress > PROGRESS_MS)
      this.report('comparing at', interval.from);
    return interval;
  }

  private async rewind(
    points: Pair<ReplayPoint>,
    keep?: (found: Found) => boolean,
  ): Promise<Found[]> {
    if (points !== START) this.report('running again to', points);
    if (!(await this.pairWalker.rewind(points, this.options))) throw new NotRepeated();
    this.agreed = this.pairWalker.points;
    this.watches.check();
    return this.pairWalker.accept(keep);
  }

  private report(doing: string, points: Pair<ReplayPoint>): void {
    this.lastProgress = performance.now();
    const { runs, comparisons } = this.pairWalker;
    this.progress({
      message: `Run ${runs}: ${doing} ${describePlace(points.left.position)}`,
      done: comparisons,
    });
  }
}

export function endsDiffer({ ends }: Interval): boolean {
  const { left, right } = each((side) => {
    const end = ends[side];
    return end && `${end.exitCode} ${end.signal} ${end.interrupted}`;
  });
  return left !== right;
}

const hasPathOf = (one: Found) => (another: Found) => one.path === another.path;

const isCoarse = ({ coarse }: Interval) => SIDES.some((side) => coarse[side] !== undefined);

const isMismatch = (interval: Interval) =>
  interval.parted || endsDiffer(interval) || interval.differences.length > 0;

function courseOf({ ends, to }: Interval, side: SideName): string {
  const end = ends[side];
  return end ? describeEnd({ ...end, frames: undefined }) : describePlace(to[side]);
}

const course = (interval: Interval) => SIDES.map((side) => courseOf(interval, side)).join();
