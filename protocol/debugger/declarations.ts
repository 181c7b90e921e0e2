import { z } from 'zod';
import { flag, internal, line, method, natural, text } from '../define';

/** Where a name is written, which settles which of several it means. */
export const writtenAt = {
  file: line(
    'Read the name as in this source file; by default as in the selected frame',
  ).optional(),
  line: z.int().min(1).optional().describe('With `file`: the line that the name is on'),
};

export const definitionParams = {
  name: line('Such as `Node`, `LIMIT` or `n->next`'),
  ...writtenAt,
};

export const Definition = z
  .object({
    kind: z.enum(['type', 'variable', 'function', 'member', 'enumerator', 'macro']),
    file: z.string(),
    line: z.int(),
    text: text('That line').optional(),
    byText: flag('Found by searching the sources, as the debug information does not have it'),
  })
  .meta({ id: 'Definition' });
export type Definition = z.infer<typeof Definition>;

export const LayoutRow = z
  .object({
    kind: z.enum(['member', 'base', 'padding']),
    name: z.string(),
    type: z.string().optional(),
    depth: natural('How many bases and anonymous members it is inside'),
    offset: natural('In bytes; absent for a virtual base').optional(),
    size: natural('In bytes, rounded down for bits'),
    bitOffset: natural('Within the byte at `offset`').optional(),
    bits: natural('The size of a bit-field, or of padding that is not whole bytes').optional(),
  })
  .meta({ id: 'LayoutRow' });
export type LayoutRow = z.infer<typeof LayoutRow>;

export const declarationMethods = {
  layout: method(
    'read',
    "A type's members, with their offsets and the padding between them",
    { type: line('A type, or an expression that has it or points to it'), ...writtenAt },
    z.object({
      type: z.string(),
      size: natural('In bytes'),
      alignment: z.int().optional(),
      padding: natural('Whole unused bytes, not counting those inside members').optional(),
      rows: z.array(LayoutRow).describe('By offset'),
      note: text('Why the padding cannot be told').optional(),
    }),
  ),
  ...internal({
    declarations: method(
      'read',
      'Where the debug information puts a name',
      definitionParams,
      z.object({
        declarations: z.array(
          Definition.pick({ kind: true, file: true, line: true }).extend({
            inner: text('The line is that of its type, and this word is further down').optional(),
          }),
        ),
      }),
    ),
  }),
};
