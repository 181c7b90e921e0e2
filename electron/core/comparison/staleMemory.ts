import { addressOf, bytesOf, type Cell } from './cells';
import type { Block } from './memoryImage';
import { SIDES, type Pair } from './pair';

/**
 * Memory that differed before it mattered: a variable that is not yet set, or whatever differed
 * when the comparison began. It does not count until one side writes something else there.
 */
export class StaleMemory {
  private variables = new Map<string, Pair<Block>>();
  private previous = new Map<string, Pair<Block>>();
  private readonly inherited = new Map<Block, Pair<Block>>();
  /** Copying a struct copies its unset members too. */
  private readonly unsetMembers = new Set<string>();

  /** Variables that are not noted again after this are forgotten. */
  nextStop(): void {
    this.previous = this.variables;
    this.variables = new Map();
  }

  /** Takes the bytes of a variable for garbage if it is new here, or if `isUnset`. */
  note(key: string, blocks: Pair<Block>, isUnset: boolean): void {
    this.variables.set(key, (!isUnset && this.previous.get(key)) || blocks);
  }

  knows(key: string): boolean {
    return this.previous.has(key);
  }

  inherit(blocks: Pair<Block>): void {
    this.inherited.set(blocks.left, blocks);
  }

  /** Addresses may change from run to run. */
  nextRun(): void {
    this.variables.clear();
    this.inherited.clear();
  }

  isUnset(cells: Pair<Cell>): boolean {
    return anyHolds(this.variables.values(), cells);
  }

  /** `member` names the struct member that the cells are, or are in. */
  excuses(cells: Pair<Cell>, member?: string): boolean {
    const copy =
      member && [member, ...SIDES.map((side) => bytesOf(cells[side]).toString('hex'))].join();
    if (this.isUnset(cells)) {
      if (copy) this.unsetMembers.add(copy);
      return true;
    }
    return (!!copy && this.unsetMembers.has(copy)) || anyHolds(this.inherited.values(), cells);
  }
}

function anyHolds(earlier: Iterable<Pair<Block>>, cells: Pair<Cell>): boolean {
  for (const { left, right } of earlier) {
    if (holds(left, cells.left) && holds(right, cells.right)) return true;
  }
  return false;
}

function holds(earlier: Block, cell: Cell): boolean {
  const offset = addressOf(cell) - earlier.address;
  if (offset < 0 || offset >= earlier.bytes.length) return false;
  if (!earlier.address && earlier.id !== cell.block.id) return false;
  const bytes = bytesOf(cell);
  return bytes.equals(earlier.bytes.subarray(offset, offset + bytes.length));
}
