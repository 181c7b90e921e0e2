import type { LoopFrame, WalkEnd, WalkPosition } from '../../../protocol';
import { swallow } from '../../platform/log';
import { firstMismatch, quote } from './cells';
import type { Found } from './graphWalk';
import { Leftovers } from './leftovers';
import type { Leniency } from './leniency';
import type { Mirror } from './mirror';
import { each, other, SIDES, together, type Pair, type SideName } from './pair';
import type { Mark, Side, WalkOptions } from './side';
import type { Relation, Sources } from './sources';
import { variableDifferences } from './variables';

const MAX_DIFFERENCES = 20;
/** How far one side may go through lines that the other lacks. */
const MAX_SOLO_MOVES = 5000;
/** A side is hung once it has taken this many times as long as the other, and more. */
const SLOWDOWN = 10;
const MAX_TRAIL = 500;

export interface Patience {
  /** For one side, when the other has made its move. */
  aloneMs: number;
  /** For both, after which the move is made finer. */
  bothMs: number;
}

/** What happened between two points at which the sides could be compared. */
export interface Stride {
  from: Pair<Mark>;
  /** Where each side made its last move from, unless it only waited. */
  last: Pair<Mark | undefined>;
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
export class Tandem {
  runs = 0;
  comparisons = 0;
  /** Where the latest run was brought to. */
  stacks: Pair<LoopFrame[]> = { left: [], right: [] };
  checkpointHits?: number;
  /** The latest strides, oldest first. */
  trail: Stride[] = [];
  private readonly leftovers = new Leftovers();

  constructor(
    readonly sides: Pair<Side>,
    readonly sources: Sources,
    private readonly leniency: Leniency,
    private readonly patience: Patience,
  ) {}

  get marks(): Pair<Mark> {
    return each((side) => this.sides[side].mark);
  }

  private get mirrors(): Pair<Mirror> {
    return each((side) => this.sides[side].mirror);
  }

  /** Runs both from the start to `marks`. Returns false if either came out somewhere else. */
  async rewind(marks: Pair<Mark>, options: WalkOptions): Promise<boolean> {
    this.runs++;
    const results = await together((side) => this.sides[side].walkTo(marks[side].moves, options));
    this.stacks = each((side) => results[side].stack);
    this.checkpointHits = results.left.checkpointHits;
    this.trail = this.trail.filter(({ from }) =>
      SIDES.some((side) => from[side].moves < marks[side].moves),
    );
    this.leftovers.nextRun();
    return SIDES.every((side) => {
      const { end, sample } = results[side];
      const [expected, position] = [marks[side].position, sample?.position];
      if (position) this.sources.learn(side, position);
      const isThere = position?.line === expected?.line && position?.depth === expected?.depth;
      return !end && (!expected || options.stay || isThere);
    });
  }

  /** What differs here is taken as given, but for what `keep` picks out. */
  accept(keep: (found: Found) => boolean = () => false): Found[] {
    this.relation();
    const found = this.variables(Infinity);
    for (const { cells } of found.filter((each) => !keep(each))) {
      if (cells) this.leftovers.inherit(each((side) => cells[side].block));
    }
    return found.filter(keep).slice(0, MAX_DIFFERENCES);
  }

  /** With `abreast`, both move at once, wherever they stand. */
  async stride(abreast = false): Promise<Stride> {
    const stride: Stride = {
      from: this.marks,
      last: each(() => undefined),
      coarse: each(() => undefined),
      to: each(() => undefined),
      ends: each(() => undefined),
      output: each(() => ''),
      via: '',
      parted: false,
      differences: [],
    };
    this.trail = [...this.trail.slice(-MAX_TRAIL), stride];
    const isApart = !abreast && this.relation() === 'apart' && !this.areLapping();
    const catchingUp = isApart ? this.onChangedLines() : [];
    // Someone must move even if they start apart, as an optimised and a plain build do.
    let movers = catchingUp.length > 0 ? catchingUp : [...SIDES];
    const writers = each(() => new Map<string, Mark>());
    for (let moves = 0; movers.length > 0 && moves < MAX_SOLO_MOVES; moves++) {
      await this.move(movers, stride);
      for (const side of movers)
        for (const id in this.sides[side].sample.blocks) writers[side].set(id, stride.last[side]!);
      movers = this.stragglers(stride);
    }
    this.compare(stride);
    // Of several edited lines, the one to blame is the one that wrote what differs.
    const cells = stride.parted ? undefined : stride.differences[0]?.cells;
    for (const side of SIDES)
      stride.last[side] = (cells && writers[side].get(cells[side].block.id)) ?? stride.last[side];
    return stride;
  }

  private async move(movers: SideName[], stride: Stride): Promise<void> {
    await this.refill(movers.filter((side) => this.sides[side].isDrained));
    for (const name of movers) {
      const side = this.sides[name];
      const mark = (stride.last[name] = side.mark);
      const sample = side.take();
      if (sample.position) this.sources.learn(name, sample.position);
      if (sample.coarse) stride.coarse[name] ??= mark.moves;
      stride.output[name] += sample.output;
      stride.ends[name] = sample.end;
      stride.via = sample.via;
    }
  }

  /** Who has to move again before the two can be compared. */
  private stragglers(stride: Stride): SideName[] {
    if (stride.ends.left || stride.ends.right) return [];
    const relation = this.relation();
    const wasInChange = (side: SideName) =>
      this.sources.isChanged(side, stride.last[side]?.position);
    if (relation === 'same' || this.areLapping()) return [];
    if (relation === 'within') return SIDES.some(wasInChange) ? [...SIDES] : [];
    // Whether a line has code left after its call is up to the compiler.
    const unfinished = SIDES.filter((side) => this.sides[side].sample.midLine);
    const movers = this.onChangedLines();
    if (movers.length === 0 && unfinished.length === 1 && this.isLevel()) return unfinished;
    // Comparing before an added line tells its effects from those of the line above it.
    const [mover] = movers;
    const isFine = SIDES.every((side) => stride.coarse[side] === undefined);
    const isArriving =
      mover && movers.length === 1 && !wasInChange(mover) && stride.last[other(mover)];
    if (isArriving && isFine && this.isLevel()) return [];
    stride.parted = movers.length === 0;
    return movers;
  }

  private compare(stride: Stride): void {
    this.comparisons++;
    stride.to = each((side) => this.sides[side].sample.position);
    const isAlive = !stride.ends.left && !stride.ends.right;
    if (isAlive && this.isLevel()) stride.differences = this.variables(MAX_DIFFERENCES, stride.via);
    const { output } = stride;
    if (this.leniency.ignores('', '$output')) return;
    if (this.leniency.sameText(output, this.mirrors)) return;
    const shown = each((side) => quote(output[side], firstMismatch(output.left, output.right)));
    const trail = {
      path: '$output',
      scope: 'output',
      variable: '',
      owner: '',
      origin: '$output',
    } as const;
    stride.differences.push({ ...shown, path: trail.path, scope: trail.scope, trail });
  }

  private variables(max: number, via?: string): Found[] {
    const { leniency, leftovers, mirrors } = this;
    const [leapt, returned] = [via === 'checkpoint', via === 'return'];
    return variableDifferences(mirrors, { leniency, leftovers, max, leapt, returned });
  }

  /** Both are in the same call, as far as can be told. */
  private isLevel(): boolean {
    const { left, right } = each((side) => this.sides[side].sample.position);
    if (left?.depth !== right?.depth) return false;
    return left?.function === right?.function || this.relation() !== 'apart';
  }

  /** Both are about to go round a loop, whose first line may be one that only one of them has. */
  private areLapping(): boolean {
    const areAtLoops = SIDES.every((side) => this.sides[side].sample.lapping);
    return areAtLoops && this.isLevel() && this.onChangedLines().length > 0;
  }

  private relation(): Relation {
    const { left, right } = each((side) => this.sides[side].sample.position);
    if (!left || !right) return left === right ? 'same' : 'apart';
    const relation = this.sources.relate({ left, right });
    return left.depth === right.depth ? relation : 'apart';
  }

  private onChangedLines(): SideName[] {
    return SIDES.filter((side) => this.sources.isChanged(side, this.sides[side].sample.position));
  }

  /** Fetches more samples, and interrupts a side that takes too long over a move. */
  private async refill(names: SideName[]): Promise<void> {
    const pending = new Set(names);
    let timer: NodeJS.Timeout | undefined;
    const watch = () => {
      clearTimeout(timer);
      const [slow] = pending;
      if (!slow) return;
      const { aloneMs, bothMs } = this.patience;
      const ms = pending.size > 1 ? bothMs : aloneMs + SLOWDOWN * this.sides[other(slow)].batchMs;
      timer = setTimeout(
        () => {
          // If the interrupt fails, so does the batch.
          for (const name of pending)
            this.sides[name].interrupt().catch(swallow('interrupt a hung side'));
        },
        Math.min(ms, 2 ** 31 - 1),
      );
    };
    watch();
    await together(async (name) => {
      if (!pending.has(name)) return;
      await this.sides[name].refill().finally(() => {
        pending.delete(name);
        watch();
      });
    });
  }
}
