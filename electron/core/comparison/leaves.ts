import {
  addressOf,
  bytesOf,
  hasPattern,
  isFreed,
  isUntouched,
  linkOf,
  numberOf,
  quote,
  show,
  unsignedOf,
  type Cell,
} from './cells';
import type { IgnoreRules } from './ignoreRules';
import type { MemoryImage } from './memoryImage';
import { mapPair, other, SIDES, type Pair } from './pair';

const NUMERIC = new Set(['signed', 'unsigned', 'char', 'bool', 'float']);
const MAX_SLACK = 24;
const SOME_ADDRESS = 'non-null';

export const isNumeric = (cell: Cell) => NUMERIC.has(cell.layout.kind);

export function haveSameBytes({ left, right }: Pair<Cell>): boolean {
  return bytesOf(left).equals(bytesOf(right));
}

export function numbersDiffer(
  cells: Pair<Cell>,
  images: Pair<MemoryImage>,
  rules: IgnoreRules,
): boolean {
  if (SIDES.some((side) => !bytesOf(cells[side]).length || isFreed(cells[side]))) return false;
  const { left, right } = mapPair(cells, numberOf);
  const isFloat = typeof left === 'number' || typeof right === 'number';
  const isSame = isFloat ? rules.sameFloat(Number(left), Number(right)) : left === right;
  if (isSame || isOneEnumerator(cells) || isSlack(cells)) return false;
  return !SIDES.every((side) => isInAddress(cells[side], images[side]));
}

/** An enumerator that is added renumbers those after it. */
function isOneEnumerator(cells: Pair<Cell>): boolean {
  const { left, right } = mapPair(cells, (cell) => cell.layout.names?.[String(numberOf(cell))]);
  return left !== undefined && left === right;
}

/** An allocation is rounded up, and only the bytes that were asked for get the pattern. */
function isSlack(cells: Pair<Cell>): boolean {
  const sizes = mapPair(cells, ({ block }) => block.bytes.length);
  if (sizes.left === sizes.right && cells.left.layout.size > 1) return false;
  return SIDES.some(
    (side) =>
      sizes[side] - cells[side].offset <= MAX_SLACK &&
      !unsignedOf(bytesOf(cells[side])) &&
      hasPattern(cells[other(side)]),
  );
}

/** An address stays an address when it is kept in an integer. */
function isInAddress(cell: Cell, image: MemoryImage): boolean {
  const start = cell.offset - (addressOf(cell) % 8);
  if (start < 0 || start + 8 > cell.block.bytes.length) return false;
  const word = cell.block.bytes.readBigUInt64LE(start);
  return word > 1n << 40n && image.isAddress(word);
}

/** How two pointers differ in themselves: in being null, or in the function that they name. */
export function pointersDiffer(
  cells: Pair<Cell>,
  images: Pair<MemoryImage>,
): Pair<string> | undefined {
  const names = mapPair(cells, (cell) => linkOf(cell)?.text);
  if (names.left && names.right)
    return names.left === names.right ? undefined : (names as Pair<string>);
  if (haveSameBytes(cells) || SIDES.some((side) => isFreed(cells[side]))) return undefined;
  const kinds = mapPair(cells, (cell, side) => kindOfPointer(cell, images[side]));
  return kinds.left === kinds.right
    ? undefined
    : mapPair(kinds, (kind, side) => names[side] ?? kind);
}

function kindOfPointer(cell: Cell, image: MemoryImage): string {
  const value = unsignedOf(bytesOf(cell));
  if (value === 0n) return 'NULL';
  if (isUntouched(cell)) return '<uninitialised>';
  // A small number is a tag or a count. A large one may be an address that is no longer mapped.
  const isAddress = image.isAddress(value) || (value > 1n << 32n && value < 1n << 48n);
  return isAddress ? SOME_ADDRESS : `0x${value.toString(16)}`;
}

export function showKey(key: Cell, image: MemoryImage): string {
  if (isNumeric(key)) return key.layout.kind === 'char' ? String(numberOf(key)) : show(key);
  const link = linkOf(key);
  const text = link?.shape === 'string' && image.blocks.get(link.blocks?.[0] ?? '');
  return text ? quote(text.bytes) : '…';
}
