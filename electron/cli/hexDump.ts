import type { Result } from '../../protocol';
import type { Paint } from './verb';

const ROW_BYTES = 16;

export function hexDump({ chunks }: Result<'readMemory'>, paint: Paint): string {
  return chunks
    .flatMap(({ address, length, hex }) => {
      if (hex === undefined) return `${address}  ${paint('dim', `${length} unreadable bytes`)}`;
      const bytes = Buffer.from(hex, 'hex');
      return Array.from({ length: Math.ceil(length / ROW_BYTES) }, (_, index) => {
        const offset = index * ROW_BYTES;
        const row = bytes.subarray(offset, offset + ROW_BYTES);
        const digits = row.toString('hex').replace(/../g, '$& ');
        const text = row.toString('latin1').replace(/[^ -~]/g, '.');
        const start = (BigInt(address) + BigInt(offset)).toString(16);
        return `0x${start}  ${digits.padEnd(ROW_BYTES * 3)} ${paint('dim', text)}`;
      });
    })
    .join('\n');
}
