import { addressOf, bytesOf, show, type Cell } from './cells';
import type { Found } from './graphWalk';
import { isNumeric, numbersDiffer } from './leaves';
import type { IgnoreRules } from './ignoreRules';
import { MemoryImage } from './memoryImage';
import { each, mapPair, SIDES, together, type Pair } from './pair';
import type { Walker } from './walker';
import { variableDifferences } from './variables';

const MAX_WATCHES = 4;
const MAX_WATCH_BYTES = 64;
const MAX_SUSPECTS = 200;
const RED_ZONE = 128;

/** A difference that may have been made out of sight. */
export interface WatchedCell {
  found: Found;
  cells: Pair<Cell>;
  hex: Pair<string>;
  /** It is off the stack, and the latest move brought it into view. */
  isNewInView: boolean;
  /** It is in a variable that lasts as long as the program. */
  isStatic: boolean;
  /** Any two values count. Elsewhere the memory may have had another use, so only these two do. */
  isLoose: boolean;
}

/** Memory that is read after every move, whether or not a variable leads to it. */
export class WatchedCells {
  private readonly watches: WatchedCell[] = [];
  private wereHeld: boolean[] = [];

  constructor(
    private readonly walkers: Pair<Walker>,
    private readonly rules: IgnoreRules,
  ) {}

  /** Those of the latest move's differences that could be watched. */
  candidates(differences: Found[]): WatchedCell[] {
    if (this.watches.length >= MAX_WATCHES) return [];
    const { image, sample } = this.walkers.left;
    return differences.flatMap((found) => {
      const { cells, trail } = found;
      if (!cells || SIDES.some((side) => !cells[side].block.address) || this.has(found)) return [];
      const hex = mapPair(cells, (cell) => bytesOf(cell).toString('hex', 0, MAX_WATCH_BYTES));
      if (SIDES.some((side) => !hex[side])) return [];
      const { block, layout, bits } = cells.left;
      const isOnStack = addressOf(cells.left) >= Number(sample.stackPointer) - RED_ZONE;
      const isStatic = trail.declared?.left.block === block.id;
      const isFixed = isStatic || (!isOnStack && addressOf(cells.left) === addressOf(cells.right));
      const isLoose = isFixed && isNumeric(cells.left) && found.type === layout.name && !bits;
      const isNewInView = !isOnStack && block.since >= image.captures;
      return { found, cells, hex, isNewInView, isStatic, isLoose };
    });
  }

  /** What differs just now behind `void *` and in what unions point to. */
  async untyped(limit?: number): Promise<WatchedCell[]> {
    const images = await together(async (side) =>
      new MemoryImage().apply(await this.walkers[side].side.captureUntyped(limit)),
    );
    const found = variableDifferences(images, { rules: this.rules, max: MAX_SUSPECTS });
    return this.candidates(found.filter(({ trail }) => trail.untyped));
  }

  /** Keeps the candidates whose memory already has their two values. */
  async heldAlready(candidates: WatchedCell[]): Promise<WatchedCell[]> {
    const held: WatchedCell[] = [];
    for (const watch of candidates) {
      const now = await together((side) =>
        this.walkers[side].side.read(addressOf(watch.cells[side]), watch.hex[side].length / 2),
      );
      if (SIDES.every((side) => now[side] === watch.hex[side])) held.push(watch);
    }
    return held;
  }

  /** Gives the right the left's values. False if they are not where they were in an earlier run. */
  async equalise(watches: WatchedCell[]): Promise<boolean> {
    const held = await this.heldAlready(watches);
    for (const { cells, hex } of held)
      await this.walkers.right.side.write(addressOf(cells.right), hex.left);
    return held.length > 0;
  }

  add(watch: WatchedCell): void {
    this.watches.push(watch);
    for (const side of SIDES)
      this.walkers[side].watch(addressOf(watch.cells[side]), watch.hex[side].length / 2);
  }

  has({ cells }: Found): boolean {
    return (
      !!cells && this.watches.some((watch) => addressOf(watch.cells.left) === addressOf(cells.left))
    );
  }

  held(): Found[] {
    return this.watches.flatMap((watch, index) => this.differenceAt(watch, index) ?? []);
  }

  /** The differences that have appeared since the last check. */
  check(): Found[] {
    const now = this.watches.map((watch, index) => this.differenceAt(watch, index));
    const appeared = now.flatMap((found, index) => (found && !this.wereHeld[index] ? found : []));
    this.wereHeld = now.map(Boolean);
    return appeared;
  }

  private differenceAt(watch: WatchedCell, index: number): Found | undefined {
    const hex = each((side) => this.walkers[side].sample.pinned?.[index] ?? '');
    if (SIDES.every((side) => hex[side] === watch.hex[side])) return watch.found;
    if (!watch.isLoose) return undefined;
    const cells = mapPair(watch.cells, (cell, side) => ({
      ...cell,
      offset: 0,
      block: { ...cell.block, address: addressOf(cell), bytes: Buffer.from(hex[side], 'hex') },
    }));
    const images = each((side) => this.walkers[side].image);
    if (!numbersDiffer(cells, images, this.rules)) return undefined;
    return { ...watch.found, ...mapPair(cells, show) };
  }
}
