import type { Verb } from '../cli/verb';
import { SPAWN_SPELLINGS } from '../cli/verbs/sessions';

export const SESSION_FLAG = {
  '-s, --session <id>': 'Show this session, by id or name, and start none',
};

/** The whole command line of `gdb-driver`, be it the bin or the packaged app. */
export function windowVerb(run: Verb['run']): Verb {
  return {
    method: 'spawn',
    group: 'Tools',
    usage: 'gdb-driver [program] [args...]',
    summary: 'Open the debugger on a program, process, core or gdbserver, or on its start screen',
    rename: SPAWN_SPELLINGS,
    flags: SESSION_FLAG,
    examples: ['gdb-driver', 'gdb-driver ./server -- --verbose', 'gdb-driver --pid 4242'],
    run,
  };
}
