import type { DebugProtocol } from '@vscode/debugprotocol';
import { DriverError, type Instruction } from '../../protocol';
import { ifAvailable } from '../core';
import type { Adapter, Requests } from './adapter';

const MAX_BYTES = 1 << 20;
const MAX_INSTRUCTIONS = 5000;

export function offsetAddress(reference: string, offset: number | bigint = 0): string {
  if (/^(0x[\da-f]+|\d+)$/i.test(reference))
    return `0x${BigInt.asUintN(64, BigInt(reference) + BigInt(offset)).toString(16)}`;
  throw new DriverError('invalid_params', `"${reference}" is not an address.`);
}

export const machineRequests: Requests = {
  async readMemory({ memoryReference, offset, count }: DebugProtocol.ReadMemoryArguments, adapter) {
    const address = offsetAddress(memoryReference, offset);
    if (count === 0) return { address, data: '' };
    const { chunks } = await adapter.call('readMemory', {
      address,
      length: Math.min(count, MAX_BYTES),
    });
    const hole = chunks.findIndex(({ hex }) => hex === undefined);
    const readable = (hole < 0 ? chunks : chunks.slice(0, hole)).map(({ hex }) => hex).join('');
    const data = Buffer.from(readable, 'hex').toString('base64');
    return { address, data, unreadableBytes: chunks[hole]?.length };
  },

  async writeMemory(
    { memoryReference, offset, data }: DebugProtocol.WriteMemoryArguments,
    adapter,
  ) {
    const address = offsetAddress(memoryReference, offset);
    const hex = Buffer.from(data, 'base64').toString('hex');
    if (!hex) return { bytesWritten: 0 };
    const { length } = await adapter.call('writeMemory', { address, hex });
    adapter.stop = { ...adapter.stop, snapshot: undefined };
    return { bytesWritten: length };
  },

  /** The editor counts on exactly as many as it asks for, so what cannot be read is marked. */
  async disassemble(args: DebugProtocol.DisassembleArguments, adapter) {
    const { memoryReference, offset, instructionOffset: first = 0, instructionCount } = args;
    if (Math.abs(first) + instructionCount > MAX_INSTRUCTIONS)
      throw new DriverError(
        'limit',
        `At most ${MAX_INSTRUCTIONS} instructions can be read at once.`,
      );
    const address = offsetAddress(memoryReference, offset);
    const earlier = await before(adapter, address, Math.max(-first, 0));
    const later = await from(adapter, address, Math.max(first + instructionCount, 0));
    const listed = [...earlier, ...later].slice(Math.max(first, 0)).slice(0, instructionCount);
    return { instructions: listed.map((each) => describeInstruction(adapter, each)) };
  },
};

type Decoded = Instruction & { symbol?: string };

const unreadable = (address: string): Decoded => ({ address, bytes: '', text: '??' });

/** The instructions of one function around an address: `reach` each way, as far as it has them. */
async function around(adapter: Adapter, location: string, reach: number): Promise<Decoded[]> {
  const count = Math.min(2 * reach + 2, MAX_INSTRUCTIONS);
  const page = await ifAvailable(adapter.call('disassemble', { location, around: true, count }));
  return (page?.instructions ?? []).map((each) => ({ ...each, symbol: page!.function?.name }));
}

async function from(adapter: Adapter, address: string, count: number): Promise<Decoded[]> {
  const found: Decoded[] = [];
  for (let next = address; found.length < count;) {
    const page = await around(adapter, next, count - found.length);
    const later = page.filter((each) => BigInt(each.address) >= BigInt(next));
    const missing = later.length > 0 ? 0 : count - found.length;
    for (let at = 0; at < missing; at++) later.push(unreadable(offsetAddress(next, at)));
    found.push(...later);
    next = offsetAddress(later.at(-1)!.address, later.at(-1)!.bytes.length >> 1);
  }
  return found.slice(0, count);
}

async function before(adapter: Adapter, address: string, count: number): Promise<Decoded[]> {
  const found: Decoded[] = [];
  for (let end = address; found.length < count; end = found[0]!.address) {
    const page = await around(adapter, offsetAddress(end, -1), count - found.length);
    const earlier = page.filter((each) => BigInt(each.address) < BigInt(end));
    const missing = earlier.length > 0 ? 0 : count - found.length;
    for (let back = missing; back > 0; back--) earlier.push(unreadable(offsetAddress(end, -back)));
    found.unshift(...earlier);
  }
  return found.slice(found.length - count);
}

function describeInstruction(
  adapter: Adapter,
  decoded: Decoded,
): DebugProtocol.DisassembledInstruction {
  const { address, bytes, text, file, line, symbol } = decoded;
  const place = file ? adapter.placeOf(file, line) : undefined;
  return {
    address,
    instruction: text,
    instructionBytes: bytes.replace(/..(?!$)/g, '$& '),
    symbol,
    location: place?.source,
    line: place?.line,
    presentationHint: bytes ? undefined : 'invalid',
  };
}
