import type { Socket } from 'node:net';
import type { Author } from '../../../../protocol';

/** Above this much unsent output, a client's events and further requests wait for it to read. */
const BACKLOG_PAUSE = 1 << 20;
/** Above this much, it is disconnected. */
const BACKLOG_LIMIT = 64 << 20;

/** One connection: its identity, and its requests in flight. */
export class Client {
  author: Author = { kind: 'script', name: 'socket' };
  readOnly = false;
  subscribed = false;
  readonly requests = new Set<{ id: unknown; abort: AbortController }>();

  constructor(readonly socket: Socket) {}

  get isBehind(): boolean {
    return this.socket.writableLength >= BACKLOG_PAUSE;
  }

  send(message: object): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
    if (this.socket.writableLength > BACKLOG_LIMIT) this.socket.destroy();
  }
}
