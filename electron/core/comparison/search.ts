import { DriverError, type Progress, type UnstableValue } from '../../../protocol';
import type { Found } from './graphWalk';
import type { Leniency } from './leniency';
import { renamedHere } from './naming';
import { each, SIDES, type Pair, type SideName } from './pair';
import { Pins, type Pin } from './pins';
import type { Mark, WalkOptions } from './side';
import { culpritOf, isEdited, stridesOfLine, stridesOfStatement } from './statement';
import type { Stride, Tandem } from './tandem';
import { describeEnd, describePlace } from '../../../presentation/comparison';

const START: Pair<Mark> = each(() => ({ moves: 0 }));
/**
 * A mismatch is repeated at least once; more often while that is cheap, or if there is cause.
 * A branch that is a coin toss goes the same way again on both sides one time in four.
 */
const REPEATS = { least: 1, inDoubt: 4, coinToss: 8, most: 4, cheapMs: 400 };
const PROGRESS_MS = 100;
const OWN_PATH_LENGTH = /\bstrlen *\( *argv\[0\] *\)/;

export type Finding =
  | { outcome: 'diverged'; stride: Stride }
  /** Globals or statics that differ before `main` has done anything. */
  | { outcome: 'initialised'; differences: Found[] }
  | { outcome: 'agreed' | 'stuck'; stride: Stride }
  | { outcome: 'unstable' };

/** A program did not do again what it had done before. */
class Astray extends Error {}

/** Finds the first mismatch, and makes the move that led to it finer until it is one line. */
export class Search {
  readonly unstable: UnstableValue[] = [];
  /** The last point at which the two agreed. */
  agreed = START;
  /** The first and coarsest mismatch, which shows what the divergence leads to. */
  symptom?: Stride;
  sawThreads = false;
  private readonly pins: Pins;
  private wasThorough = false;
  private lastProgress = 0;

  constructor(
    private readonly tandem: Tandem,
    private readonly leniency: Leniency,
    readonly options: WalkOptions,
    private readonly progress: (progress: Progress) => void,
  ) {
    this.pins = new Pins(tandem.sides, leniency);
  }

  async run(): Promise<Finding> {
    try {
      const differences = await this.begin();
      if (differences.length > 0) return { outcome: 'initialised', differences };
      const whole = this.areUnlike && (await this.compareEnds());
      if (whole) return whole;
      for (;;) {
        const finding = await this.advance();
        if (finding) return finding;
      }
    } catch (error) {
      if (error instanceof Astray) return { outcome: 'unstable' };
      throw error;
    }
  }

  /** An optimised build has other lines and variables than a plain one, though it does the same. */
  get areUnlike(): boolean {
    return this.tandem.sides.left.optimised !== this.tandem.sides.right.optimised;
  }

  /** Undefined, and back at the start, unless the two print the same and exit alike. */
  private async compareEnds(): Promise<Finding | undefined> {
    await this.tandem.rewind(START, { ...this.options, leap: true });
    const stride = await this.tandem.stride(true);
    if (!isMismatch(stride) && stride.ends.left?.exitCode !== undefined)
      return { outcome: 'agreed', stride };
    await this.restart();
    return undefined;
  }

  private async begin(): Promise<Found[]> {
    for (const side of SIDES) this.tandem.sides[side].forget();
    const isGlobal = (found: Found) => found.scope === 'global';
    const first = await this.restart(isGlobal);
    // A constructor may have read the clock before `main`.
    return first.length > 0 ? this.keepStable(first, await this.restart(isGlobal)) : [];
  }

  private async restart(keep?: (found: Found) => boolean): Promise<Found[]> {
    try {
      return await this.rewind(START, keep);
    } catch (error) {
      if (!(error instanceof Astray)) throw error;
      throw new DriverError(
        'bad_program',
        'A program ended before it reached `main`.',
        'Run it by itself to see why; a library may be missing.',
      );
    }
  }

  private async advance(): Promise<Finding | undefined> {
    const stride = await this.stride();
    const { ends } = stride;
    const bothFail = SIDES.every((side) => ends[side] && ends[side].exitCode === undefined);
    // Two runs that fail alike may still have parted on the way.
    if (!isMismatch(stride) && !(bothFail && isCoarse(stride))) {
      if (ends.left) return { outcome: ends.left.interrupted ? 'stuck' : 'agreed', stride };
      this.agreed = this.tandem.marks;
      return undefined;
    }
    this.symptom ??= stride;
    const suspect = isCoarse(stride)
      ? stride
      : stridesOfStatement(stride, this.tandem).findLast(isCoarse);
    if (!suspect) return this.excuseOwnPath(stride) ? undefined : this.settle(stride);
    for (const side of SIDES) {
      const move = suspect.coarse[side];
      if (move !== undefined) this.tandem.sides[side].refine(move);
    }
    // What a call left in its caller's variable is taken as given once the run is resumed there.
    const candidates = stride.via === 'return' ? this.pins.candidates(stride.differences) : [];
    await this.rewind(suspect.from);
    const [older] = await this.pins.heldAlready(candidates);
    return older && this.watchFor(older);
  }

  /** A call's result can be unreadable, so an unedited line has its calls followed in full, once. */
  private async settle(stride: Stride): Promise<Finding | undefined> {
    const [opening, ...within] = stridesOfLine(stride, this.tandem);
    const isExplained = isEdited(culpritOf(stride, this.tandem), this.tandem);
    if (isExplained || this.wasThorough || !opening || !within.some(isCoarse))
      return this.confirm(stride);
    this.wasThorough = true;
    for (const side of SIDES) {
      const move = opening.last[side]?.moves;
      if (move !== undefined) this.tandem.sides[side].refine(move, 2);
    }
    await this.rewind(opening.from);
    return undefined;
  }

  /** Two programs' paths differ in length too, so what an unedited line makes of that is left out. */
  private excuseOwnPath(stride: Stride): boolean {
    const { left, right } = each((side) => {
      const position = stride.last[side]?.position;
      return position && this.tandem.sources.line(position);
    });
    const isOnlyData = !stride.parted && !stride.ends.left && !stride.ends.right;
    if (!isOnlyData || left !== right || !OWN_PATH_LENGTH.test(left ?? '')) return false;
    for (const { trail } of stride.differences) this.leniency.addUnstable(trail.origin);
    this.symptom = undefined;
    return true;
  }

  /** Makes the same move in further runs, to tell a divergence from a program's own variation. */
  private async confirm(stride: Stride): Promise<Finding | undefined> {
    const started = performance.now();
    const candidates = this.pins.candidates(stride.differences);
    const isUnexplained = !isEdited(culpritOf(stride, this.tandem), this.tandem);
    const least = this.repeatsFor(stride);
    const isCheap = () => performance.now() - started < REPEATS.cheapMs;
    let suspects: Pin[] = [];
    let before = this.tandem.sides.left.mirror;
    for (let repeat = 0; repeat < least || (repeat < REPEATS.most && isCheap()); repeat++) {
      await this.rewind(stride.from);
      before = this.tandem.sides.left.mirror.edited((block) => block);
      const older = repeat === 0 ? await this.pins.heldAlready(candidates) : [];
      const unseen = older.find((pin) => pin.isNewInView);
      if (unseen) return this.watchFor(unseen);
      if (repeat === 0 && isUnexplained) suspects = await this.pins.untyped(this.options.limit);
      const again = await this.stride();
      if (course(again) !== course(stride)) throw this.astray(stride, again);
      // What differs where a run is resumed is taken as given, and so seems to have gone.
      const given = older.find(({ found }) => !again.differences.some(hasPathOf(found)));
      if (given) return this.watchFor(given);
      const outputs = [stride.output, again.output];
      stride.differences = this.keepStable(stride.differences, again.differences, outputs);
      if (isMismatch(stride)) continue;
      this.symptom = undefined;
      return again.ends.left ? { outcome: 'agreed', stride: again } : undefined;
    }
    const cause = await this.causeAmong(suspects, stride);
    if (cause) return this.watchFor(cause);
    stride.differences = stride.differences.map((found) =>
      stride.via === 'return' || this.pins.has(found) ? renamedHere(found, before) : found,
    );
    return { outcome: 'diverged', stride };
  }

  /** Starts again, to see when a difference that was made out of sight appears. */
  private async watchFor(pin: Pin): Promise<Finding | undefined> {
    this.pins.add(pin);
    await this.restart();
    const differences = this.pins.held().filter((found) => found.trail.declared);
    const isInitial = pin.isStatic && differences.some(hasPathOf(pin.found));
    return isInitial ? { outcome: 'initialised', differences } : undefined;
  }

  /**
   * Memory of unknown type may differ in mere padding. It is the cause if the mismatch goes away
   * once the right is given the left's bytes.
   */
  private async causeAmong(suspects: Pin[], stride: Stride): Promise<Pin | undefined> {
    const explains = async (pins: Pin[]) => {
      await this.rewind(stride.from);
      return (await this.pins.level(pins)) && !isMismatch(await this.tandem.stride());
    };
    const { trail } = this.tandem;
    if (suspects.length === 0 || !(await explains(suspects))) {
      this.tandem.trail = trail;
      return undefined;
    }
    while (suspects.length > 1) {
      const half = suspects.slice(0, suspects.length >> 1);
      suspects = (await explains(half)) ? half : suspects.slice(half.length);
    }
    return suspects[0];
  }

  private repeatsFor({ parted }: Stride): number {
    if (this.unstable.length > 0) return parted ? REPEATS.coinToss : REPEATS.inDoubt;
    return this.sawThreads ? REPEATS.inDoubt : REPEATS.least;
  }

  private keepStable(first: Found[], second: Found[], outputs: Pair<string>[] = []): Found[] {
    return first.filter((found) => {
      const again = second.find(hasPathOf(found));
      const side = SIDES.find((side) => again?.[side] !== found[side]);
      if (!side) return true;
      if (found.scope !== 'output') this.leniency.addUnstable(found.trail.origin);
      else
        for (const output of outputs)
          for (const each of SIDES) this.leniency.addUnstableOutput(output[each]);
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

  private astray(first: Stride, second: Stride): Astray {
    const side = SIDES.find((side) => courseOf(first, side) !== courseOf(second, side)) ?? 'left';
    const from = first.from[side].position;
    this.unstable.push({
      path: `the path taken from ${describePlace(from)}`,
      first: courseOf(first, side),
      second: courseOf(second, side),
    });
    return new Astray();
  }

  private async stride(): Promise<Stride> {
    const stride = await this.tandem.stride();
    const pinned = this.pins.check();
    if (stride.differences.length === 0) stride.differences = pinned;
    this.sawThreads ||= SIDES.some((side) => (this.tandem.sides[side].sample.threads ?? 1) > 1);
    if (performance.now() - this.lastProgress > PROGRESS_MS)
      this.report('comparing at', stride.from);
    return stride;
  }

  private async rewind(marks: Pair<Mark>, keep?: (found: Found) => boolean): Promise<Found[]> {
    if (marks !== START) this.report('running again to', marks);
    if (!(await this.tandem.rewind(marks, this.options))) throw new Astray();
    this.agreed = this.tandem.marks;
    this.pins.check();
    return this.tandem.accept(keep);
  }

  private report(doing: string, marks: Pair<Mark>): void {
    this.lastProgress = performance.now();
    const { runs, comparisons } = this.tandem;
    this.progress({
      message: `Run ${runs}: ${doing} ${describePlace(marks.left.position)}`,
      done: comparisons,
    });
  }
}

export function endsDiffer({ ends }: Stride): boolean {
  const { left, right } = each((side) => {
    const end = ends[side];
    return end && `${end.exitCode} ${end.signal} ${end.interrupted}`;
  });
  return left !== right;
}

const hasPathOf = (one: Found) => (another: Found) => one.path === another.path;

const isCoarse = ({ coarse }: Stride) => SIDES.some((side) => coarse[side] !== undefined);

const isMismatch = (stride: Stride) =>
  stride.parted || endsDiffer(stride) || stride.differences.length > 0;

function courseOf({ ends, to }: Stride, side: SideName): string {
  const end = ends[side];
  return end ? describeEnd({ ...end, frames: undefined }) : describePlace(to[side]);
}

const course = (stride: Stride) => SIDES.map((side) => courseOf(stride, side)).join();
