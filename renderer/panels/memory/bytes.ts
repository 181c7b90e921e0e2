import type { Result } from '../../../protocol';

export type Block = Result<'readMemory'>;

export const ADDRESS_SPACE = 2n ** 64n;

export const toHex = (address: bigint): string => `0x${address.toString(16)}`;

/** Null where memory is unreadable, and undefined outside the block. */
export function byteAt(block: Block | undefined, address: bigint): number | null | undefined {
  for (const chunk of block?.chunks ?? []) {
    const offset = Number(address - BigInt(chunk.address));
    if (offset < 0 || offset >= chunk.length) continue;
    return chunk.hex === undefined
      ? null
      : parseInt(chunk.hex.slice(2 * offset, 2 * offset + 2), 16);
  }
  return undefined;
}

/** The bytes from an address, as far as they are known. */
export function bytesFrom(block: Block | undefined, address: bigint, most: number): number[] {
  const bytes: number[] = [];
  for (let offset = 0; offset < most; offset++) {
    const byte = byteAt(block, address + BigInt(offset));
    if (typeof byte !== 'number') break;
    bytes.push(byte);
  }
  return bytes;
}

export const digitsOf = (byte: number): string => byte.toString(16).padStart(2, '0');
