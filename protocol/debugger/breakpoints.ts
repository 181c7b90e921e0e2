import { z } from 'zod';
import { Done, flag, line, method, natural, text } from '../define';
import { Breakpoint } from '../types';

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
      anchor: text(
        'Internal. That of an earlier breakpoint, whose line this is to follow',
      ).optional(),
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
};
