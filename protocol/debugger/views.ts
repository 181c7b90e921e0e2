// A value seen as a whole: as a graph, a table, an image or a text.
import { z } from 'zod';
import { flag, line, method, more, natural, page, text } from '../define';
import { Address, scope, Value } from '../types';

const subject = {
  expression: line('The value; it may have no side effects'),
  within: line('Evaluate in the nearest frame of this function, if there is one').optional(),
  ...scope,
};
const size = (description: string) => line(`${description}, as an expression`).optional();
const upTo = (most: number, initial: number, description: string) =>
  z.int().min(1).max(most).default(initial).describe(description);

export const GraphField = z.object({
  name: z.string(),
  value: z.string(),
  pointer: z
    .enum(['node', 'null', 'dangling', 'freed', 'unfollowed'])
    .optional()
    .describe(
      'Where it leads. `dangling` is unreadable memory, and `freed` a free block of malloc',
    ),
});
export type GraphField = z.infer<typeof GraphField>;

export const GraphNode = z.object({
  id: text('The same at each stop, while the object stays where it is'),
  address: Address.optional().describe('Absent for a value that is not in memory'),
  type: z.string(),
  expression: text('Evaluates to this very object').optional(),
  fields: z.array(GraphField),
  moreFields: flag('It has more members or elements than are listed'),
  variables: z.array(z.string()).describe('The locals that point into it'),
});
export type GraphNode = z.infer<typeof GraphNode>;

export const GraphEdge = z.object({
  from: z.string(),
  to: z.string(),
  label: text('The name of the field'),
  kind: z
    .enum(['back', 'cycle', 'shared'])
    .optional()
    .describe(
      'Absent for the first way to a node. `back` answers a link the other way, as `prev` does; `cycle` leads to a node on the way here',
    ),
});
export type GraphEdge = z.infer<typeof GraphEdge>;

export const PixelFormat = z
  .enum([
    'gray8',
    'gray16',
    'gray32f',
    'gray64f',
    'rgb565',
    'rgb8',
    'bgr8',
    'rgba8',
    'bgra8',
    'argb8',
    'bgrx8',
    'rgb32f',
    'rgba32f',
  ])
  .describe('The channels in the order of memory, and the bits of each');
export type PixelFormat = z.infer<typeof PixelFormat>;

export const PIXEL_BYTES: Record<PixelFormat, number> = {
  ...{ gray8: 1, gray16: 2, gray32f: 4, gray64f: 8, rgb565: 2, rgb8: 3, bgr8: 3 },
  ...{ rgba8: 4, bgra8: 4, argb8: 4, bgrx8: 4, rgb32f: 12, rgba32f: 16 },
};

export const viewMethods = {
  graph: method(
    'read',
    'The objects that a value leads to by raw and smart pointers, nearest first',
    {
      ...subject,
      limit: upTo(5000, 200, 'How many nodes at most'),
      follow: z.array(z.string()).optional().describe('Follow only the members of these names'),
    },
    z.object({
      nodes: z.array(GraphNode),
      edges: z.array(GraphEdge),
      more: z.boolean().describe('Whether a limit left something out'),
      heapUnchecked: flag('The heap is too large to tell which pointers are `freed`'),
      root: GraphField.optional().describe('The value itself, if it is a pointer'),
    }),
  ),
  table: method(
    'read',
    'Part of a matrix, of nested containers, or of an array of structs with a column a member',
    {
      ...subject,
      rows: size('How many rows a pointer has'),
      columns: size('How many elements make a row'),
      stride: size('Elements from one row to the next'),
      ...page(100, 10_000),
      startColumn: natural('Index of the first column').default(0),
      columnCount: upTo(10_000, 64, 'How many columns at most'),
      sample: flag('Spread the rows and columns evenly over the whole table'),
    },
    z.object({
      columns: z.array(z.string()),
      rows: z.array(z.object({ name: z.string(), cells: z.array(z.string()) })),
      totalRows: natural('Absent where only a walk would tell').optional(),
      totalColumns: natural('Of the widest of these rows'),
      rowStep: natural('Above 1 in a sample'),
      columnStep: natural('Above 1 in a sample'),
      more,
    }),
  ),
  image: method(
    'read',
    'Rows of a buffer of pixels; a call gives about a megabyte at most',
    {
      ...subject,
      width: size('Pixels in a row'),
      height: size('How many rows'),
      stride: size('Bytes from one row to the next'),
      format: PixelFormat.optional(),
      start: natural('The first row').default(0),
    },
    z.object({
      address: Address,
      width: z.int(),
      height: z.int(),
      stride: z.int(),
      format: PixelFormat,
      count: natural('How many rows `data` holds'),
      data: text('In base64, without the padding between rows'),
      unreadable: z.array(z.int()).describe('Rows that could not be read, and are given as zeros'),
      more,
    }),
  ),
  text: method(
    'read',
    'A long string as it is, without quotes or escapes',
    {
      ...subject,
      length: size('How many characters, if no NUL ends it'),
      start: natural("Index of the first character, in the string's own units").default(0),
      count: upTo(1 << 22, 1 << 20, 'How many characters at most'),
    },
    z.object({
      text: text('A byte that is not UTF-8 is spelled as in `\\xff`'),
      total: natural('Its length, when that is known').optional(),
      next: natural('The `start` of the next page'),
      error: text('Why the rest cannot be read').optional(),
      more,
    }),
  ),
  findElements: method(
    'read',
    'The elements of an array or container whose key or value holds some text',
    {
      ...subject,
      text: line('Compared with each key, number and string, whatever its case'),
      exact: flag('The whole key, number or string must be this text, in this case'),
      only: z.enum(['keys', 'values']).optional().describe('Where to look'),
      length: size('How many elements a pointer has'),
      start: natural('Index of the first element to look at').default(0),
      count: upTo(1000, 100, 'How many matches at most'),
      limit: upTo(100_000_000, 1_000_000, 'How many elements to look at, at most'),
    },
    z.object({
      matches: z.array(
        z.object({
          index: z.int(),
          element: Value,
          path: text('The part of the element that matched, such as `.name`').optional(),
        }),
      ),
      next: natural('The index that the search got to'),
      partial: natural('How many elements were unreadable, or too large to search whole'),
      more: z.boolean().describe('Whether elements are left to look at'),
    }),
  ),
};
