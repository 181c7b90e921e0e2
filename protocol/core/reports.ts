import { z } from 'zod';
import { Finding, hung } from '../debugger/findings';
import { sessionMethods } from '../debugger/session';
import { flag, method, more, natural, sessionParam, text, timeout } from '../define';
import { Frame, Stop, Value } from '../types';
import { spawnParams } from './sessions';

export const Excerpt = z
  .object({
    frame: Frame.describe('The innermost frame whose source can be read'),
    start: natural('Number of the first line'),
    lines: z.array(z.string()),
    stale: z.boolean().describe('The file is newer than the program'),
  })
  .meta({ id: 'Excerpt', description: "The source around a frame's line" });
export type Excerpt = z.infer<typeof Excerpt>;

export const Triage = Stop.omit({ stopId: true, author: true, snapshot: true })
  .extend({
    finding: Finding.nullable().optional().describe('Why it failed; null for a clean run'),
    program: z.string().optional(),
    session: text('Present if the session lives on').optional(),
    source: Excerpt.optional(),
    locals: z.array(Value).describe("Of the source's frame, or else of the innermost"),
    moreLocals: z.boolean(),
    threads: z
      .array(z.object({ id: z.int(), name: z.string().optional(), frames: z.array(Frame), more }))
      .describe('The thread that stopped comes first'),
    totalThreads: z.int(),
    output: text("The end of the program's output").optional(),
  })
  .meta({ id: 'Triage' });
export type Triage = z.infer<typeof Triage>;

export const Check = z
  .object({
    name: z.string(),
    status: z.enum(['ok', 'warning', 'failed']).describe('A warning limits only some features'),
    detail: z.string(),
    remedy: z.string().optional(),
  })
  .meta({ id: 'Check' });
export type Check = z.infer<typeof Check>;

const { program, args, cwd, env, stdin, pid, core, gdb, init, noInit } = spawnParams;
const { journal } = sessionMethods;

export const reportMethods = {
  log: method(
    'read',
    'A page of the journal, even if the debugger has died',
    { ...sessionParam, ...journal.params.shape },
    journal.result,
  ),
  exportLog: method(
    'read',
    'The journal as a gdb script that replays the session, or as a Markdown report',
    { ...sessionParam, format: z.enum(['gdb', 'markdown']).describe('What to export') },
    z.object({ text: z.string() }),
  ),
  triage: method(
    'read',
    'Report on a crash or a hang: of a session, or as an action, of a program, process or core',
    {
      ...sessionParam,
      program: program.describe('Run this until it crashes, exits or times out'),
      ...{ args, cwd, env, stdin, pid, core, gdb, init, noInit },
      frames: z.int().min(1).max(1000).default(20).describe('Frames of each thread'),
      threads: z.int().min(1).max(5000).default(500).describe('Threads at most'),
      valgrind: flag("Run it under valgrind's memcheck, and report its first error"),
      keep: flag('Leave the session that this started, for a closer look'),
      timeout: timeout.describe('Seconds after which the program counts as hung; 60 by default'),
    },
    Triage,
  ),
  diagnose: method(
    'read',
    'Say why the program failed at its latest stop, and on which line of its own code',
    { ...sessionParam, hung },
    z.object({ finding: Finding.nullable() }),
  ),
  doctor: method(
    'read',
    'Check gdb, its Python, tmux, ptrace permission, the runtime and state folders, and the log',
    {
      gdb,
      report: flag('Also gather what a bug report needs, in Markdown'),
      withData: flag("Keep the program's data in that report: arguments, values and output"),
    },
    z.object({
      ok: z.boolean().describe('No check failed'),
      checks: z.array(Check),
      report: text('If asked for').optional(),
    }),
  ),
};
