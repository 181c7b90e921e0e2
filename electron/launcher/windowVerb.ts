import type { Verb } from '../cli/verb';
import { SPAWN_SPELLINGS } from '../cli/verbs/sessions';

export const WINDOW_FLAGS = {
  '-s, --session <id>': 'Show this session, by id or name, and start none',
  '--ssh <host>': "Show that machine's sessions, and look for the program or folder there",
  '--ssh-drive <path>': 'Where `drive` is on that machine, if its PATH does not have it',
};

/** The whole command line of `gdb-driver`, be it the bin or the packaged app. */
export function windowVerb(run: Verb['run']): Verb {
  return {
    method: 'spawn',
    group: 'Tools',
    usage: 'gdb-driver [program] [args...]',
    summary:
      'Open the debugger on a program, project folder, process, core or gdbserver, or on its start screen',
    rename: SPAWN_SPELLINGS,
    flags: WINDOW_FLAGS,
    examples: [
      'gdb-driver',
      'gdb-driver ./server -- --verbose',
      'gdb-driver --pid 4242',
      'gdb-driver ~/project',
      'gdb-driver --ssh lab build/server',
    ],
    run,
  };
}
