// The life of the process that serves one prompt-driven session. It ends with its debugger.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DriverError } from '../../../protocol';
import type { Spool } from '../output/spool';
import type { Paths } from '../../platform/paths';
import { identify, isAlive, readStat } from '../../platform/processIdentity';
import { logSwallowed } from '../../platform/log';
import {
  RECORD_VERSION,
  Registry,
  type DebuggerRecord,
  type SessionRecord,
} from '../session/registry';
import { Dispatcher } from './dispatcher';
import type { AdapterPlan } from './launchPlan';
import { isEditingLine } from './lineEditor';
import { breakpointMethods } from './methods/breakpoints';
import { consoleMethods, type DebuggerProcess } from './methods/console';
import { inspectionMethods } from './methods/inspection';
import { runControlMethods } from './methods/runControl';
import { sessionMethods } from './methods/session';
import { loadProfile } from './profiles';
import { Program } from './program';
import { PromptDebugger } from './promptDebugger';
import { Control } from './wire/control';
import { EventLog } from './wire/events';
import { Server } from './wire/server';

/** How many processes may stand between a debugger and the program that it launched. */
const MAX_DEPTH = 8;

export type HolderOrders = Omit<AdapterPlan, 'command'> & { id: string };

/** All that an adapter needs of a host. */
export interface Pane {
  output: Pick<Spool, 'follow' | 'flushed' | 'extent'>;
  send(bytes: Uint8Array): Promise<void>;
  exited: Promise<{ code?: number; signal?: string }>;
}

/** Calls `onReady` once clients may come, and resolves when the debugger has gone. */
export async function hold(
  paths: Paths,
  session: SessionRecord,
  { attaches, startsRunning }: HolderOrders,
  pane: Pane,
  onReady: () => void,
): Promise<void> {
  const record = recorder(new Registry(paths), session);
  const events = new EventLog();
  const debug = new PromptDebugger(loadProfile(paths, session.adapter), {
    cwd: session.cwd,
    events,
    record,
    terminal: {
      send: (keys) => pane.send(Buffer.from(keys)),
      isEditingLine: () => isEditingLine(session.process.pid),
      printedBytes: () => pane.output.flushed().then(() => pane.output.extent().totalBytes),
    },
    // The pid was read from output that the program shares, and `stop` may kill it.
    program: new Program(attaches, (pid) => {
      if (descendsFrom(pid, session.process.pid)) record({ child: identify(pid) });
    }),
  });
  let isExpected = false;
  const server = serve(debug, events, record, session, {
    exited: pane.exited,
    expectExit: () => (isExpected = true),
    kill: () => isAlive(session.process) && process.kill(session.process.pid, 'SIGKILL'),
  });
  await server.listen(session.sock!);

  const start = async () => {
    if (startsRunning) debug.markRunning();
    else await debug.prepared;
    await debug.status.changes.until(() => debug.status.state !== 'starting');
    record({ ready: true });
    onReady();
    await debug.prepared;
    return pane.exited;
  };
  const read = async () => {
    for await (const { bytes, offset } of pane.output.follow(0)) debug.dialogue.feed(bytes, offset);
    return pane.exited;
  };
  try {
    const { code, signal } = await Promise.race([pane.exited, start(), read()]);
    if (debug.status.state === 'starting') {
      const how = signal ? `died of ${signal}` : `exited with status ${code}`;
      throw new DriverError('spawn_failed', `It ${how} before its first prompt.`);
    }
    if (!isExpected && code === undefined) return;
    record({ ended: true });
    debug.status.enter('ended');
  } finally {
    // An answer to `quit` is on its way.
    await nextTurn();
    await server.close();
  }
}

function serve(
  debug: PromptDebugger,
  events: EventLog,
  record: (changes: Partial<DebuggerRecord>) => void,
  session: SessionRecord,
  child: DebuggerProcess,
): Server {
  const control = new Control(events, (holder) => record({ holder }));
  const methods = {
    ...sessionMethods(debug, events, control, session.process.pid),
    ...consoleMethods(debug, child),
    ...runControlMethods(debug),
    ...breakpointMethods(debug),
    ...inspectionMethods(debug, control),
  };
  const onError = ({ message }: DriverError) => (debug.status.lastError = message);
  return new Server(new Dispatcher(session.adapter, methods, events, control, onError));
}

function recorder(registry: Registry, { id, sock }: SessionRecord) {
  const self = identify(process.pid);
  const fields = { version: RECORD_VERSION, process: self, sock: sock!, ready: false };
  return (changes: Partial<DebuggerRecord>): void => {
    Object.assign(fields, changes);
    try {
      // A session that has been removed must stay so.
      if (registry.read(id)) registry.writeDebugger(id, fields);
    } catch (error) {
      // A full or vanished runtime folder must not stop the debugging.
      logSwallowed('adapter: write record', error);
    }
  };
}

function descendsFrom(pid: number, ancestor: number, depth = MAX_DEPTH): boolean {
  const parent = readStat(pid)?.parent;
  return (
    parent === ancestor || (!!parent && depth > 0 && descendsFrom(parent, ancestor, depth - 1))
  );
}
