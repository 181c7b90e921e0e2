import { z } from 'zod';
import { flag, line, method, more, natural, text, timeout } from '../define';
import { Address, Frame, scope, Stop } from '../types';

/** Said wherever a method runs the program again. */
export const RUNS_AGAIN =
  'It runs the program again, which repeats its writes to files and its use of the network';

export const Write = z
  .object({
    by: z
      .enum(['program', 'system', 'debugger'])
      .describe("An instruction, a system call, or the user's assignment or call"),
    frame: Frame.describe("The innermost frame in the user's own code, at the writing line"),
    via: text('The function that `frame` called, if the write was within that').optional(),
    stack: z.array(Frame),
    thread: natural('Threads are numbered in order of creation, from 1'),
    old: z.string(),
    new: z.string(),
  })
  .meta({ id: 'Write' });
export type Write = z.infer<typeof Write>;

export const rerunMethods = {
  why: method(
    'destructive',
    `Find the last writes to a value. ${RUNS_AGAIN}`,
    {
      expression: line('A variable, member or element, or an address'),
      count: z.int().min(1).max(200).default(5).describe('How many writes at most'),
      go: flag('Take the session back to just before the last write'),
      index: natural('With `go`: which write, from 0 for the last').max(199).optional(),
      size: z.int().min(1).max(32).optional().describe('Watch this many bytes from its address'),
      ...scope,
      timeout,
    },
    z.object({
      expression: z.string(),
      address: Address,
      value: text('As it was when asked'),
      writes: z.array(Write).describe('Newest first'),
      more: more.describe('Whether there were earlier writes'),
      origin: z
        .enum(['start', 'call', 'mapping'])
        .optional()
        .describe(
          "Without `more`, where its history begins: at the program's start, at the call whose frame holds it, or when its memory was mapped",
        ),
      warnings: z.array(z.string()).optional(),
      stop: Stop.optional().describe('With `go`'),
    }),
  ),
  rewind: method(
    'destructive',
    `Go back to an earlier stop. ${RUNS_AGAIN}`,
    {
      count: z.int().min(1).default(1).describe('How many stops ago'),
      stopId: natural("That stop's `stopId`, in place of `count`").optional(),
      timeout,
      snapshot: flag('Add the top frames, locals and general registers'),
    },
    Stop,
  ),
};
