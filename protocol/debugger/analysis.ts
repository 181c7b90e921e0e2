import { z } from 'zod';
import { flag, line, method, more, natural, page, text, timeout } from '../define';
import { Address } from '../types';
import { Instruction, FunctionInfo } from './binary';

const library = text('Part of the path of a loaded library; by default the executable').optional();

export const StringInfo = z.object({
  address: Address.optional().describe('Absent in a part of the file that is not loaded'),
  text: text('At most 1,000 characters'),
  length: natural('In bytes'),
  offset: natural('In the file'),
  section: z.string().optional(),
});
export type StringInfo = z.infer<typeof StringInfo>;

export const Reference = z.object({
  address: Address.describe('Of the instruction, or of the pointer'),
  function: text('The function that it is in').optional(),
  kind: z
    .enum(['call', 'jump', 'data', 'pointer'])
    .describe('`data` is any other instruction, and `pointer` a word of data'),
  text: text('The instruction, or the variable or section that holds the pointer'),
  target: Address.describe('What it names: perhaps a stub, a slot or a part of the whole'),
});
export type Reference = z.infer<typeof Reference>;

export const BasicBlock = z.object({
  start: Address,
  end: Address.describe('Just past its last instruction'),
  successors: z
    .array(Address)
    .describe("Blocks of this function; a branch's target comes before the next block"),
  exit: z
    .enum(['next', 'jump', 'branch', 'table', 'return', 'tail', 'stop', 'unknown'])
    .describe(
      'How it ends. `tail` jumps out of the function, `stop` never goes on, and `unknown` is an indirect jump with no table',
    ),
  leaves: Address.optional().describe('Where it jumps or branches to, outside the function'),
  instructions: z.array(Instruction).optional(),
});
export type BasicBlock = z.infer<typeof BasicBlock>;

export const Protection = z.object({
  name: z.enum(['pie', 'nx', 'relro', 'canary', 'fortify', 'branches', 'stripped']),
  state: z.enum(['yes', 'partial', 'no', 'unknown']),
  detail: text('What in the file says so'),
});
export type Protection = z.infer<typeof Protection>;

export const analysisMethods = {
  strings: method(
    'read',
    "A page of the printable text in a binary's data",
    {
      filter: text('Keep those that contain this, in any case').optional(),
      minLength: z.int().min(1).max(1000).default(4).describe('The fewest characters'),
      all: flag('The whole file, with its code and what is not loaded, as strings(1) does'),
      library,
      ...page(200, 50_000),
      timeout,
    },
    z.object({ strings: z.array(StringInfo), more }),
  ),
  xrefs: method(
    'read',
    'What refers to code or data, in its own binary and in the executable',
    {
      location: line('A function, a variable, an import or an address'),
      whole: flag('Also to any other part of the string or variable there'),
      ...page(200, 50_000),
      timeout,
    },
    z.object({
      address: Address,
      name: text('The symbol or the quoted string there').optional(),
      references: z.array(Reference),
      more,
      warning: text('What could not be searched').optional(),
    }),
  ),
  cfg: method(
    'read',
    'The control-flow graph of a function',
    {
      location: line("A function or an address in it; by default the frame's pc").optional(),
      instructions: flag("Add each block's instructions"),
      timeout,
    },
    z.object({ function: FunctionInfo, blocks: z.array(BasicBlock) }),
  ),
  protections: method(
    'read',
    'The hardening that a binary was built with',
    { library },
    z.object({ binary: z.string(), protections: z.array(Protection) }),
  ),
};
