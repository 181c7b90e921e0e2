import { addressOf, bytesOf, cellOf, unsignedOf, type Cell } from './cells';
import { haveSameBytes } from './leaves';
import type { Block } from './memoryImage';
import { each, mapPair, SIDES, type Pair } from './pair';
import type { Trail } from './trail';

/** Beyond this many pairs of a pointer and an array, the rest are not looked at. */
const MAX_PAIRS = 200_000;

interface Reached {
  trail: Trail;
  cells: Pair<Cell>;
}

/** Two pointers into the same array differ if their indices do, whatever the elements hold. */
export class Cursors {
  private readonly arrays: Reached[] = [];
  private pointers: Reached[] = [];

  addArray(trail: Trail, cells: Pair<Cell>): void {
    if (cells.left.layout.size === cells.right.layout.size) this.arrays.push({ trail, cells });
  }

  addAllocation(pointer: Trail, blocks: Pair<Block>): void {
    const cells = mapPair(blocks, (block) => ({
      ...cellOf(block),
      layout: { ...block.layout, size: block.bytes.length, element: block.layout },
    }));
    this.addArray(pointer, cells);
  }

  addPointer(trail: Trail, cells: Pair<Cell>): void {
    if (!haveSameBytes(cells)) this.pointers.push({ trail, cells });
  }

  takeApart(): (Reached & { shown: Pair<string> })[] {
    const pointers = this.pointers.slice(0, MAX_PAIRS / (this.arrays.length + 1));
    this.pointers = [];
    return pointers.flatMap((pointer) => {
      const targets = mapPair(pointer.cells, (cell) => Number(unsignedOf(bytesOf(cell))));
      for (const { trail, cells } of this.arrays) {
        const { size, element } = cells.left.layout;
        const left = targets.left - addressOf(cells.left);
        if (left < 0 || left >= size || !element?.size) continue;
        const offsets = { left, right: targets.right - addressOf(cells.right) };
        if (left === offsets.right) return [];
        // Text that differs and is excused, as the program's own path is, has other positions too.
        if (element.kind === 'char' && !haveSameBytes(cells)) continue;
        const isInside = (offset: number) =>
          offset >= 0 && offset < size && !(offset % element.size);
        if (!SIDES.every((side) => isInside(offsets[side]))) continue;
        const shown = each((side) => `${trail.path} + ${offsets[side] / element.size}`);
        return { ...pointer, shown };
      }
      return [];
    });
  }
}
