import { z } from 'zod';
import { Done, flag, line, method, natural, text, timeout } from '../define';
import { Stop } from '../types';

export const launchSettings = {
  args: z.array(z.string()).optional().describe("The program's arguments, byte for byte"),
  cwd: text("The program's working directory").optional(),
  env: z.record(z.string(), z.string()).optional().describe('Variables for the program alone'),
  stdin: text("A file for the program's standard input").optional(),
  pauseOnErrors: flag('Pause where a sanitizer reports an error, or Rust panics'),
  valgrind: flag("Run it under valgrind's memcheck, and pause at each error"),
  qemu: flag('Run a program for another processor under qemu-user'),
  sysroot: line("The folder that stands for the root of the program's own system").optional(),
  stopAtEntry: flag('Make `run` pause at `main`'),
  repeatable: flag('Give every run the same clock, random bytes and process id'),
};

export const targetMethods = {
  configure: method(
    'action',
    'Set how the program is launched from the next `run` on',
    {
      ...launchSettings,
      tty: line('Terminal for its input and output').optional(),
      emulator: line('With `qemu`: the one to run, such as qemu-aarch64').optional(),
    },
    Done,
  ),
  loadProgram: method(
    'action',
    'Load an executable, or its newest build',
    { path: line('The ELF file'), timeout },
    Done,
  ),
  attach: method(
    'action',
    'Attach to a running process',
    { pid: natural('Process id'), timeout },
    Stop,
  ),
  openCore: method('action', 'Open a core file', { path: line('The core file'), timeout }, Stop),
  connect: method(
    'action',
    'Connect to a gdbserver',
    {
      address: z
        .string()
        .regex(/^[\w.:[\]/-]+$/)
        .describe('HOST:PORT'),
      timeout,
    },
    Stop,
  ),
  detach: method('action', 'Let the program run on without the debugger', {}, Stop),
  kill: method('destructive', 'End the program and keep the debugger', {}, Stop),
  mapSource: method(
    'action',
    'Look for source files in another folder',
    { from: line('The folder at build time'), to: line('The folder now') },
    Done,
  ),
};
