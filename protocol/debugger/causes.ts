import { z } from 'zod';
import { flag, internal, method, natural, text, timeout } from '../define';
import { Frame } from '../types';
import { launchSettings } from './targets';

export const Symptom = z
  .object({
    kind: z.enum(['output', 'file', 'exit']).describe('`exit` includes a crash and a hang'),
    name: text('`stdout`, `stderr` or the path of the file').optional(),
    line: natural('The first line of it that differs').optional(),
    left: text('That line, or how the run ends'),
    right: z.string(),
  })
  .meta({ id: 'Symptom' });
export type Symptom = z.infer<typeof Symptom>;

const module = text("The name of a library of the user's; empty for the executable");

/** A moment of a run: an arrival at an instruction. */
export const Origin = z
  .object({ module, address: z.int().describe('In that file'), hit: z.int().min(1) })
  .meta({ id: 'Origin' });
export type Origin = z.infer<typeof Origin>;

/**
 * A function, with the addresses in each file at which its versions differ. Or a variable, with its
 * address, and then, if it is a function's own, that of some code that uses it.
 */
export const ChangedUnit = z.object({
  module,
  isCode: z.boolean(),
  left: z.array(z.int()),
  right: z.array(z.int()),
});
export type ChangedUnit = z.infer<typeof ChangedUnit>;

const { args, cwd, env, stdin } = launchSettings;
const launch = z.object({ program: z.string(), args, cwd, env, stdin });

export const causeMethods = internal({
  explain: method(
    'destructive',
    'For `diff`: run two builds to their end, and try each with parts of the other',
    {
      left: launch,
      right: launch,
      synonyms: z.array(z.array(z.string())).describe("Each side's word for one thing"),
      hangAfter: z.number().describe('Seconds that the right may fall behind'),
      seconds: z.number().describe('After this long, no experiment is begun'),
      timeout,
    },
    z.object({
      runs: z.int(),
      same: flag('The runs behave the same'),
      symptom: Symptom.optional(),
      cause: z.array(ChangedUnit).optional().describe('The symptom comes and goes with these'),
      narrowed: z.array(ChangedUnit).optional().describe('The same, with the fewest instructions'),
      resized: z
        .array(ChangedUnit)
        .optional()
        .describe('Variables that the cause names, and whose size has changed'),
      helpers: z
        .array(ChangedUnit)
        .optional()
        .describe('New functions that the cause calls, beside what the left has in their place'),
      misfits: z
        .array(ChangedUnit)
        .optional()
        .describe('Changed neighbours of the cause, beside which a graft may cure by accident'),
      companions: z.array(ChangedUnit).optional().describe('What the cure needs besides the cause'),
      remaining: Symptom.optional().describe('What still differs once the cause is undone'),
      ranked: z
        .array(ChangedUnit)
        .optional()
        .describe("Edited branches that, if turned, give a side the other's behaviour"),
      functions: z.int().optional().describe('How many of the right ran'),
      changed: z.array(ChangedUnit).optional().describe('What else ran and differs'),
      origins: z
        .object({ left: Origin, right: Origin })
        .optional()
        .describe('Just before the cause first does harm'),
      branch: z
        .object({
          cures: z.boolean().describe("Made to go the left's way, the right lost the symptom"),
          then: ChangedUnit.describe('Where each side goes on'),
        })
        .optional()
        .describe('The code is the same, and the causes are branches'),
      obstacle: text('Why no cause was found').optional(),
    }),
  ),
  observe: method(
    'destructive',
    'For `bisect`: run a program to its end, pinned, and put back the files that it changes',
    { launch, seconds: z.number().describe('After this long it counts as hung'), timeout },
    z.object({
      end: z.string(),
      texts: z.record(z.string(), z.string()).describe('What it wrote to each stream and file'),
      seconds: z.number(),
    }),
  ),
  linesAt: method(
    'destructive',
    'For `diff`: the source of addresses in a file; for a library, starts the program',
    { module, addresses: z.array(z.int()), isCode: z.boolean(), timeout },
    z.object({ places: z.array(Frame) }),
  ),
});
