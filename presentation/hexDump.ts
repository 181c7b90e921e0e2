import type { Result } from '../protocol';
import type { Paint } from './paint';

const ROW_BYTES = 16;

/** How a byte is shown beside its digits. */
export const characterOf = (byte: number, unprintable = '.'): string =>
  byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : unprintable;

export function hexDump({ chunks }: Result<'readMemory'>, paint: Paint): string {
  return chunks
    .flatMap(({ address, length, hex }) => {
      if (hex === undefined) return `${address}  ${paint('dim', `${length} unreadable bytes`)}`;
      const bytes = hex.match(/../g) ?? [];
      return Array.from({ length: Math.ceil(length / ROW_BYTES) }, (_, index) => {
        const offset = index * ROW_BYTES;
        const row = bytes.slice(offset, offset + ROW_BYTES);
        const digits = row.join(' ');
        const text = row.map((byte) => characterOf(parseInt(byte, 16))).join('');
        const start = (BigInt(address) + BigInt(offset)).toString(16);
        return `0x${start}  ${digits.padEnd(ROW_BYTES * 3)} ${paint('dim', text)}`;
      });
    })
    .join('\n');
}
