import { z } from 'zod';
import { Origin } from './causes';
import { flag, internal, line, method, natural, text, timeout } from '../define';
import { Address, Frame } from '../types';

export const TypeLayout = z
  .object({
    kind: z.enum([
      'signed',
      'unsigned',
      'char',
      'bool',
      'float',
      'pointer',
      'reference',
      'array',
      'struct',
      'union',
      'container',
      'opaque',
      'untyped',
    ]),
    name: z.string(),
    size: z.int(),
    polymorphic: flag('A class with virtual functions'),
    element: natural('Layout of an element').optional(),
    names: z.record(z.string(), z.string()).optional().describe("An enum's, by value"),
    fields: z
      .array(
        z.object({
          name: text('Empty for a base class or an anonymous member'),
          offset: z.int(),
          layout: z.int(),
          bits: z.array(z.int()).optional().describe("A bit field's first bit and width"),
        }),
      )
      .optional(),
  })
  .meta({ id: 'TypeLayout' });
export type TypeLayout = z.infer<typeof TypeLayout>;

export const BlockLink = z
  .object({
    blocks: z.array(z.string()).optional(),
    shape: z.enum(['string', 'sequence', 'bits', 'map']).optional(),
    length: z.int().optional(),
    text: text("A function's name, or what a pretty-printer said").optional(),
  })
  .meta({ id: 'BlockLink', description: 'Where a pointer or a container leads' });
export type BlockLink = z.infer<typeof BlockLink>;

export const CapturedVariable = z
  .object({
    name: z.string(),
    role: z
      .enum([
        'argument',
        'unborn',
        'declared',
        'initialised',
        'bound',
        'static',
        'global',
        'watch',
        'result',
      ])
      .describe(
        'A local is `unborn` until its declaration has been passed; `bound` if set at birth',
      ),
    block: z.string(),
    file: text('Where a global or static is declared').optional(),
    line: z.int().optional(),
  })
  .meta({ id: 'CapturedVariable' });
export type CapturedVariable = z.infer<typeof CapturedVariable>;

export const Capture = z
  .object({
    layouts: z.record(z.string(), TypeLayout),
    blocks: z.record(
      z.string(),
      z.object({
        address: Address,
        layout: z.int(),
        hex: z.string(),
        patchAt: natural('`hex` replaces only the bytes from this offset').optional(),
        links: z.record(z.string(), BlockLink).optional().describe('By offset'),
      }),
    ),
    dropped: z.array(z.string()).describe('Blocks that are no longer reachable'),
    mapped: z.array(z.array(Address)).optional().describe('Start and end of each mapping'),
    truncated: flag('More was reachable than the limit allows'),
    scopes: z
      .array(z.object({ id: z.int(), function: z.string(), variables: z.array(CapturedVariable) }))
      .describe('Innermost first'),
    globals: z.array(CapturedVariable).optional(),
    result: CapturedVariable.optional().describe('What the last move returned'),
  })
  .meta({ id: 'Capture', description: 'Variables and what they lead to, as changes to the last' });
export type Capture = z.infer<typeof Capture>;

export const WalkEnd = z
  .object({
    exitCode: z.int().optional(),
    signal: z.string().optional(),
    interrupted: z.boolean().optional(),
    frames: z.array(Frame).optional(),
  })
  .meta({ id: 'WalkEnd' });
export type WalkEnd = z.infer<typeof WalkEnd>;

export const WalkPosition = z.object({
  function: z.string(),
  file: z.string(),
  line: z.int(),
  depth: natural("Calls of the user's own functions in progress"),
  outline: z
    .array(z.array(z.int()))
    .optional()
    .describe("Each of the function's lines with a digest of its code; sent once a run"),
});
export type WalkPosition = z.infer<typeof WalkPosition>;

export const WalkSample = Capture.partial()
  .extend({
    via: z.enum(['start', 'line', 'call', 'return', 'checkpoint', 'end']),
    coarse: z.boolean().describe('The move can be refined'),
    midLine: flag('It has returned to a line that is not finished'),
    lapping: flag('The next move goes round a loop'),
    position: WalkPosition.optional(),
    output: text('What the move printed'),
    pinned: z.array(z.string()).optional().describe('The bytes at each pin, in hex'),
    threads: z.int().optional(),
    stackPointer: Address.optional(),
    end: WalkEnd.optional(),
  })
  .meta({ id: 'WalkSample' });
export type WalkSample = z.infer<typeof WalkSample>;

export const LoopFrame = Frame.extend({
  loops: z
    .array(
      z.object({
        line: z.int(),
        iteration: natural('Counted from 1'),
        counters: z
          .record(z.string(), z.string())
          .optional()
          .describe('The integers that its line names'),
      }),
    )
    .optional()
    .describe('The loops that it is in, outermost first'),
}).meta({ id: 'LoopFrame' });
export type LoopFrame = z.infer<typeof LoopFrame>;

export const objectLimit = z
  .int()
  .min(1)
  .max(1_000_000)
  .default(2000)
  .describe('How many objects to follow pointers to, nearest first');

/** These shipped unmarked, so they must go on answering as they did. */
export const captureMethods = internal({
  capture: method(
    'read',
    "For `compare`: the selected frame's variables and what they lead to",
    {
      watches: z.array(line('An expression')).max(200).default([]).describe('More to capture'),
      limit: objectLimit,
      untyped: z.boolean().default(false).describe('Follow `void *` and unions into the heap'),
    },
    Capture.extend({
      frames: z.array(Frame),
      errors: z.record(z.string(), z.string()).describe('Why a watch has no value'),
    }),
  ),
  flow: method(
    'read',
    'For `lockstep`: the lines of the newest function in the order of their code',
    {},
    z.object({ lines: z.array(z.int()), index: z.int().describe('Which is being executed') }),
  ),
  walkTo: method(
    'destructive',
    'For `diff`: run the program from its start for some moves',
    {
      moves: natural('How many moves to make').default(0),
      refine: z.array(z.int().min(0)).default([]).describe('Moves to make finer, once a mention'),
      exhaustive: z.boolean().default(false).describe('Make every move as fine as can be'),
      checkpoint: line('Move from one hit of this location to the next').optional(),
      origin: Origin.optional().describe('Make the moves from there, in a pinned run'),
      name: text('With `origin`: what the program is told that it is called').optional(),
      leap: flag('Start with a move to the end of the program'),
      scrub: z.boolean().default(true).describe('Fill new and freed heap memory with patterns'),
      limit: objectLimit,
      pins: z
        .array(
          z.object({ address: z.string().regex(/^0x[0-9a-f]+$/), length: z.int().min(1).max(64) }),
        )
        .default([])
        .describe('Memory to report after each move'),
      stay: flag('End the walk there, and leave the program to the person'),
      timeout,
    },
    z.object({
      stack: z.array(LoopFrame),
      checkpointHits: z.int().optional(),
      optimised: flag('`main` is known to be built with optimisation'),
      sample: WalkSample.optional(),
      end: WalkEnd.optional().describe('It ended before it got there'),
    }),
  ),
  walkOn: method(
    'action',
    'For `diff`: make the next moves, with a sample after each',
    { moves: z.int().min(1).max(1000).default(100).describe('How many at most'), timeout },
    z.object({ samples: z.array(WalkSample) }),
  ),
});
