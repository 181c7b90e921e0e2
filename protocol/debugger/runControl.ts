import { z } from 'zod';
import { flag, line, method, more, natural, timeout } from '../define';
import { Frame, scope, Stop } from '../types';
import { RUNS_AGAIN } from './rerun';

const settle = { timeout, snapshot: flag('Add the top frames, locals and general registers') };
const reverse = flag('Go backwards; needs `record` or `rerun`');
const rerun = flag(`With \`reverse\`: go back with no recording. ${RUNS_AGAIN}`);
const stepping = {
  ...settle,
  reverse,
  count: z.int().min(1).optional().describe('How many times'),
};

const byInstruction = { ...stepping, reverse: flag('Go backwards; needs `record`') };

const byLine = {
  ...stepping,
  rerun,
  decompiled: flag('By the lines that `decompile` has given for this function'),
};

export const runControlMethods = {
  run: method('destructive', 'Run the program from its beginning', settle, Stop),
  start: method(
    'destructive',
    'Run the program to `main`, or without symbols to its first instruction',
    settle,
    Stop,
  ),
  continue: method(
    'action',
    'Resume until the next stop',
    {
      ...stepping,
      rerun,
      count: stepping.count.describe('Stop at this hit of the current breakpoint'),
    },
    Stop,
  ),
  next: method('action', 'Step over one line', byLine, Stop),
  step: method('action', 'Step into one line', byLine, Stop),
  nexti: method('action', 'Step over one instruction', byInstruction, Stop),
  stepi: method('action', 'Step one instruction', byInstruction, Stop),
  finish: method(
    'action',
    'Run until the selected frame returns',
    { ...settle, reverse, rerun },
    Stop,
  ),
  until: method(
    'action',
    'Run to a later line or to a location, without leaving the frame',
    { ...settle, location: line('Where to stop').optional() },
    Stop,
  ),
  runTo: method(
    'action',
    'Run to a location in any frame, starting the program if need be',
    {
      ...settle,
      location: line('Where to stop'),
      hit: z.int().min(1).optional().describe('Stop at this arrival from here; 1 by default'),
    },
    Stop,
  ),
  interrupt: method('action', 'Pause the program, or abort a long command', settle, Stop),
  wait: method('read', 'Wait until the program is not running', settle, Stop),
  record: method(
    'action',
    'Record execution, so that it can be reversed',
    { enabled: z.boolean().default(true).describe('Start or stop recording') },
    z.object({ recording: z.boolean() }),
  ),
  skip: method(
    'action',
    'Make `step` pass over code',
    {
      libraries: flag("The system's headers and the C++ and Rust standard libraries"),
      function: line('A regular expression for function names').optional(),
      file: line('A glob for source files').optional(),
      clear: flag('First forget all that is skipped'),
    },
    z.object({ output: z.string().describe('What is skipped now') }),
  ),
  select: method(
    'action',
    'Select a process, thread or frame, for the person too',
    { ...scope, process: natural('Process number').optional(), snapshot: settle.snapshot },
    Stop,
  ),
  trace: method(
    'action',
    'Log expressions at a location for some hits, then pause there',
    {
      location: line('Where to log'),
      expressions: z.array(line('An expression')).min(1).max(50).describe('What to log'),
      count: z.int().min(1).max(100_000).default(10).describe('How many hits'),
      condition: line('Log only when this is true').optional(),
      timeout,
    },
    z.object({
      hits: z.array(
        z.object({
          hit: z.int(),
          thread: z.int(),
          frame: Frame,
          values: z.record(z.string(), z.string()),
        }),
      ),
      more: more.describe('It ended before `count` hits'),
      timedOut: flag('It was interrupted at the timeout'),
      stop: Stop,
    }),
  ),
};
