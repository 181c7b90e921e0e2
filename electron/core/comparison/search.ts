import { DriverError, type Progress, type UnstableValue } from '../../../protocol';
import { addressOf, bytesOf } from './cells';
import type { Found } from './graphWalk';
import type { Leniency } from './leniency';
import { each, SIDES, together, type Pair, type SideName } from './pair';
import type { Mark, WalkOptions } from './side';
import { stridesOfStatement } from './statement';
import type { Stride, Tandem } from './tandem';
import { describeEnd, describePlace } from './wording';

const START: Pair<Mark> = each(() => ({ moves: 0 }));
/**
 * A mismatch is repeated at least once; more often while that is cheap, or if there is cause.
 * A branch that is a coin toss goes the same way again on both sides one time in four.
 */
const REPEATS = { least: 1, inDoubt: 4, coinToss: 8, most: 4, cheapMs: 400 };
const MAX_PINS = 4;
const MAX_PIN_BYTES = 64;
const PROGRESS_MS = 100;
const OWN_PATH_LENGTH = /\bstrlen *\( *argv\[0\] *\)/;

export type Finding =
  | { outcome: 'diverged'; stride: Stride }
  /** Globals that differ before `main` has done anything. */
  | { outcome: 'initialised'; differences: Found[] }
  | { outcome: 'agreed' | 'stuck'; stride: Stride }
  | { outcome: 'unstable' };

/** A difference that was made out of sight. A new search watches for the moment that it appears. */
interface Pin {
  found: Found;
  cells: Pair<{ address: number; hex: string }>;
}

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
  private readonly pins: Pin[] = [];
  private pinsHeld: boolean[] = [];
  private lastProgress = 0;

  constructor(
    private readonly tandem: Tandem,
    private readonly leniency: Leniency,
    readonly options: WalkOptions,
    private readonly progress: (progress: Progress) => void,
  ) {}

  async run(): Promise<Finding> {
    try {
      const differences = await this.begin();
      if (differences.length > 0) return { outcome: 'initialised', differences };
      for (;;) {
        const finding = await this.advance();
        if (finding) return finding;
      }
    } catch (error) {
      if (error instanceof Astray) return { outcome: 'unstable' };
      throw error;
    }
  }

  private async begin(): Promise<Found[]> {
    const isGlobal = (found: Found) => found.scope === 'global';
    const first = await this.restart(isGlobal);
    // A constructor may have read the clock before `main`.
    return first.length > 0 ? this.keepStable(first, await this.restart(isGlobal)) : [];
  }

  private async restart(keep?: (found: Found) => boolean): Promise<Found[]> {
    for (const side of SIDES) this.tandem.sides[side].refinements = [];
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
    if (!suspect) return this.excuseOwnPath(stride) ? undefined : this.confirm(stride);
    for (const side of SIDES) {
      const move = suspect.coarse[side];
      if (move !== undefined) this.tandem.sides[side].refine(move);
    }
    await this.rewind(suspect.from);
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
    const candidates = this.pinsFor(stride);
    const least = this.repeatsFor(stride);
    const isCheap = () => performance.now() - started < REPEATS.cheapMs;
    for (let repeat = 0; repeat < least || (repeat < REPEATS.most && isCheap()); repeat++) {
      await this.rewind(stride.from);
      if (repeat === 0 && (await this.pinIfOlder(candidates))) {
        await this.restart();
        return undefined;
      }
      const again = await this.stride();
      if (course(again) !== course(stride)) throw this.astray(stride, again);
      const outputs = [stride.output, again.output];
      stride.differences = this.keepStable(stride.differences, again.differences, outputs);
      if (isMismatch(stride)) continue;
      this.symptom = undefined;
      return again.ends.left ? { outcome: 'agreed', stride: again } : undefined;
    }
    return { outcome: 'diverged', stride };
  }

  private repeatsFor({ parted }: Stride): number {
    if (this.unstable.length > 0) return parted ? REPEATS.coinToss : REPEATS.inDoubt;
    return this.sawThreads ? REPEATS.inDoubt : REPEATS.least;
  }

  private keepStable(first: Found[], second: Found[], outputs: Pair<string>[] = []): Found[] {
    return first.filter((found) => {
      const again = second.find((each) => each.path === found.path);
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

  /** Differences in memory that has only now come into view. */
  private pinsFor(stride: Stride): Pin[] {
    const { mirror, sample } = this.tandem.sides.left;
    return stride.differences.flatMap((found) => {
      const { cells } = found;
      if (!cells || cells.left.block.since < mirror.captures) return [];
      const address = addressOf(cells.left);
      const isOnStack = !cells.left.block.address || address >= Number(sample.stackPointer) - 128;
      if (isOnStack || this.pins.some((pin) => pin.cells.left.address === address)) return [];
      const hexOf = (side: SideName) => bytesOf(cells[side]).toString('hex', 0, MAX_PIN_BYTES);
      return {
        found,
        cells: each((side) => ({ address: addressOf(cells[side]), hex: hexOf(side) })),
      };
    });
  }

  /** Called just before the move, to see whether the difference was there already. */
  private async pinIfOlder([pin]: Pin[]): Promise<boolean> {
    if (!pin || this.pins.length >= MAX_PINS) return false;
    const { cells } = pin;
    const held = await together((side) =>
      this.tandem.sides[side].read(cells[side].address, cells[side].hex.length / 2),
    );
    if (SIDES.some((side) => held[side] !== cells[side].hex)) return false;
    this.pins.push(pin);
    for (const side of SIDES)
      this.tandem.sides[side].pin(cells[side].address, cells[side].hex.length / 2);
    return true;
  }

  /** The pinned differences that the latest move brought about. */
  private checkPins(): Found[] {
    const before = this.pinsHeld;
    this.pinsHeld = this.pins.map(({ cells }, index) =>
      SIDES.every((side) => this.tandem.sides[side].sample.pinned?.[index] === cells[side].hex),
    );
    return this.pins
      .filter((_, index) => this.pinsHeld[index] && !before[index])
      .map((pin) => pin.found);
  }

  private async stride(): Promise<Stride> {
    const stride = await this.tandem.stride();
    const pinned = this.checkPins();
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
    this.checkPins();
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

const isCoarse = ({ coarse }: Stride) => SIDES.some((side) => coarse[side] !== undefined);

const isMismatch = (stride: Stride) =>
  stride.parted || endsDiffer(stride) || stride.differences.length > 0;

function courseOf({ ends, to }: Stride, side: SideName): string {
  const end = ends[side];
  return end ? describeEnd({ ...end, frames: undefined }) : describePlace(to[side]);
}

const course = (stride: Stride) => SIDES.map((side) => courseOf(stride, side)).join();
