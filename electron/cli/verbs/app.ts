import type { Verb } from '../verb';

/** Both take the arguments of `spawn`. */
const like = { method: 'spawn', group: 'Tools' } as const;
const SESSION_FLAG = { '-s, --session <id>': 'Show this session, by id or name, and start none' };

const serveVerb: Verb = {
  ...like,
  usage: 'serve [program] [args...]',
  summary: 'Show the app in a browser, on a loopback address',
  flags: { '--port <port>': 'The port to listen on; any free one by default', ...SESSION_FLAG },
  examples: ['drive serve', 'drive serve --port 7300 ./server -- --verbose'],
  run: async (invocation) => (await import('../../launcher/commands')).serveCommand(invocation),
};

/** The whole command line of `gdb-driver`, be it the bin or the packaged app. */
export function windowVerb(run: Verb['run']): Verb {
  return {
    ...like,
    usage: 'gdb-driver [program] [args...]',
    summary: 'Open the debugger on a program, process, core or gdbserver, or on its start screen',
    flags: SESSION_FLAG,
    examples: ['gdb-driver', 'gdb-driver ./server -- --verbose', 'gdb-driver --pid 4242'],
    run,
  };
}

export const appVerbs: Verb[] = [serveVerb];
