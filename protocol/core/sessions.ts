import { z } from 'zod';
import { DebuggerStatus, StopMode } from '../debugger/session';
import { launchSettings } from '../debugger/targets';
import { flag, method, natural, sessionParam, text, timeout } from '../define';
import { SessionState, Stop } from '../types';

export const HostName = z
  .enum(['tmux', 'pty'])
  .describe('What provides the terminal; tmux if it is installed');
export type HostName = z.infer<typeof HostName>;

export const sessionName = z
  .string()
  .min(1)
  .max(100)
  .regex(/^[^\p{Cc}]*$/u)
  .optional()
  .describe('A name to call the session by');

export const SessionInfo = z
  .object({
    id: z.string(),
    name: z.string().optional(),
    adapter: text('`gdb`, the name of a profile, or `terminal`'),
    title: text('The program or command, for people'),
    role: z.enum(['build', 'editor']).optional().describe('What a terminal was opened for'),
    state: SessionState,
    alive: z.boolean(),
    ready: z.boolean(),
    createdAt: text('ISO 8601'),
    cwd: z.string(),
    program: z.string().optional(),
    args: z.array(z.string()).optional(),
    sock: text('Absent for a plain terminal').optional(),
    host: HostName.optional().describe('Absent for a gdb that was adopted outside tmux'),
    panes: z.array(z.enum(['main', 'program'])).describe('The panes that can be mirrored'),
    pane: text('tmux pane id').optional(),
    programPane: z.string().optional(),
    tmuxSocket: z.string().optional(),
    attachCommand: text('A shell command that shows the session in a plain terminal').optional(),
    warnings: z.array(z.string()).optional().describe('From `spawn`: such as keys not honoured'),
  })
  .meta({ id: 'SessionInfo' });
export type SessionInfo = z.infer<typeof SessionInfo>;

export const spawnParams = {
  program: text('The ELF file to debug; optional with `pid`').optional(),
  ...launchSettings,
  pid: natural('Attach to this process').optional(),
  core: text('Open this core file').optional(),
  remote: text('Connect to the gdbserver at HOST:PORT').optional(),
  launch: text('Start this target of the project; `targets` lists them').optional(),
  folder: text('The folder of `launch` or `build`; by default the current one').optional(),
  inputs: z
    .record(z.string(), z.string())
    .optional()
    .describe('With `launch`: what an editor would supply, such as `file` or `pid`'),
  configuration: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('An entry as in launch.json, in place of `launch`'),
  build: text("A shell command to run before the launch and each restart; '' for none").optional(),
  name: sessionName,
  gdb: text('The gdb to run; $GDB_DRIVER_GDB or `gdb` by default').optional(),
  init: text('A gdb script to source, such as gef.py').optional(),
  noInit: flag('Do not read .gdbinit'),
  host: HostName.optional(),
  detached: flag('Use the private tmux server even from inside tmux'),
  timeout,
};

export const Process = z.object({
  pid: z.int(),
  name: z.string(),
  command: z.string(),
  user: z.string(),
  traced: z.boolean().describe('A debugger is already attached'),
});
export type Process = z.infer<typeof Process>;

export const sessionsMethods = {
  spawn: method(
    'action',
    'Start gdb on a program, process, core or gdbserver',
    spawnParams,
    SessionInfo,
  ),
  list: method(
    'read',
    'List the sessions, without waiting on any',
    { prune: flag('First remove those that have ended or failed') },
    z.object({ sessions: z.array(SessionInfo), pruned: z.array(z.string()).optional() }),
  ),
  status: method(
    'read',
    'Pids, last activity, last error and exit status; answers even if the debugger does not',
    sessionParam,
    SessionInfo.extend(DebuggerStatus.partial().omit({ state: true }).shape).extend({
      responsive: z.boolean(),
      debuggerExit: z
        .object({ code: z.int().optional(), signal: z.string().optional() })
        .optional(),
      lastOutput: text('The end of the pane, once the debugger is gone').optional(),
    }),
  ),
  stop: method(
    'destructive',
    'End a session, leaving no pane, process or socket behind',
    {
      ...sessionParam,
      all: flag('Every session'),
      mode: StopMode.optional(),
      force: flag('Even if someone else holds control'),
    },
    z.object({ stopped: z.array(z.string()) }),
  ),
  restart: method(
    'destructive',
    'Run the program again from its newest build, or bring a failed gdb back with its breakpoints',
    {
      ...sessionParam,
      timeout,
      snapshot: flag('Add the top frames, locals and general registers'),
      hold: flag('Build and load it, but leave it to `run` to start it'),
    },
    Stop.extend({
      revived: flag('gdb itself was started again'),
      breakpointsLost: flag('It has none of them, because its record was damaged'),
    }),
  ),
  processes: method(
    'read',
    'List the processes that could be attached to',
    {
      name: text('Keep those whose name or command line contains this').optional(),
      library: text('Keep those that have loaded a library whose path contains this').optional(),
    },
    z.object({ processes: z.array(Process) }),
  ),
  source: method(
    'read',
    'Lines of a source file, decoded',
    {
      ...sessionParam,
      file: text('Its path'),
      start: z.int().min(1).default(1).describe('First line'),
      count: z.int().min(1).optional().describe('How many lines; all by default'),
    },
    z.object({
      file: z.string(),
      start: z.int(),
      lines: z.array(z.string()),
      totalLines: z.int(),
      stale: z.boolean().describe('The file is newer than the program being debugged'),
    }),
  ),
};
