import { z } from 'zod';
import { flag, internal, method, natural, text } from '../define';
import { Frame } from '../types';

export const Related = z
  .object({
    role: z.enum(['allocated', 'freed', 'other-access', 'waits']),
    frame: Frame.describe("The innermost in the user's own code"),
    stack: z.array(Frame).optional(),
    thread: z.int().optional(),
  })
  .meta({ id: 'Related' });
export type Related = z.infer<typeof Related>;

export const Finding = z
  .object({
    kind: text(
      "A sanitizer's own name, such as heap-use-after-free, or undefined-behavior, data-race, leak, invalid-access, uninitialised, null-dereference, stack-overflow, return-address-overwritten, heap-corruption, assertion, exception, panic, deadlock, hang or signal",
    ),
    summary: text('What happened'),
    frame: Frame.optional().describe("Where, in the user's own code"),
    related: z.array(Related).describe('The other places involved'),
    ask: text('An expression in `frame` to ask `why` about next').optional(),
    busy: natural('For a hang: the thread that is in a loop').optional(),
    period: natural('For a stack overflow: after how many frames the calls repeat').optional(),
  })
  .meta({ id: 'Finding' });
export type Finding = z.infer<typeof Finding>;

export const Wait = z
  .object({
    thread: natural('Global number of the thread that waits'),
    kind: z.enum(['lock', 'join', 'wake-up', 'call']),
    summary: text('Such as "waits for mutex `a`, held by thread 2"'),
    holder: natural('The thread that it waits for, if that is known').optional(),
    deadlocked: z.boolean(),
    frame: Frame.optional().describe("Its innermost frame in the user's own code"),
  })
  .meta({ id: 'Wait' });
export type Wait = z.infer<typeof Wait>;

export const hung = flag('The program seems stuck, so say what it is doing even with no deadlock');

export const findingMethods = {
  waits: method(
    'read',
    'What each blocked thread waits for, and who holds it',
    {},
    z.object({ waits: z.array(Wait) }),
  ),
  ...internal({
    examine: method(
      'read',
      "For `diagnose`: what the program's stack and memory show",
      { hung },
      z.object({
        finding: Finding.optional(),
        report: text('What a sanitizer or valgrind says of the error at this stop').optional(),
        checksLeaks: z.boolean(),
      }),
    ),
  }),
};
