import { createConnection, type Socket } from 'node:net';
import { DriverError, type Progress, type SessionEvent, type WireError } from '../../protocol';
import { PendingRequests } from '../../protocol/pendingRequests';
import { LineSplitter } from '../platform/lineSplitter';
import { logSwallowed, swallow } from '../platform/log';
import { Alarms, type Alarm } from './alarms';

export interface RequestOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Reply {
  id: number;
  result?: unknown;
  error?: WireError;
  progress?: Progress;
}

/** The socket could not be reached, or closed. The session knows why. */
export class Disconnected extends Error {}

/** JSON lines to one debugger socket, with any number of requests in flight. */
export class Connection {
  onEvent?: (event: SessionEvent) => void;
  readonly closed: Promise<void>;
  private readonly socket: Socket;
  private readonly pending = new PendingRequests();
  private readonly alarms = new Alarms((id, cause) =>
    this.pending.get(id)?.reject(this.cancel(id, cause)),
  );

  constructor(path: string) {
    const splitter = new LineSplitter();
    this.socket = createConnection(path);
    this.socket.on('data', (chunk) => splitter.push(chunk).forEach((line) => this.receive(line)));
    this.socket.on('error', swallow('connection'));
    this.closed = new Promise((resolve) => {
      this.socket.on('close', () => {
        this.pending.rejectAll(() => new Disconnected());
        resolve();
      });
    });
  }

  get open(): boolean {
    return !this.socket.destroyed;
  }

  /** Awaits a reply. An abort or an alarm rejects with its reason, and cancels the request. */
  async request(
    method: string,
    params: object,
    options: RequestOptions = {},
    alarms: Alarm[] = [],
  ): Promise<unknown> {
    const { signal, onProgress } = options;
    signal?.throwIfAborted();
    if (!this.open) throw new Disconnected();
    let sent = 0;
    try {
      return await this.pending.track(options, {
        send: (id) => {
          this.send({ id, method, params, progress: onProgress && true });
          this.socket.ref();
          this.alarms.set((sent = id), alarms);
        },
        cancel: (id) => this.cancel(id, signal?.reason),
      });
    } finally {
      this.alarms.clear(sent);
      // An idle connection must not keep a finished script alive.
      if (this.pending.size === 0 && !this.onEvent) this.socket.unref();
    }
  }

  /** Sends a request without an id, which a terminal holder leaves unanswered. */
  notify(method: string, params: object): void {
    if (this.open) this.send({ method, params });
  }

  close(): void {
    this.socket.destroy();
  }

  private cancel(id: number, reason: unknown): unknown {
    this.send({ id: this.pending.newId(), method: 'cancel', params: { id } });
    return reason;
  }

  private send(message: object): void {
    this.socket.write(JSON.stringify(message) + '\n');
  }

  private receive(line: string): void {
    let message: Reply | SessionEvent;
    try {
      message = JSON.parse(line) as Reply | SessionEvent;
      if ('event' in message && !this.onEvent) return;
    } catch (error) {
      // Whatever listens there is not a debugger of ours.
      logSwallowed('connection: unreadable line', error);
      return this.close();
    }
    if ('event' in message) return this.onEvent?.(message);
    const request = this.pending.get(message.id);
    if (message.progress) request?.onProgress?.(message.progress);
    else if (message.error) request?.reject(DriverError.fromWire(message.error));
    else request?.resolve(message.result);
  }
}
