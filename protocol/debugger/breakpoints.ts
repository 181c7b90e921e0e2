import { z } from 'zod';
import { Done, flag, internal, line, method, natural, text } from '../define';
import { Breakpoint, SavedBreakpoint } from '../types';

const number = natural('Breakpoint number');
const condition = line('Stop only when this expression is true').optional();
const ignoreCount = natural('Pass over this many hits first').optional();
const temporary = flag('Delete it at its first stop');
const logMessage = line('Print this and go on; each {expression} is filled in').optional();

export const breakpointMethods = {
  break: method(
    'action',
    'Set a breakpoint or a logpoint',
    {
      location: line('FILE:LINE, a function, or *ADDRESS'),
      condition,
      ignoreCount,
      temporary,
      logMessage,
      hardware: flag('Use a debug register, and leave the code as it is'),
      seen: z
        .object({ start: z.int().min(1), lines: z.array(z.string()) })
        .optional()
        .describe('Internal. The source around the line, as the person sees it'),
      commands: text('Console commands to run at each stop, one a line').optional(),
      thread: natural('Stop only in this thread').optional(),
      enabled: z.boolean().default(true).describe('Whether it starts enabled'),
      pending: z.boolean().default(true).describe('Let an unknown location wait for a library'),
    },
    Breakpoint,
  ),
  watch: method(
    'action',
    'Stop when a value is written or read',
    {
      expression: line('What to watch'),
      access: z.enum(['write', 'read', 'any']).default('write').describe('Which access stops'),
      byAddress: flag('Watch the memory that it names now, beyond its scope'),
      condition,
    },
    Breakpoint,
  ),
  catch: method(
    'action',
    'Stop at an event',
    {
      event: z
        .enum([
          'throw',
          'rethrow',
          'catch',
          'syscall',
          'fork',
          'vfork',
          'exec',
          'signal',
          'load',
          'unload',
        ])
        .describe('The event'),
      filter: line('Which system calls, signals, exception types or libraries').optional(),
      condition,
      temporary,
    },
    Breakpoint,
  ),
  breakpoints: method(
    'read',
    'List the breakpoints',
    {},
    z.object({ breakpoints: z.array(Breakpoint) }),
  ),
  editBreakpoint: method(
    'action',
    'Change a breakpoint',
    {
      number,
      enabled: flag('Enable or disable it'),
      condition: z
        .string()
        .regex(/^[^\n\r\0]*$/)
        .optional()
        .describe('A new condition; empty for none'),
      ignoreCount,
      logMessage: logMessage.describe('A new message, for a logpoint'),
    },
    Breakpoint,
  ),
  deleteBreakpoint: method(
    'action',
    'Delete one breakpoint, or all',
    { number: number.optional(), all: flag('Delete every breakpoint') },
    Done,
  ),
  ...internal({
    restoreBreakpoints: method(
      'action',
      'Set breakpoints again, wherever their code now is. One that cannot be set is kept unbound',
      { breakpoints: z.array(SavedBreakpoint) },
      z.object({ warnings: z.array(z.string()) }),
    ),
  }),
};
