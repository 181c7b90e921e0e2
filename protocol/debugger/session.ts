import { z } from 'zod';
import { Done, flag, line, method, more, natural, page, text, timeout } from '../define';
import { Author, JournalEntry, Question, SessionState, Stop } from '../types';

export const StopMode = z
  .enum(['detach', 'terminate', 'kill'])
  .describe('Let the program run on, end it, or kill the debugger; detach if it was attached');
export type StopMode = z.infer<typeof StopMode>;

export const DebuggerStatus = z.object({
  state: SessionState,
  question: Question.optional(),
  target: Stop.shape.target,
  debuggerPid: z.int(),
  programPid: z.int().optional(),
  version: text("The debugger's version").optional(),
  program: text('Path of the executable').optional(),
  connection: z.enum(['launched', 'attached', 'core', 'remote', 'valgrind', 'qemu']).optional(),
  recording: z.boolean().optional(),
  lastActivity: text('ISO 8601'),
  lastError: z.string().optional(),
  exitCode: z.int().optional().describe("The program's"),
  signal: z.string().optional(),
  holder: Author.optional().describe('Who holds control'),
  acting: Author.optional().describe('Whose command is in progress'),
  clients: z.array(Author),
});
export type DebuggerStatus = z.infer<typeof DebuggerStatus>;

const force = flag('Override whoever holds control; an agent cannot');

export const sessionMethods = {
  ping: method(
    'read',
    'Check that the debugger answers',
    {},
    z.object({ ready: z.boolean(), protocol: z.int() }),
  ),
  hello: method(
    'read',
    'Name this connection, and optionally make it read-only for good',
    { author: Author, readOnly: flag('Refuse every action on this connection') },
    Done,
  ),
  methods: method(
    'read',
    'List the methods that this session supports',
    {},
    z.object({
      methods: z.array(
        z.object({
          name: z.string(),
          summary: z.string(),
          effect: z.enum(['read', 'action', 'destructive']),
          params: z.record(z.string(), z.unknown()).describe('JSON Schema'),
        }),
      ),
    }),
  ),
  cancel: method(
    'read',
    'Give up a request of this connection; a program that it resumed runs on',
    { id: z.union([z.number(), z.string()]).describe('The id of the request') },
    z.object({ cancelled: z.boolean() }),
  ),
  subscribe: method(
    'read',
    'Receive events on this connection',
    {
      since: natural('Replay the events after this number first').optional(),
      snapshot: flag('Put a snapshot in each live `stopped` event'),
    },
    z.object({ seq: natural('Number of the latest event') }),
  ),
  state: method(
    'read',
    'The latest stop, with the session state',
    { snapshot: flag('Add a snapshot, if the program is paused') },
    Stop.extend({ state: SessionState, question: Question.optional() }),
  ),
  info: method('read', "The debugger's own part of `status`", {}, DebuggerStatus),
  command: method(
    'destructive',
    'Run a console command, echoed at the prompt',
    { text: z.string().min(1).describe('The command; several lines make a script'), timeout },
    z.object({
      output: text('What it printed, without escape codes'),
      truncated: flag('Only the start of the output is here'),
      timedOut: flag('It was interrupted at the timeout'),
      interrupted: flag('Someone interrupted it'),
      stop: Stop.optional().describe('Present if it resumed the program'),
      durationMs: z.number(),
      startOffset: natural("Where the output starts in the pane's spool").optional(),
      endOffset: natural('Where it ends').optional(),
    }),
  ),
  complete: method(
    'read',
    'Complete a console command',
    { text: line('The start of a command') },
    z.object({ completions: z.array(z.string()), more }),
  ),
  journal: method(
    'read',
    'Every command, with its author, time and outcome',
    page(1000, 10_000),
    z.object({ entries: z.array(JournalEntry), more, total: natural('Entries ever made') }),
  ),
  takeControl: method(
    'action',
    "Refuse other clients' actions until control is released",
    { force },
    z.object({ holder: Author }),
  ),
  releaseControl: method('action', 'Let every client act again', { force }, Done),
  quit: method('destructive', 'End the debugger', { mode: StopMode.optional() }, Done),
};
