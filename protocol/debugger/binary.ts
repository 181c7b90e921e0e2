import { z } from 'zod';
import { flag, line, method, more, natural, page, text, timeout } from '../define';
import { Address } from '../types';

const location = line('A function, FILE:LINE, or an address');
const label = (description: string) =>
  z
    .string()
    .max(1000)
    .regex(/^[^\n\r\0]*$/)
    .describe(description);

export const FunctionInfo = z.object({
  name: z.string(),
  address: Address,
  size: natural('In bytes').optional(),
  unnamed: flag('Known only from the unwind tables'),
  original: text('The name that the user replaced').optional(),
});
export type FunctionInfo = z.infer<typeof FunctionInfo>;

export const Referent = z.object({
  address: Address,
  kind: z.enum(['string', 'symbol', 'import']),
  text: text('The quoted string, or the name'),
});
export type Referent = z.infer<typeof Referent>;

export const Instruction = z.object({
  address: Address,
  bytes: text('In hex'),
  text: z.string(),
  file: z.string().optional(),
  line: z.int().optional(),
  source: text('The source line, on the first instruction of each').optional(),
  target: Address.optional().describe('Where a direct call or jump goes'),
  refers: Referent.optional().describe('What its operand is the address of'),
  variables: z.array(z.string()).optional().describe("Those it uses, of the user's naming"),
  comment: z.string().optional(),
});
export type Instruction = z.infer<typeof Instruction>;

export const Call = z.object({
  address: Address.describe('The calling instruction'),
  function: FunctionInfo.optional().describe('The other end; absent for an indirect call'),
  text: z.string(),
  tail: flag('A jump, not a call'),
});
export type Call = z.infer<typeof Call>;

const warning = text('Trouble with the saved names and comments').optional();

export const binaryMethods = {
  functions: method(
    'read',
    'A page of the functions of the executable or of a library',
    {
      ...page(200, 50_000),
      filter: text('Keep names that contain this text').optional(),
      library: text('Part of the path of a loaded library').optional(),
      timeout,
    },
    z.object({ functions: z.array(FunctionInfo), more, total: z.int(), warning }),
  ),
  disassemble: method(
    'read',
    'A page of the function around a location, with source lines',
    {
      location: location
        .optional()
        .describe("A function, FILE:LINE, or an address; by default the frame's pc"),
      start: natural('Index of the first instruction').optional(),
      count: page(200, 5000).count,
      around: flag('Centre the page on the location, instead of giving `start`'),
      flavor: z.enum(['att', 'intel']).optional().describe("x86 syntax; by default gdb's setting"),
      timeout,
    },
    z.object({
      function: FunctionInfo.optional(),
      instructions: z.array(Instruction),
      start: z.int(),
      more,
      total: natural('Instructions in the function'),
      index: natural('Index of the instruction at the location').optional(),
    }),
  ),
  lookup: method(
    'read',
    'Find the address of a symbol, or the symbol at an address',
    { location },
    z.object({
      address: Address,
      name: z.string().optional(),
      offset: z.int().optional(),
      kind: z.enum(['function', 'data', 'unknown']),
      file: z.string().optional(),
      line: z.int().optional(),
      binary: z.string().optional(),
      comment: z.string().optional(),
    }),
  ),
  callers: method(
    'read',
    'The direct calls to a function, from its own binary and from the executable',
    { location, ...page(200, 50_000), timeout },
    z.object({ calls: z.array(Call), more, total: z.int() }),
  ),
  callees: method(
    'read',
    'The calls from a function',
    { location, ...page(200, 50_000), timeout },
    z.object({ calls: z.array(Call), more, total: z.int() }),
  ),
  nameFunction: method(
    'action',
    'Name a function; saved per binary',
    { location, name: label('Empty to forget it') },
    FunctionInfo.extend({ warning }),
  ),
  comment: method(
    'action',
    'Comment on an address; saved per binary',
    { location, text: label('Empty to forget it') },
    z.object({ address: Address, warning }),
  ),
};
