import { z } from 'zod';
import { internal, line, method, natural, text, timeout } from '../define';
import { Address } from '../types';
import { FunctionInfo } from './binary';

export const functionLocation = line(
  "A function or an address in it; by default the frame's pc",
).optional();

export const DecompiledToken = z.object({
  start: natural("Its index in the line's text"),
  text: z.string(),
  kind: z.enum(['function', 'variable', 'data', 'string']),
  address: Address.optional().describe('Of all but a local variable'),
});
export type DecompiledToken = z.infer<typeof DecompiledToken>;

export const DecompiledLine = z.object({
  text: text("With the user's names and comments"),
  address: Address.optional().describe('Where to break, if it has code of its own'),
  ranges: z
    .array(z.object({ start: Address, end: Address }))
    .optional()
    .describe('All of its code'),
  tokens: z.array(DecompiledToken).optional().describe('The names and strings in it'),
});
export type DecompiledLine = z.infer<typeof DecompiledLine>;

export const Decompilation = z.object({
  function: FunctionInfo,
  lines: z.array(DecompiledLine),
  index: natural('Index of the line at the location').optional(),
  warning: text('What the lines leave out, such as a handler of exceptions').optional(),
});
export type Decompilation = z.infer<typeof Decompilation>;

export const decompiledMethods = {
  nameVariable: method(
    'action',
    'Name a variable of a decompiled function; saved per binary',
    {
      location: functionLocation,
      variable: line('Its present name'),
      name: z.string().max(200).describe('Empty to forget it'),
    },
    z.object({ name: z.string(), warning: text('Trouble with the saved names').optional() }),
  ),
  ...internal({
    decompiled: method(
      'read',
      'A function as it was decompiled, or else the job that the decompiler needs',
      { location: functionLocation, timeout },
      z.object({
        address: Address.describe('Of the location'),
        function: FunctionInfo,
        decompilation: Decompilation.optional(),
        job: text('One line for the decompiler').optional(),
      }),
    ),
  }),
};
