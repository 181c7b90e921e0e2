import { z } from 'zod';
import { formatBreakpoint } from '../../../presentation/breakpoints';
import { clip } from '../../../presentation/text';
import { DriverError, hasCode, type Result, type SessionInfo, type Stop } from '../../../protocol';
import { Process, spawnParams } from '../../../protocol/core/sessions';
import { line, text } from '../../../protocol/define';
import { SessionState } from '../../../protocol/types';
import { fitting, REPLY_CHARS } from '../budget';
import { Context, contextOf } from '../context';
import { startListening } from '../news';
import { lines, paramsOf, patience, session, tool, type Reply } from '../tool';
import type { ToolCall } from '../toolCall';
import { listBreakpoints } from './breakpoint';

const { program, args, cwd, env, stdin, repeatable, name, init, noInit, pid, core, remote } =
  spawnParams;

const FOR_ANY_DEBUGGER = ['program', 'args', 'cwd', 'env', 'name', 'pauseOnErrors'];

const Opened = Context.extend({
  watchWith: text('A shell command with which the person can watch').optional(),
  set: z.array(z.string()).optional().describe('Warnings, and the breakpoints that were set'),
});

export const launch = tool({
  name: 'launch',
  title: 'Launch a program',
  description:
    'Start a program under gdb, set breakpoints and run to the first stop, crash or exit. For another debugger, give `adapter` and its command line in `program` and `args`, such as adapter "pdb", program "python3", args ["-m", "pdb", "app.py"].',
  effect: 'action',
  params: {
    program: program.describe('The executable'),
    target: text('Instead: a launch.json, CMake or Cargo target, which is built first').optional(),
    folder: text("The target's project").optional(),
    inputs: spawnParams.inputs.describe('What the target asks for'),
    build: text('A shell command to run before each start').optional(),
    qemu: spawnParams.qemu,
    sysroot: text("The root of a foreign program's libraries").optional(),
    ...{ args, cwd, env, stdin, repeatable, name, init, noInit },
    pauseOnErrors: spawnParams.pauseOnErrors,
    valgrind: spawnParams.valgrind,
    adapter: paramsOf('term').adapter,
    breakpoints: z.array(line('FILE:LINE or a function')).max(50).default([]),
    runTo: z
      .enum(['stop', 'main', 'nothing'])
      .optional()
      .describe('How far to run; by default "stop" if there are breakpoints, else "main"'),
    timeout: patience,
  },
  result: Opened,
  async run({ adapter, breakpoints, runTo, timeout, target, ...launch }, call) {
    const { program = '', args = [], cwd, env, name } = launch;
    const gdbs = Object.entries({ target, ...launch })
      .filter(([key, value]) => value !== undefined && !FOR_ANY_DEBUGGER.includes(key))
      .map(([key]) => key);
    if (adapter && gdbs.length > 0)
      throw new DriverError('invalid_params', `These are for gdb alone: ${gdbs.join(', ')}.`);
    if (!program && !target)
      throw new DriverError('invalid_params', 'Nothing to launch.', 'Give `program` or `target`.');
    const info = adapter
      ? await call.method('term', { adapter, command: [program, ...args], cwd, env, name })
      : await call.method('spawn', { ...launch, launch: target });
    const session = call.choose(info.id);
    await startListening(call, session);

    const set = (info.warnings ?? []).map((each) => `warning: ${each}`);
    for (const location of breakpoints) set.push(await setOrExplain(call, session, location));
    const goal = runTo ?? (breakpoints.length > 0 ? 'stop' : 'main');
    let stop: Result<'wait'> = await call.method('state', { session });
    // Some debuggers start with the program paused at its first line.
    const isStarted = stop.target === 'paused';
    if (goal === 'stop')
      stop = await call.method(isStarted ? 'continue' : 'run', { session, timeout });
    if (goal === 'main' && !isStarted) stop = await runToMain(call, session, timeout);
    return opened(info, await contextOf(call, session, stop), set);
  },
});

/** A debugger with no `start` stays where it began. */
async function runToMain(call: ToolCall, session: string, timeout: number): Promise<Stop> {
  try {
    return await call.method('start', { session, timeout });
  } catch (error) {
    if (!hasCode(error, 'unsupported')) throw error;
    return call.method('state', { session });
  }
}

/** One bad location should not cost the agent its new session. */
async function setOrExplain(call: ToolCall, session: string, location: string): Promise<string> {
  try {
    return formatBreakpoint(await call.method('break', { session, location }));
  } catch (error) {
    if (!hasCode(error, 'debugger_error', 'not_found')) throw error;
    return `no breakpoint on ${location}: ${error.message}`;
  }
}

export const attach = tool({
  name: 'attach',
  title: 'Attach to a process, core or gdbserver',
  description:
    'Start gdb on a running process (which pauses it), a core file or a gdbserver. Give one of `pid`, `core` and `remote`.',
  effect: 'action',
  params: { pid, core, remote, program, name, init, noInit },
  result: Opened,
  async run(target, call) {
    if ((target.pid ?? target.core ?? target.remote) === undefined)
      throw new DriverError('invalid_params', 'Nothing to attach to.', 'Give pid, core or remote.');
    if (target.core && !target.program)
      throw new DriverError(
        'invalid_params',
        'A core needs its executable.',
        'Give `program` too.',
      );
    const info = await call.method('spawn', target);
    const session = call.choose(info.id);
    return opened(info, await contextOf(call, session, await call.method('state', { session })));
  },
});

function opened(
  { id, attachCommand }: SessionInfo,
  context: Reply<Context>,
  set: string[] = [],
): Reply<z.infer<typeof Opened>> {
  return {
    data: { ...context.data, watchWith: attachCommand, set: set.length > 0 ? set : undefined },
    text: lines(
      `session ${id}${attachCommand ? `; the person can watch with: ${attachCommand}` : ''}`,
      ...set,
      context.text,
    ),
  };
}

export const processes = tool({
  name: 'processes',
  title: 'List processes',
  description: 'Find a process to attach to.',
  effect: 'read',
  params: paramsOf('processes'),
  result: z.object({ processes: z.array(Process), note: z.string().optional() }),
  async run(filter, call) {
    const { processes: all } = await call.method('processes', filter);
    const shown = fitting(all.map((each) => ({ ...each, command: clip(each.command, 120) })));
    const hidden = all.length - shown.length;
    const note = hidden > 0 ? `${hidden} more; narrow them with \`name\`.` : undefined;
    const rows = shown.map(
      ({ pid, user, command, traced }) => `${pid} ${user} ${traced ? '(traced) ' : ''}${command}`,
    );
    return {
      data: { processes: shown, note },
      text: lines(...rows, note) || 'No process matches.',
    };
  },
});

export const status = tool({
  name: 'status',
  title: 'Sessions and status',
  description:
    'List the sessions. For the current one, show where it is paused, its locals and breakpoints, and who holds control. It also shows what the person has done since your last call.',
  effect: 'read',
  params: { session },
  result: Context.partial().extend({
    sessions: z.array(z.string()),
    state: z.enum(SessionState.options).optional(),
    question: z.string().optional(),
    holder: text('Who holds control').optional(),
    set: z.array(z.string()).optional().describe('The breakpoints'),
    lastOutput: z.string().optional(),
  }),
  async run({ session: selector }, call) {
    const { sessions: all } = await call.method('list', {});
    const sessions = fitting(all.map(describeSession), REPLY_CHARS / 4);
    const session = chooseIfClear(call, selector);
    if (!session) {
      const next = all.length > 0 ? 'Name one in `session`.' : 'No session exists.';
      return { data: { sessions, notes: [next] }, text: lines(...sessions, next) };
    }
    const found = await call.method('status', { session });
    const stop = await call.optional('state', { session });
    const context = stop && (await contextOf(call, session, stop, true));
    const set = await listBreakpoints(call, session);
    const { state } = found;
    const holder = found.holder?.name;
    const question = found.question && (found.question.text ?? found.question.cause);
    const lastOutput = found.lastOutput?.slice(-REPLY_CHARS / 4);
    return {
      data: { sessions, session, state, question, holder, set, lastOutput, ...context?.data },
      text: lines(
        ...sessions,
        all.length > 1 && `current: ${session}`,
        question && `The debugger is asking: ${question}`,
        holder && `${holder} holds control.`,
        ...set,
        context?.text,
        lastOutput,
      ),
    };
  },
});

function describeSession({ id, name, adapter, title, state }: SessionInfo): string {
  return `session ${id}${name ? ` (${name})` : ''}: ${adapter} on ${clip(title, 100)}, ${state}`;
}

function chooseIfClear(call: ToolCall, selector: string | undefined): string | undefined {
  try {
    return call.choose(selector);
  } catch (error) {
    if (selector === undefined && hasCode(error, 'no_session', 'ambiguous_session'))
      return undefined;
    throw error;
  }
}

export const stop = tool({
  name: 'stop',
  title: 'End a session',
  description: 'End the debugger. A launched program ends with it, and an attached one runs on.',
  effect: 'destructive',
  params: { session, mode: paramsOf('stop').mode },
  result: z.object({ stopped: z.array(z.string()) }),
  async run({ session: selector, mode }, call) {
    const session = call.choose(selector);
    const data = await call.method('stop', { session, mode });
    call.forget(session);
    return { data, text: `stopped ${session}` };
  },
});
