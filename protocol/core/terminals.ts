import { z } from 'zod';
import { Done, flag, method, natural, sessionParam, text, timeout } from '../define';
import { HostName, SessionInfo, sessionName } from './sessions';

export const PaneName = z
  .enum(['main', 'program'])
  .describe("The debugger's pane, or the debugged program's");
export type PaneName = z.infer<typeof PaneName>;

const inPane = { ...sessionParam, pane: PaneName.default('main') };

export const terminalMethods = {
  term: method(
    'action',
    'Run any command in a terminal session',
    {
      command: z.array(z.string()).min(1).describe('The program and its arguments'),
      adapter: text('A debugger profile, such as pdb or lldb').optional(),
      host: HostName.optional(),
      name: sessionName,
      cwd: text('Working directory').optional(),
      env: z.record(z.string(), z.string()).optional().describe('Extra environment variables'),
      detached: flag('Use the private tmux server even from inside tmux'),
      timeout,
    },
    SessionInfo,
  ),
  keys: method(
    'destructive',
    'Press keys, named as tmux names them',
    { ...inPane, keys: z.array(z.string()).min(1).describe('Such as C-c, Enter or Up') },
    Done,
  ),
  type: method(
    'destructive',
    'Type text, taken literally',
    { ...inPane, text: text('What to type'), enter: flag('Press Enter after it') },
    Done,
  ),
  screen: method(
    'read',
    'What a pane shows now',
    { ...inPane, history: natural('Lines of scrollback to include').optional() },
    z.object({ text: z.string(), cols: z.int(), rows: z.int() }),
  ),
  output: method(
    'read',
    "A page of a pane's output, by absolute byte offset",
    {
      ...inPane,
      since: natural('Offset to read from').optional(),
      max: z
        .int()
        .min(1)
        .max(16 << 20)
        .default(65_536)
        .describe('Bytes to read at most'),
      tail: flag('Read the last `max` bytes'),
    },
    z.object({
      text: z.string(),
      nextOffset: z.int(),
      earliestOffset: z.int(),
      totalBytes: z.int(),
      truncated: z.boolean().describe('The start that was asked for has been dropped'),
    }),
  ),
};
