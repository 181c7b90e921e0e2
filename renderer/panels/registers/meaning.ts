import type { Register } from '../../../protocol';

const X86_FLAGS = { CF: 0n, PF: 2n, AF: 4n, ZF: 6n, SF: 7n, TF: 8n, IF: 9n, DF: 10n, OF: 11n };
/** Anything larger is more likely an address or a bit pattern than a quantity. */
const LARGEST_QUANTITY = 2n ** 32n;

/** A second reading of a register's hex, where one helps: its flags, or a small signed number. */
export function meaningOf({ name, value }: Register): string | undefined {
  if (!/^0x[0-9a-f]{1,16}$/.test(value)) return undefined;
  const bits = BigInt(value);
  if (name === 'eflags') {
    const set = Object.entries(X86_FLAGS).filter(([, bit]) => (bits >> bit) & 1n);
    return set.map(([flag]) => flag).join(' ');
  }
  const signed = BigInt.asIntN(64, bits);
  return bits > 9n && signed < LARGEST_QUANTITY && signed > -LARGEST_QUANTITY
    ? `${signed}`
    : undefined;
}

export const mayBeAddress = (value: string): boolean => /^0x[0-9a-f]{6,12}$/.test(value);
