// The verbs of `drive`: the CLI's own, and those that start another front end.
import type { Verb } from '../cli/verb';
import { cliVerbs } from '../cli/verbs';
import { completionVerb } from '../cli/verbs/completion';
import { SPAWN_SPELLINGS } from '../cli/verbs/sessions';
import { WINDOW_FLAGS } from './windowVerb';

const serveVerb: Verb = {
  method: 'spawn',
  group: 'Tools',
  usage: 'serve [program] [args...]',
  summary: 'Show the app in a browser, on a loopback address',
  rename: SPAWN_SPELLINGS,
  flags: {
    '--port <port>': 'The port to listen on; any free one by default',
    '--stdio': 'Internal. Be the far end of --ssh',
    ...WINDOW_FLAGS,
  },
  examples: ['drive serve', 'drive serve --port 7300 ./server -- --verbose'],
  run: async (invocation) => (await import('./commands')).serveCommand(invocation),
};

const mcpVerb: Verb = {
  usage: 'mcp',
  group: 'Tools',
  summary: 'Serve the debugger to an agent, over MCP on stdin and stdout',
  flags: { '--read-only': 'Allow inspection alone' },
  examples: ['drive mcp', 'drive mcp --read-only'],
  async run({ input, options }) {
    const { serve } = await import('../mcp/server');
    await serve({ readOnly: input.readOnly === true, signal: options.signal });
  },
};

const dapVerb: Verb = {
  usage: 'dap',
  group: 'Tools',
  summary: 'Serve the debugger to an editor, over the Debug Adapter Protocol on stdin and stdout',
  examples: ['drive dap'],
  run: async ({ options }) => (await import('../dap/server')).serve(options.signal),
};

/** Every verb of `drive`. */
export const verbs: Verb[] = [
  ...cliVerbs,
  mcpVerb,
  dapVerb,
  serveVerb,
  completionVerb(() => verbs),
];
