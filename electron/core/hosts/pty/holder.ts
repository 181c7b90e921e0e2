import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { DriverError, type PaneName } from '../../../../protocol';
import { LineSplitter } from '../../../platform/lineSplitter';
import { log, logRequest, swallow } from '../../../platform/log';
import { endProcesses } from '../endProcesses';
import { commandEnded, noProgramPane } from '../errors';
import type { Exit } from '../host';
import type { Pacer } from '../pacer';
import { HeldPane } from './heldPane';
import type { HolderMethod, HolderParams, HolderResult } from './holderProtocol';
import { feedMirror } from './mirrorFeed';

type Handlers = {
  [M in HolderMethod]: (params: HolderParams<M>) => HolderResult<M> | Promise<HolderResult<M>>;
};

interface Running {
  pid: number;
  exited: boolean;
  /** Settles after its last output. */
  ended: Promise<Exit>;
}

/** Serves one session's panes until it is told to close. Prints a line once it is listening. */
export function holdTerminals(path: string): void {
  const holder = new Holder(() => {
    rmSync(path, { force: true });
    process.exit(0);
  });
  rmSync(path, { force: true });
  const mask = process.umask(0o177);
  createServer((socket) => holder.serve(socket)).listen(path, () => process.stdout.write('\n'));
  process.umask(mask);
  // Whoever started us died before giving us anything to hold.
  process.stdin.resume().on('close', () => holder.leaveIfEmpty());
}

class Holder {
  private readonly panes = new Map<PaneName, HeldPane>();
  private running?: Running;

  constructor(private readonly leave: () => never) {}

  serve(socket: Socket): void {
    const handlers = this.handlers(socket);
    const lines = new LineSplitter();
    socket.on('error', swallow('terminal holder: client'));
    socket.on('data', (chunk) => {
      for (const line of lines.push(chunk)) void answer(socket, handlers, line);
    });
  }

  leaveIfEmpty(): void {
    if (!this.running) this.leave();
  }

  private handlers(socket: Socket): Handlers {
    let pacer: Pacer | undefined;
    return {
      open: ({ pane, writer }) => {
        this.panes.set(pane, new HeldPane(writer));
        return {};
      },
      start: async ({ command }) => ({
        pid: await this.start(command),
        programTty: this.panes.get('program')?.device.path,
      }),
      screen: async ({ pane, history }) => {
        await this.pane(pane).caughtUp();
        return this.pane(pane).screen(history);
      },
      drain: async ({ pane }) => {
        await this.pane(pane).caughtUp();
        return {};
      },
      send: ({ pane, bytes }) => {
        if (pane === 'main' && this.running?.exited) throw commandEnded();
        this.pane(pane).type(Buffer.from(bytes, 'base64'));
        return {};
      },
      resize: ({ pane, ...size }) => {
        this.pane(pane).resize(size);
        return {};
      },
      exit: async ({ wait }) =>
        wait || this.running?.exited ? { exit: await this.running?.ended } : {},
      mirror: ({ pane }) => {
        pacer = feedMirror(this.pane(pane), socket);
        return {};
      },
      flow: ({ paused }) => {
        pacer?.[paused ? 'pause' : 'resume']();
        return {};
      },
      close: async ({ how }) => {
        if (this.running) await endProcesses(this.running, how);
        return this.leave();
      },
    };
  }

  private pane(name: PaneName): HeldPane {
    const pane = this.panes.get(name);
    if (!pane) throw noProgramPane();
    return pane;
  }

  private async start(command: string[]): Promise<number> {
    const pane = this.pane('main');
    if (this.running) {
      await endProcesses(this.running, 'now');
      await this.running.ended;
      pane.startAfresh();
    }
    const child = pane.device.run(command);
    const ended = new Promise<Exit>((resolve) => {
      child.on('exit', (code, signal) => {
        running.exited = true;
        log({ kind: 'event', name: 'exit', data: { code, signal } });
        void pane.caughtUp().then(() => resolve(signal ? { signal } : { code: code ?? 0 }));
      });
    });
    const running = { pid: child.pid!, exited: false, ended };
    await once(child, 'spawn');
    this.running = running;
    await once(child.stdout!.resume(), 'close');
    return running.pid;
  }
}

async function answer(socket: Socket, handlers: Handlers, line: string): Promise<void> {
  const reply: { id?: number; result?: unknown; error?: DriverError } = {};
  let logReply;
  try {
    const request = JSON.parse(line) as { id?: number; method: HolderMethod; params: never };
    reply.id = request.id;
    logReply = logRequest(request.method, request.params, request.id);
    if (!Object.hasOwn(handlers, request.method))
      throw new DriverError('unknown_method', `A terminal holder cannot ${request.method}.`);
    const handler: (params: never) => unknown = handlers[request.method];
    reply.result = await handler(request.params);
  } catch (error) {
    reply.error = DriverError.from(error);
  }
  logReply?.(reply);
  if (reply.id !== undefined) socket.write(`${JSON.stringify(reply)}\n`);
}
