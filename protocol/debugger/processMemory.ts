import { z } from 'zod';
import { flag, line, method, more, natural, page, text, timeout } from '../define';
import { Address, scope } from '../types';

export const ChunkState = z.enum(['used', 'free', 'corrupt']);

export const HeapChunk = z.object({
  address: Address.describe('What `malloc` returned'),
  size: natural("In bytes, with malloc's own word; 0 if that is overwritten"),
  state: ChunkState,
  bin: z
    .enum(['tcache', 'fast', 'unsorted', 'small', 'large', 'top'])
    .optional()
    .describe('Where a free one is kept'),
  arena: natural('0 is the main one. Absent for a chunk with a mapping of its own').optional(),
  problem: text('What is wrong with a corrupt one').optional(),
  preview: text('How a used one begins: quoted text, or hex').optional(),
});
export type HeapChunk = z.infer<typeof HeapChunk>;

export const ChainLink = z.object({
  value: text('In hex'),
  region: text('If it is an address: `stack`, `heap`, `mapped` or the name of a file').optional(),
  symbol: text('Such as `main+4`').optional(),
  code: flag('It is the address of code'),
});
export type ChainLink = z.infer<typeof ChainLink>;

export const PointerChain = z.object({
  name: text("A register, or the word's offset, such as `+0x10`"),
  address: Address.optional().describe('Of the word'),
  marks: z.array(z.string()).describe('The registers that point to the word'),
  links: z.array(ChainLink).describe('Its value, then what each points to'),
  text: text('The quoted string or the instruction that the last points to').optional(),
  ends: z.enum(['loop', 'limit']).optional().describe('Why it was not followed further'),
});
export type PointerChain = z.infer<typeof PointerChain>;

export const MemoryMatch = z.object({
  address: Address,
  region: text('`stack`, `heap`, `mapped` or the name of a file'),
  symbol: z.string().optional(),
  preview: text('What is there: quoted text, or hex'),
});
export type MemoryMatch = z.infer<typeof MemoryMatch>;

const tally = z.object({ chunks: z.int(), bytes: z.int() });
const warnings = z.array(z.string()).describe('What could not be looked at');

export const processMemoryMethods = {
  heap: method(
    'read',
    "A page of the chunks of glibc's heap, checked for corruption",
    {
      state: ChunkState.optional().describe('Only those in this state'),
      holding: line('Only the one that holds this address or pointer').optional(),
      ...page(200, 50_000),
      timeout,
    },
    z.object({
      chunks: z.array(HeapChunk),
      more,
      total: natural('How many match'),
      used: tally,
      free: tally,
      corrupt: HeapChunk.optional().describe('The first corrupt chunk, on any page'),
      warnings,
    }),
  ),
  pointers: method(
    'read',
    'Follow each word of the stack or of other memory, or each register, as far as it points',
    {
      address: line('Where the words begin; by default the stack pointer').optional(),
      registers: flag('The general registers instead'),
      ...page(32, 1000),
      ...scope,
    },
    z.object({ chains: z.array(PointerChain), more }),
  ),
  searchMemory: method(
    'read',
    "Find text, bytes or a pointer in the program's memory",
    {
      pattern: z.string().min(1).max(4096).describe('What to find'),
      kind: z
        .enum(['text', 'bytes', 'pointer'])
        .default('text')
        .describe('UTF-8; hex, with `??` for any byte; or an expression for an address'),
      region: text('Only regions whose name contains this, such as `heap` or `libc`').optional(),
      ...page(200, 10_000),
      timeout,
    },
    z.object({ matches: z.array(MemoryMatch), more, warnings }),
  ),
};
