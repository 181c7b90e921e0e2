// Tells the editor what the session does, whoever causes it.
import type { DebugProtocol } from '@vscode/debugprotocol';
import { constants } from 'node:os';
import { causeOf, formatWatch } from '../../presentation/stops';
import type { SessionEvent, Stop } from '../../protocol';
import type { Adapter } from './adapter';
import { ProgramOutput } from './programOutput';

const REASONS: Record<NonNullable<Stop['reason']>, string> = {
  breakpoint: 'breakpoint',
  watchpoint: 'data breakpoint',
  catchpoint: 'exception',
  signal: 'exception',
  error: 'exception',
  step: 'step',
  finish: 'step',
  interrupt: 'pause',
  timeout: 'pause',
  exit: 'pause',
};

/** Listens to the linked session, until the link is closed or is followed anew. */
export async function follow(adapter: Adapter): Promise<void> {
  const link = adapter.linked;
  link.close();
  const session = adapter.core.session(link.info.id);
  const output = new ProgramOutput(adapter, session);
  let isOpen = true;
  let hasHeard = false;
  const subscription = await session.subscribe(
    (event) => {
      hasHeard ||= ['running', 'stopped', 'exited'].includes(event.event);
      if (isOpen) hear(adapter, event, output);
    },
    { snapshot: true },
  );
  link.close = () => {
    isOpen = false;
    subscription.close();
    output.close();
  };
  void subscription.closed.then(() => {
    if (!isOpen || adapter.isQuiet) return;
    adapter.print(`Session ${link.info.id} has ended.\n`);
    adapter.editor.event('terminated');
  });
  const [stop] = await Promise.all([adapter.call('state', {}), output.open()]);
  if (!hasHeard) adapter.stop = stop;
}

function hear(adapter: Adapter, event: SessionEvent, output: ProgramOutput): void {
  const { editor } = adapter;
  switch (event.event) {
    case 'running': {
      const { thread: threadId = 1 } = adapter.stop;
      const isOurs = adapter.onResumed !== undefined;
      moveTo(adapter, { target: 'running' });
      if (!isOurs && !adapter.isQuiet)
        editor.event('continued', { threadId, allThreadsContinued: true });
      return;
    }
    case 'stopped':
      moveTo(adapter, event);
      if (!adapter.isQuiet) announce(adapter, event);
      return;
    case 'exited':
      moveTo(adapter, event);
      if (!adapter.isQuiet) void announceEnd(adapter, event, output);
      return;
    case 'selected':
      adapter.stop = {
        ...adapter.stop,
        thread: event.thread,
        frame: event.frame,
        snapshot: undefined,
      };
      return;
    case 'changed':
      adapter.stop = { ...adapter.stop, snapshot: undefined };
      if (
        adapter.stop.target === 'paused' &&
        adapter.client.supportsInvalidatedEvent &&
        !adapter.isQuiet
      )
        editor.event('invalidated', { areas: [event.what === 'values' ? 'variables' : 'stacks'] });
      return;
    case 'breakpoints':
      return adapter.breakpoints.update(event.breakpoints);
    case 'log':
      return adapter.print(`${event.text}\n`);
    case 'state':
      if (event.question)
        adapter.print(
          `gdb is waiting in its terminal: ${event.question.text ?? event.question.cause}\n`,
        );
      return;
    case 'gap':
      return void catchUp(adapter).catch((error: unknown) => adapter.report(error));
  }
}

function moveTo(adapter: Adapter, stop: Stop): void {
  adapter.onResumed?.();
  adapter.onResumed = undefined;
  adapter.stop = stop;
  adapter.frames.clear();
  adapter.containers.clear();
}

async function catchUp(adapter: Adapter): Promise<void> {
  const stop = await adapter.call('state', {});
  if (stop.target !== 'paused' || stop.stopId === adapter.stop.stopId) return;
  moveTo(adapter, stop);
  announce(adapter, stop);
}

export function announce(adapter: Adapter, stop: Stop): void {
  if (stop.target !== 'paused') return;
  const hit = adapter.breakpoints.among(stop.breakpoints ?? []);
  const isEntry = adapter.expectsEntry && stop.reason === 'breakpoint' && hit.length === 0;
  adapter.expectsEntry = false;
  adapter.warn(stop.warnings);
  if (stop.watch) adapter.print(`${formatWatch(stop.watch)}\n`);
  const reason = isEntry ? 'entry' : (hit[0]?.reason ?? REASONS[stop.reason ?? 'interrupt']);
  const body: DebugProtocol.StoppedEvent['body'] = {
    reason,
    text: reason === 'exception' ? causeOf(stop) : undefined,
    threadId: stop.thread ?? 1,
    allThreadsStopped: true,
    hitBreakpointIds: hit.length > 0 ? hit.map(({ id }) => id) : undefined,
  };
  adapter.editor.event('stopped', body);
}

async function announceEnd(adapter: Adapter, stop: Stop, output: ProgramOutput): Promise<void> {
  const { editor } = adapter;
  if (stop.target !== 'exited') {
    // Someone has ended or let go of it, most often to start it again.
    editor.event('continued', { threadId: adapter.threads[0]?.id ?? 1, allThreadsContinued: true });
    return;
  }
  await output.read();
  adapter.warn(stop.warnings);
  if (stop.signal) adapter.print(`The program died of ${stop.signal}.\n`);
  const signal = constants.signals[stop.signal as NodeJS.Signals] ?? 0;
  editor.event('exited', { exitCode: stop.exitCode ?? 128 + signal });
  editor.event('terminated');
}
