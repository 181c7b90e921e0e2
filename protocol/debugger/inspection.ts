import { z } from 'zod';
import { flag, internal, line, method, more, natural, page, text, timeout } from '../define';
import { Address, Frame, Register, scope, Value } from '../types';

export const Format = z
  .enum(['hex', 'decimal', 'binary', 'octal', 'char'])
  .describe('How to show integers');
export type Format = z.infer<typeof Format>;

const shown = { ...scope, format: Format.optional() };
const filter = text('Keep names that contain this text').optional();
const variables = z.object({ variables: z.array(Value), more });

export const Thread = z.object({
  id: natural('Global thread number'),
  process: natural('Process number'),
  tid: z.int(),
  name: z.string().optional(),
  selected: z.boolean(),
  running: z.boolean(),
  frame: Frame.optional(),
});
export type Thread = z.infer<typeof Thread>;

export const Region = z.object({
  start: Address,
  end: Address,
  permissions: z.string().optional(),
  offset: Address.optional(),
  path: z.string().optional(),
  section: text("Before the program starts, the regions are its file's sections").optional(),
});
export type Region = z.infer<typeof Region>;

export const inspectionMethods = {
  backtrace: method(
    'read',
    'A page of the call stack',
    { ...page(50, 1000), thread: scope.thread },
    z.object({ frames: z.array(Frame), more }),
  ),
  locals: method(
    'read',
    'Locals and arguments, innermost block first',
    { ...shown, ...page(500, 5000) },
    variables,
  ),
  arguments: method('read', "A frame's arguments", shown, variables),
  globals: method(
    'read',
    "Global and static variables of the frame's source file, or of the whole program",
    { ...shown, ...page(200, 5000), filter, all: flag('Every source file of the executable') },
    variables,
  ),
  evaluate: method(
    'read',
    'Evaluate an expression; one that assigns or calls a function is run as an action',
    {
      expression: line('In the language of the frame'),
      ...shown,
      length: z.int().min(1).optional().describe('See a pointer as an array of this many'),
      maxLength: z
        .int()
        .min(1)
        .max(1 << 20)
        .default(2000)
        .describe('The most characters of a string to show'),
      pure: flag('Refuse side effects, as for a hover or a watch'),
      timeout,
    },
    Value,
  ),
  ...internal({
    hover: method(
      'read',
      'Evaluate an expression, with its names meaning what they do at one line of the source',
      {
        expression: line('As written there'),
        file: line('The source file'),
        line: z.int().min(1).describe('The line'),
      },
      Value,
    ),
  }),
  children: method(
    'read',
    "A page of a value's members or elements",
    {
      expression: line('The parent; or give `ref`').optional(),
      ref: text("The parent's handle").optional(),
      ...shown,
      ...page(100, 10_000),
    },
    z.object({ children: z.array(Value), more }),
  ),
  setValue: method(
    'destructive',
    'Assign to a variable or to part of one',
    {
      expression: line('What to assign to; or give `ref` and `index`').optional(),
      ref: text("The parent's handle").optional(),
      index: natural('Which child of `ref`').optional(),
      value: line('An expression for the new value'),
      ...scope,
    },
    Value,
  ),
  registers: method(
    'read',
    'Registers, in hex',
    {
      ...scope,
      group: z.string().default('general').describe('Such as general, float, vector or all'),
    },
    z.object({ registers: z.array(Register), groups: z.array(z.string()) }),
  ),
  setRegister: method(
    'destructive',
    'Assign to a register',
    { name: line('Such as rax'), value: line('An expression for the new value'), ...scope },
    Register,
  ),
  readMemory: method(
    'read',
    'Read memory, with unreadable parts marked',
    {
      address: line('An address, or an expression for one'),
      length: z
        .int()
        .min(1)
        .max(1 << 20)
        .default(256)
        .describe('Bytes to read'),
      ...scope,
    },
    z.object({
      address: Address,
      chunks: z.array(
        z.object({
          address: Address,
          length: z.int(),
          hex: text('Absent where unreadable').optional(),
        }),
      ),
    }),
  ),
  writeMemory: method(
    'destructive',
    'Write memory',
    {
      address: line('An address, or an expression for one'),
      hex: z
        .string()
        .regex(/^([0-9a-fA-F]{2})+$/)
        .describe('The bytes, two hex digits each'),
    },
    z.object({ address: Address, length: z.int() }),
  ),
  memoryMap: method('read', "The program's memory map", {}, z.object({ regions: z.array(Region) })),
  threads: method(
    'read',
    'Threads of every process, with their top frames',
    page(200, 5000),
    z.object({ threads: z.array(Thread), more, total: z.int() }),
  ),
  inferiors: method(
    'read',
    'The processes being debugged',
    {},
    z.object({
      processes: z.array(
        z.object({
          id: natural('Process number'),
          pid: z.int().optional(),
          program: z.string().optional(),
          selected: z.boolean(),
        }),
      ),
    }),
  ),
  libraries: method(
    'read',
    'Loaded shared libraries',
    {},
    z.object({
      libraries: z.array(
        z.object({
          path: z.string(),
          start: Address.optional(),
          end: Address.optional(),
          debugInfo: z.boolean(),
        }),
      ),
    }),
  ),
  sourceFiles: method(
    'read',
    "Source files named by the debug information, the user's own first",
    { ...page(1000, 50_000), filter, all: flag('Those of libraries too') },
    z.object({
      files: z.array(z.string()),
      more,
      main: z.object({ file: z.string(), line: z.int() }).optional().describe('Where `main` is'),
    }),
  ),
};
