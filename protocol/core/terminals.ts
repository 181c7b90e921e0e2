import { z } from 'zod';
import { flag, method, natural, sessionParam, text, timeout } from '../define';
import { HostName, SessionInfo, sessionName } from './sessions';

export const PaneName = z
  .enum(['main', 'program'])
  .describe("The debugger's pane, or the debugged program's");
export type PaneName = z.infer<typeof PaneName>;

const word = z.string().regex(/^[^\0]*$/);
const inPane = { ...sessionParam, pane: PaneName.default('main') };

const size = { cols: z.int(), rows: z.int() };
const dimension = z.int().min(2).max(2000);
const patience = timeout.unwrap().default(60).describe('Seconds to wait');
const exit = { running: z.boolean(), exitCode: z.int().optional(), signal: z.string().optional() };
const extent = {
  earliestOffset: natural('The oldest byte that is still kept'),
  totalBytes: natural('The offset of the next byte to be printed'),
};
const writeFailed = z.boolean().describe('Output was lost to a failed write, as on a full disk');

const Sent = z.object({ offset: natural('Where the output stood just before') });

export const OutputFormat = z
  .enum(['plain', 'raw', 'base64'])
  .describe('Text without escape sequences, text with them, or the exact bytes');
export type OutputFormat = z.infer<typeof OutputFormat>;

export const OutputPage = z.object({
  text: z.string(),
  offset: natural('Where this page starts'),
  nextOffset: natural('Where the next one starts'),
  ...extent,
  truncated: z.boolean().describe('The start that was asked for has been dropped'),
  more: z.boolean().describe('Unread output follows this page'),
  ended: z.boolean().describe("The session's command has exited, and this page is its last"),
  writeFailed: writeFailed.optional(),
});
export type OutputPage = z.infer<typeof OutputPage>;

export const terminalMethods = {
  term: method(
    'action',
    'Run any command in a terminal session',
    {
      command: z.array(word).min(1).describe('The program and its arguments'),
      adapter: z.string().min(1).optional().describe('A debugger profile, such as pdb or lldb'),
      options: z
        .record(z.string(), word)
        .optional()
        .describe("Options of the adapter's profile, such as pid=1234"),
      host: HostName.optional(),
      name: sessionName,
      cwd: word.describe('Working directory').optional(),
      env: z
        .record(z.string().regex(/^[^=\0]+$/), word)
        .optional()
        .describe('Extra environment variables'),
      detached: flag('Use the private tmux server even from inside tmux'),
      timeout,
    },
    SessionInfo,
  ),
  keys: method(
    'destructive',
    'Press keys, named as tmux names them',
    { ...inPane, keys: z.array(z.string()).min(1).describe('Such as C-c, Enter or Up') },
    Sent,
  ),
  type: method(
    'destructive',
    'Type text, taken literally',
    { ...inPane, text: text('What to type'), enter: flag('Press Enter after it') },
    Sent,
  ),
  sendBytes: method(
    'destructive',
    'Send any bytes to a pane',
    {
      ...inPane,
      hex: z
        .string()
        .regex(/^( *[\da-fA-F]{2})+ *$/, 'Give two hex digits for each byte, such as "41 0a"')
        .describe('Two hex digits a byte'),
    },
    Sent,
  ),
  screen: method(
    'read',
    'What a pane shows now',
    { ...inPane, history: natural('Lines of scrollback to include').optional() },
    z.object({ text: z.string(), ...size }),
  ),
  snapshot: method(
    'read',
    "A session's command, directory, size and screen",
    inPane,
    z.object({
      command: z.array(z.string()),
      cwd: text('Where the command is now'),
      pid: z.int(),
      ...size,
      text: z.string(),
      ...exit,
    }),
  ),
  resize: method(
    'action',
    "Resize a pane, unless a person's tmux client decides its size",
    { ...inPane, cols: dimension.describe('Width'), rows: dimension.describe('Height') },
    z.object(size),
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
      format: OutputFormat.default('plain'),
      noEcho: flag('Leave out the echo of what `type` and `keys` sent'),
      wait: timeout.describe('Seconds to wait if there is nothing to read yet'),
      drain: flag('Read what this reader has not read yet, and mark it as read'),
      peek: flag('The same, but leave it unread'),
      reader: text('Whose place `drain` and `peek` use; by default the author').optional(),
    },
    OutputPage,
  ),
  outputStats: method(
    'read',
    "The size and checksum of a pane's output, and whether any is missing",
    inPane,
    z.object({
      ...extent,
      keptBytes: z.int(),
      truncated: z.boolean().describe('Some older output has been dropped'),
      writeFailed,
      complete: z.boolean().describe('The spool has every byte that the pane has printed'),
      ended: z.boolean().describe("The session's command has exited"),
      sha256: text('Of the raw bytes that are kept'),
      folder: text('Where the spool is'),
    }),
  ),
  expect: method(
    'read',
    'Wait until a pane prints text that matches a pattern',
    {
      ...inPane,
      pattern: z.string().min(1).describe('A regular expression; ^ and $ match at each line'),
      since: natural('Offset to search from; by default, that of the last input').optional(),
      echo: flag('Search the echo of the input too'),
      timeout: patience,
    },
    z.object({
      outcome: z.enum(['matched', 'timeout', 'ended']),
      match: z.string().optional(),
      groups: z.array(z.string()).optional(),
      nextOffset: natural('The end of what was searched'),
    }),
  ),
  waitExit: method(
    'read',
    "Wait until a session's command exits",
    { ...sessionParam, timeout: patience },
    z.object(exit),
  ),
  paneOf: method(
    'read',
    'Find the tmux pane that each process runs in',
    {
      pids: z.array(z.int().min(1)).min(1).max(10_000).describe('Process ids'),
      socket: text("Ask only the tmux server at this socket's path").optional(),
    },
    z.object({
      panes: z.record(z.string(), z.string()).describe('Pane ids by pid, for those placed'),
      sockets: z.record(z.string(), z.string()).describe("Each pane's server, by pid"),
    }),
  ),
  focus: method(
    'action',
    "Show a session's pane in tmux",
    inPane,
    z.object({
      shown: z.boolean().describe('A tmux client is attached to see it'),
      attachCommand: text('A shell command that attaches one'),
    }),
  ),
  sync: method(
    'action',
    "Write each session's output to a text file, with an INDEX.md",
    {
      folder: text('Where to write; by default `sync` in the state folder').optional(),
      watch: flag('Keep the files current until cancelled'),
    },
    z.object({ index: z.string(), files: z.array(z.string()) }),
  ),
};
