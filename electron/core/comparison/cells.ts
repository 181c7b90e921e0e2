import type { Block, Layout } from './memoryImage';

/** What the plugin has glibc fill freed memory with, and new memory. */
const FREED = 0xe9;
const UNTOUCHED = 0x16;
const MAX_SHOWN = 120;

/** A value inside a block. */
export interface Cell {
  block: Block;
  offset: number;
  layout: Layout;
  bits?: number[];
}

export const cellOf = (block: Block, index = 0): Cell => ({
  block,
  offset: index * block.layout.size,
  layout: block.layout,
});

export function partOf(cell: Cell, { offset, layout, bits }: Omit<Cell, 'block'>): Cell {
  return { block: cell.block, offset: cell.offset + offset, layout, bits };
}

export const addressOf = (cell: Cell) => cell.block.address + cell.offset;
export const linkOf = (cell: Cell) => cell.block.links[cell.offset];

export function bytesOf({ block, offset, layout, bits }: Cell): Buffer {
  const size = bits ? Math.ceil((bits[0]! + bits[1]!) / 8) : layout.size;
  return block.bytes.subarray(offset, offset + size);
}

export function unsignedOf(bytes: Buffer): bigint {
  return bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

export function numberOf(cell: Cell): bigint | number {
  const bytes = bytesOf(cell);
  if (cell.layout.kind === 'float') return floatOf(bytes);
  const [shift, width] = cell.bits ?? [0, bytes.length * 8];
  const value = unsignedOf(bytes) >> BigInt(shift!);
  const isSigned = cell.layout.kind === 'signed' || cell.layout.kind === 'char';
  return isSigned ? BigInt.asIntN(width!, value) : BigInt.asUintN(width!, value);
}

function floatOf(bytes: Buffer): number {
  if (bytes.length === 4) return bytes.readFloatLE();
  if (bytes.length === 8) return bytes.readDoubleLE();
  if (bytes.length < 10) return Number(unsignedOf(bytes));
  // The x87's 80-bit format.
  const top = bytes.readUInt16LE(8);
  const magnitude = (Number(bytes.readBigUInt64LE()) / 2 ** 63) * 2 ** ((top & 0x7fff) - 16383);
  return top & 0x8000 ? -magnitude : magnitude;
}

function isFilledWith(cell: Cell, pattern: number): boolean {
  const { bytes } = cell.block;
  const hasLikeNeighbour = bytes[cell.offset - 1] === pattern || bytes[cell.offset + 1] === pattern;
  return hasLikeNeighbour && bytesOf(cell).every((byte) => byte === pattern);
}

export const isFreed = (cell: Cell) => isFilledWith(cell, FREED);
export const hasPattern = (cell: Cell) => isFilledWith(cell, UNTOUCHED);
export const isUntouched = (cell: Cell) => cell.layout.size >= 4 && hasPattern(cell);

export function show(cell: Cell): string {
  if (isUntouched(cell)) return '<uninitialised>';
  const { kind, names, size } = cell.layout;
  const value = numberOf(cell);
  if (kind === 'bool' && value < 2) return String(value > 0);
  if (kind === 'char') return `${value} '${quote(bytesOf(cell)).slice(1, -1)}'`;
  if (kind === 'float' && size === 4) return shortestFloat(Number(value));
  return names?.[String(value)] ?? String(value);
}

function shortestFloat(value: number): string {
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(candidates.find((each) => Math.fround(each) === value) ?? value);
}

/** The bytes before the terminator, if they read as text. */
export function textOf(bytes: Buffer): Buffer | undefined {
  const end = bytes.indexOf(0);
  const text = end < 0 ? bytes : bytes.subarray(0, end);
  const isPrintable = (byte: number) => byte >= 32 || (byte >= 9 && byte <= 13) || byte === 27;
  return text.every(isPrintable) ? text : undefined;
}

/** Quoted, and if long, cut down to what surrounds `focus`. */
export function quote(text: Buffer | string, focus = 0): string {
  const start = focus < MAX_SHOWN * 0.75 ? 0 : focus - MAX_SHOWN / 2;
  const end = start + MAX_SHOWN;
  const part =
    typeof text === 'string' ? text.slice(start, end) : text.toString('utf8', start, end);
  return `${start > 0 ? '…' : ''}${JSON.stringify(part)}${text.length > end ? '…' : ''}`;
}

export function firstMismatch(left: ArrayLike<unknown>, right: ArrayLike<unknown>): number {
  let index = 0;
  while (index < left.length && left[index] === right[index]) index++;
  return index;
}
