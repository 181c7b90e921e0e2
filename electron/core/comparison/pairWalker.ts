import type { LoopFrame, WalkEnd, WalkPosition } from '../../../protocol';
import { MAX_TIMER_MS } from '../../platform/deadline';
import { swallow } from '../../platform/log';
import { firstMismatch, quote } from './cells';
import type { Found } from './graphWalk';
import { StaleMemory } from './staleMemory';
import type { IgnoreRules } from './ignoreRules';
import type { MemoryImage } from './memoryImage';
import { each, other, SIDES, together, type Pair, type SideName } from './pair';
import type { ReplayPoint, Walker, WalkOptions } from './walker';
import type { Relation, Sources } from './sources';
import { variableDifferences } from './variables';

const MAX_DIFFERENCES = 20;
/** How far one side may go through lines that the other lacks. */
const MAX_SOLO_MOVES = 5000;
/** A side is hung once it has taken this many times as long as the other, and more. */
const SLOWDOWN = 10;
const MAX_HISTORY = 500;

export interface HangLimits {
  /** For one side, when the other has made its move. */
  aloneMs: number;
  /** For both, after which the move is made finer. */
  bothMs: number;
}

/** What happened between two points at which the sides could be compared. */
export interface Interval {
  from: Pair<ReplayPoint>;
  /** Where each side made its last move from, unless it only waited. */
  last: Pair<ReplayPoint | undefined>;
  /** Each side's first move that could be made finer. */
  coarse: Pair<number | undefined>;
  to: Pair<WalkPosition | undefined>;
  ends: Pair<WalkEnd | undefined>;
  output: Pair<string>;
  via: string;
  parted: boolean;
  differences: Found[];
}

/** Moves two runs along together, through whatever lines only one of them has. */
export class PairWalker {
  runs = 0;
  comparisons = 0;
  /** Where the latest run was brought to. */
  stacks: Pair<LoopFrame[]> = { left: [], right: [] };
  checkpointHits?: number;
  /** The latest intervals, oldest first. */
  history: Interval[] = [];
  private readonly stale = new StaleMemory();

  constructor(
    readonly walkers: Pair<Walker>,
    readonly sources: Sources,
    private readonly rules: IgnoreRules,
    private readonly hangLimits: HangLimits,
  ) {}

  get points(): Pair<ReplayPoint> {
    return each((side) => this.walkers[side].point);
  }

  private get images(): Pair<MemoryImage> {
    return each((side) => this.walkers[side].image);
  }

  /** Runs both from the start to `points`. Returns false if either came out somewhere else. */
  async rewind(points: Pair<ReplayPoint>, options: WalkOptions): Promise<boolean> {
    this.runs++;
    const results = await together((side) =>
      this.walkers[side].walkTo(points[side].moves, options),
    );
    this.stacks = each((side) => results[side].stack);
    this.checkpointHits = results.left.checkpointHits;
    this.history = this.history.filter(({ from }) =>
      SIDES.some((side) => from[side].moves < points[side].moves),
    );
    this.stale.nextRun();
    return SIDES.every((side) => {
      const { end, sample } = results[side];
      const [expected, position] = [points[side].position, sample?.position];
      if (position) this.sources.learn(side, position);
      const isThere = position?.line === expected?.line && position?.depth === expected?.depth;
      return !end && (!expected || options.stay || isThere);
    });
  }

  /** Takes what differs here as given, except for what `keep` picks out, which it returns. */
  accept(keep: (found: Found) => boolean = () => false): Found[] {
    this.relation();
    const found = this.variables(Infinity);
    for (const { cells } of found.filter((each) => !keep(each))) {
      if (cells) this.stale.inherit(each((side) => cells[side].block));
    }
    return found.filter(keep).slice(0, MAX_DIFFERENCES);
  }

  /** Moves on until the two can be compared. With `abreast`, both move at once, wherever they stand. */
  async nextInterval(abreast = false): Promise<Interval> {
    const interval: Interval = {
      from: this.points,
      last: each(() => undefined),
      coarse: each(() => undefined),
      to: each(() => undefined),
      ends: each(() => undefined),
      output: each(() => ''),
      via: '',
      parted: false,
      differences: [],
    };
    this.history = [...this.history.slice(-MAX_HISTORY), interval];
    const isApart = !abreast && this.relation() === 'apart' && !this.areLapping();
    const catchingUp = isApart ? this.onChangedLines() : [];
    // Someone must move even if they start apart, as an optimised and a plain build do.
    let movers = catchingUp.length > 0 ? catchingUp : [...SIDES];
    const writers = each(() => new Map<string, ReplayPoint>());
    for (let moves = 0; movers.length > 0 && moves < MAX_SOLO_MOVES; moves++) {
      await this.move(movers, interval);
      for (const side of movers)
        for (const id in this.walkers[side].sample.blocks)
          writers[side].set(id, interval.last[side]!);
      movers = this.stragglers(interval);
    }
    this.compare(interval);
    // Of several edited lines, the one to blame is the one that wrote what differs.
    const cells = interval.parted ? undefined : interval.differences[0]?.cells;
    for (const side of SIDES)
      interval.last[side] =
        (cells && writers[side].get(cells[side].block.id)) ?? interval.last[side];
    return interval;
  }

  private async move(movers: SideName[], interval: Interval): Promise<void> {
    await this.refill(movers.filter((side) => this.walkers[side].isDrained));
    for (const name of movers) {
      const walker = this.walkers[name];
      const point = (interval.last[name] = walker.point);
      const sample = walker.take();
      if (sample.position) this.sources.learn(name, sample.position);
      if (sample.coarse) interval.coarse[name] ??= point.moves;
      interval.output[name] += sample.output;
      interval.ends[name] = sample.end;
      interval.via = sample.via;
    }
  }

  /** Who has to move again before the two can be compared. */
  private stragglers(interval: Interval): SideName[] {
    if (interval.ends.left || interval.ends.right) return [];
    const relation = this.relation();
    const wasInChange = (side: SideName) =>
      this.sources.isChanged(side, interval.last[side]?.position);
    if (relation === 'same' || this.areLapping()) return [];
    if (relation === 'within') return SIDES.some(wasInChange) ? [...SIDES] : [];
    // Whether a line has code left after its call is up to the compiler.
    const unfinished = SIDES.filter((side) => this.walkers[side].sample.midLine);
    const movers = this.onChangedLines();
    if (movers.length === 0 && unfinished.length === 1 && this.isLevel()) return unfinished;
    // Comparing before an added line tells its effects from those of the line above it.
    const [mover] = movers;
    const isFine = SIDES.every((side) => interval.coarse[side] === undefined);
    const isArriving =
      mover && movers.length === 1 && !wasInChange(mover) && interval.last[other(mover)];
    if (isArriving && isFine && this.isLevel()) return [];
    interval.parted = movers.length === 0;
    return movers;
  }

  private compare(interval: Interval): void {
    this.comparisons++;
    interval.to = each((side) => this.walkers[side].sample.position);
    const isAlive = !interval.ends.left && !interval.ends.right;
    if (isAlive && this.isLevel())
      interval.differences = this.variables(MAX_DIFFERENCES, interval.via);
    const { output } = interval;
    if (this.rules.ignores('', '$output')) return;
    if (this.rules.sameText(output, this.images)) return;
    const shown = each((side) => quote(output[side], firstMismatch(output.left, output.right)));
    const trail = {
      path: '$output',
      scope: 'output',
      variable: '',
      owner: '',
      origin: '$output',
    } as const;
    interval.differences.push({ ...shown, path: trail.path, scope: trail.scope, trail });
  }

  private variables(max: number, via?: string): Found[] {
    const { rules, stale, images } = this;
    const [leapt, returned] = [via === 'checkpoint', via === 'return'];
    return variableDifferences(images, { rules, stale, max, leapt, returned });
  }

  /** Both are in the same call, as far as can be told. */
  private isLevel(): boolean {
    const { left, right } = each((side) => this.walkers[side].sample.position);
    if (left?.depth !== right?.depth) return false;
    return left?.function === right?.function || this.relation() !== 'apart';
  }

  /** Both are about to go round a loop, whose first line may be one that only one of them has. */
  private areLapping(): boolean {
    const areAtLoops = SIDES.every((side) => this.walkers[side].sample.lapping);
    return areAtLoops && this.isLevel() && this.onChangedLines().length > 0;
  }

  private relation(): Relation {
    const { left, right } = each((side) => this.walkers[side].sample.position);
    if (!left || !right) return left === right ? 'same' : 'apart';
    const relation = this.sources.relate({ left, right });
    return left.depth === right.depth ? relation : 'apart';
  }

  private onChangedLines(): SideName[] {
    return SIDES.filter((side) => this.sources.isChanged(side, this.walkers[side].sample.position));
  }

  /** Fetches more samples, and interrupts a side that takes too long over a move. */
  private async refill(names: SideName[]): Promise<void> {
    const pending = new Set(names);
    let timer: NodeJS.Timeout | undefined;
    const watch = () => {
      clearTimeout(timer);
      const [slow] = pending;
      if (!slow) return;
      const { aloneMs, bothMs } = this.hangLimits;
      const ms = pending.size > 1 ? bothMs : aloneMs + SLOWDOWN * this.walkers[other(slow)].batchMs;
      timer = setTimeout(
        () => {
          // If the interrupt fails, so does the batch.
          for (const name of pending)
            this.walkers[name].interrupt().catch(swallow('interrupt a hung side'));
        },
        Math.min(ms, MAX_TIMER_MS),
      );
    };
    watch();
    await together(async (name) => {
      if (!pending.has(name)) return;
      await this.walkers[name].refill().finally(() => {
        pending.delete(name);
        watch();
      });
    });
  }
}
