import { addressOf, bytesOf, show, type Cell } from './cells';
import type { Found } from './graphWalk';
import { isNumeric, numbersDiffer } from './leaves';
import type { Leniency } from './leniency';
import { each, mapPair, SIDES, together, type Pair } from './pair';
import type { Side } from './side';
import { variableDifferences } from './variables';

const MAX_PINS = 4;
const MAX_PIN_BYTES = 64;
const MAX_SUSPECTS = 200;
const RED_ZONE = 128;

/** A difference that may have been made out of sight. */
export interface Pin {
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
export class Pins {
  private readonly pins: Pin[] = [];
  private wereHeld: boolean[] = [];

  constructor(
    private readonly sides: Pair<Side>,
    private readonly leniency: Leniency,
  ) {}

  /** Those of the latest move's differences that could be pinned. */
  candidates(differences: Found[]): Pin[] {
    if (this.pins.length >= MAX_PINS) return [];
    const { mirror, sample } = this.sides.left;
    return differences.flatMap((found) => {
      const { cells, trail } = found;
      if (!cells || SIDES.some((side) => !cells[side].block.address) || this.has(found)) return [];
      const hex = mapPair(cells, (cell) => bytesOf(cell).toString('hex', 0, MAX_PIN_BYTES));
      if (SIDES.some((side) => !hex[side])) return [];
      const { block, layout, bits } = cells.left;
      const isOnStack = addressOf(cells.left) >= Number(sample.stackPointer) - RED_ZONE;
      const isStatic = trail.declared?.left.block === block.id;
      const isFixed = isStatic || (!isOnStack && addressOf(cells.left) === addressOf(cells.right));
      const isLoose = isFixed && isNumeric(cells.left) && found.type === layout.name && !bits;
      const isNewInView = !isOnStack && block.since >= mirror.captures;
      return { found, cells, hex, isNewInView, isStatic, isLoose };
    });
  }

  /** What differs just now behind `void *` and in what unions point to. */
  async untyped(limit?: number): Promise<Pin[]> {
    const mirrors = await together((side) => this.sides[side].untypedView(limit));
    const found = variableDifferences(mirrors, { leniency: this.leniency, max: MAX_SUSPECTS });
    return this.candidates(found.filter(({ trail }) => trail.untyped));
  }

  /** Those whose memory has their two values just now. */
  async heldAlready(candidates: Pin[]): Promise<Pin[]> {
    const held: Pin[] = [];
    for (const pin of candidates) {
      const now = await together((side) =>
        this.sides[side].read(addressOf(pin.cells[side]), pin.hex[side].length / 2),
      );
      if (SIDES.every((side) => now[side] === pin.hex[side])) held.push(pin);
    }
    return held;
  }

  /** Gives the right the left's values. False if they are not where they were in an earlier run. */
  async level(pins: Pin[]): Promise<boolean> {
    const held = await this.heldAlready(pins);
    for (const { cells, hex } of held)
      await this.sides.right.write(addressOf(cells.right), hex.left);
    return held.length > 0;
  }

  add(pin: Pin): void {
    this.pins.push(pin);
    for (const side of SIDES)
      this.sides[side].pin(addressOf(pin.cells[side]), pin.hex[side].length / 2);
  }

  has({ cells }: Found): boolean {
    return !!cells && this.pins.some((pin) => addressOf(pin.cells.left) === addressOf(cells.left));
  }

  held(): Found[] {
    return this.pins.flatMap((pin, index) => this.differenceAt(pin, index) ?? []);
  }

  /** The differences that have appeared since the last check. */
  check(): Found[] {
    const now = this.pins.map((pin, index) => this.differenceAt(pin, index));
    const appeared = now.flatMap((found, index) => (found && !this.wereHeld[index] ? found : []));
    this.wereHeld = now.map(Boolean);
    return appeared;
  }

  private differenceAt(pin: Pin, index: number): Found | undefined {
    const hex = each((side) => this.sides[side].sample.pinned?.[index] ?? '');
    if (SIDES.every((side) => hex[side] === pin.hex[side])) return pin.found;
    if (!pin.isLoose) return undefined;
    const cells = mapPair(pin.cells, (cell, side) => ({
      ...cell,
      offset: 0,
      block: { ...cell.block, address: addressOf(cell), bytes: Buffer.from(hex[side], 'hex') },
    }));
    const mirrors = each((side) => this.sides[side].mirror);
    if (!numbersDiffer(cells, mirrors, this.leniency)) return undefined;
    return { ...pin.found, ...mapPair(cells, show) };
  }
}
