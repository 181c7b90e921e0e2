import type { DebugProtocol } from '@vscode/debugprotocol';
import { DriverError, hasCode, type SessionInfo } from '../../protocol';
import type { Adapter, Reply, Requests } from './adapter';
import { EXCEPTION_FILTERS } from './breakpointRequests';
import { announce, follow } from './events';
import { resume } from './stepping';

type Configuration = Record<string, unknown> & {
  session?: string;
  launch?: string;
  folder?: string;
  inputs?: Record<string, string>;
  reruns?: boolean;
};

/** What an editor acts on by itself, or adds for its own use. */
const OF_THE_EDITOR =
  /^(__.*|type|noDebug|preLaunchTask|postDebugTask|presentation|internalConsoleOptions|serverReadyAction|debugServer|linux|windows|osx|label|adapter)$/;

const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsFunctionBreakpoints: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsDataBreakpoints: true,
  supportsInstructionBreakpoints: true,
  exceptionBreakpointFilters: EXCEPTION_FILTERS,
  supportsExceptionFilterOptions: true,
  supportsExceptionInfoRequest: true,
  supportsEvaluateForHovers: true,
  supportsClipboardContext: true,
  supportsSetVariable: true,
  supportsSetExpression: true,
  supportsValueFormattingOptions: true,
  supportsCompletionsRequest: true,
  completionTriggerCharacters: ['.', '>', ' '],
  supportsDelayedStackTraceLoading: true,
  supportsReadMemoryRequest: true,
  supportsWriteMemoryRequest: true,
  supportsDisassembleRequest: true,
  supportsSteppingGranularity: true,
  supportsStepBack: true,
  supportsRestartRequest: true,
  supportsModulesRequest: true,
  supportsLoadedSourcesRequest: true,
  supportsCancelRequest: true,
  supportTerminateDebuggee: true,
};

export const lifecycleRequests: Requests = {
  initialize(client: DebugProtocol.InitializeRequestArguments, adapter) {
    adapter.client = client;
    return CAPABILITIES;
  },

  launch: (args: Configuration, adapter, reply) => start(args, 'launch', adapter, reply),

  async attach(args: Configuration, adapter, reply) {
    const isNew = ['pid', 'processId', 'remote', 'core', 'launch'].some((key) => args[key]);
    if (isNew) return start(args, 'attach', adapter, reply);
    requireUnlinked(adapter);
    const { id } = adapter.core.session(args.session ? String(args.session) : undefined);
    await open(await adapter.core.call('status', { session: id }), false, args, adapter, reply);
  },

  configurationDone(_, adapter, { respond }) {
    const { isToStart, info } = adapter.linked;
    respond();
    adapter.isQuiet = false;
    if (isToStart) return run(adapter);
    if (adapter.stop.target === 'paused') announce(adapter, adapter.stop);
    else if (adapter.stop.target !== 'running')
      adapter.print(
        `${info.title} is not running. Restart runs it, as does \`run\` in the console.\n`,
      );
  },

  async restart(_, adapter, { signal, respond }) {
    const before = adapter.stop.stopId;
    // A new build would give the editor's breakpoints other numbers, and it knows their lines best.
    await adapter.breakpoints.lift();
    adapter.isQuiet = true;
    try {
      const held = await adapter.call('restart', { hold: true }, adapter.withProgress(signal));
      if (held.revived) await follow(adapter);
    } catch (error) {
      adapter.isQuiet = false;
      if (adapter.stop.stopId !== before) announce(adapter, adapter.stop);
      throw error;
    } finally {
      await adapter.breakpoints.putBack();
    }
    respond();
    adapter.isQuiet = false;
    const { connection } = await adapter.call('info', {});
    if (connection === 'remote') announce(adapter, adapter.stop);
    else run(adapter);
  },

  disconnect: (args: DebugProtocol.DisconnectArguments, adapter) => leave(adapter, args),

  'gdb-driver/session': (_, adapter) => adapter.linked.info,
};

/** A session that was there before the editor stays as it is, but for the editor's breakpoints. */
export async function leave(
  adapter: Adapter,
  { terminateDebuggee }: DebugProtocol.DisconnectArguments,
): Promise<void> {
  const { link } = adapter;
  if (!link) return;
  link.close();
  try {
    // What was attached to by its process id is let go of, and what was launched ends.
    const isToStay = link.isOwn
      ? terminateDebuggee === false && link.isToStart
      : !terminateDebuggee;
    if (isToStay) await adapter.breakpoints.removeAll();
    else await adapter.call('stop', { mode: terminateDebuggee ? 'terminate' : undefined });
  } catch (error) {
    if (!hasCode(error, 'no_session', 'ended', 'failed')) throw error;
  } finally {
    adapter.link = undefined;
  }
}

async function start(args: Configuration, request: string, adapter: Adapter, reply: Reply) {
  requireUnlinked(adapter);
  const { launch, folder, inputs, stopAtEntry, stopOnEntry, ...rest } = args;
  const own = Object.entries(rest).filter(([key]) => key !== 'reruns' && !OF_THE_EDITOR.test(key));
  const configuration = { pauseOnErrors: true, ...Object.fromEntries(own), request };
  const info = await adapter.core.call(
    'spawn',
    {
      ...(launch ? { launch, pauseOnErrors: true } : { configuration }),
      ...{ folder: folder ?? (launch ? undefined : '.'), inputs, detached: true },
    },
    adapter.withProgress(reply.signal),
  );
  adapter.warn(info.warnings);
  await open(info, true, { ...args, stopAtEntry: stopAtEntry ?? stopOnEntry }, adapter, reply);
}

async function open(
  info: SessionInfo,
  isOwn: boolean,
  args: Configuration,
  adapter: Adapter,
  { respond }: Reply,
): Promise<void> {
  const link = { info, isOwn, isToStart: false, close: () => {} };
  adapter.link = { ...link, stopsAtEntry: !!args.stopAtEntry, mayRerun: args.reruns !== false };
  await follow(adapter).catch((error: unknown) => {
    if (!isOwn) adapter.link = undefined;
    throw error;
  });
  adapter.link.isToStart = isOwn && adapter.stop.target === 'none';
  respond();
  const { id, attachCommand, tmuxSocket, pane, cwd } = info;
  adapter.print(`Session ${id}. Its gdb is also in: gdb-driver --session ${id}\n`);
  if (attachCommand) adapter.print(`To type to gdb or the program: ${attachCommand}\n`);
  if (
    args.console === 'integratedTerminal' &&
    adapter.client.supportsRunInTerminalRequest &&
    pane
  ) {
    const words = ['env', '-u', 'TMUX', 'tmux', '-S', tmuxSocket, 'attach', '-t', pane];
    adapter.editor.request('runInTerminal', { kind: 'integrated', title: 'gdb', cwd, args: words });
  }
  adapter.editor.event('initialized');
}

function run(adapter: Adapter): void {
  const { stopsAtEntry } = adapter.linked;
  adapter.expectsEntry = stopsAtEntry;
  resume(adapter, stopsAtEntry ? 'start' : 'run', {}, () => {}).catch((error: unknown) => {
    adapter.report(error);
    if (adapter.link && adapter.stop.target === 'none') adapter.editor.event('terminated');
  });
}

function requireUnlinked({ link }: Adapter): void {
  if (link)
    throw new DriverError('invalid_request', `This editor already has session ${link.info.id}.`);
}
