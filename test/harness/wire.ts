import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';
import { createInterface } from 'node:readline';

/** A bare socket client, as a script in any language would write it. */
export class Wire {
  readonly socket: Socket;
  private readonly lines: AsyncIterator<string>;

  constructor(path: string) {
    this.socket = createConnection(path).on('error', () => {});
    this.lines = createInterface({ input: this.socket })[Symbol.asyncIterator]();
  }

  send(message: object | string | Uint8Array): void {
    const isRaw = typeof message === 'string' || message instanceof Uint8Array;
    this.socket.write(isRaw ? message : JSON.stringify(message));
    this.socket.write('\n');
  }

  /** The next message, or undefined once the other end has closed. */
  async receive() {
    const { value, done } = await this.lines.next();
    return done ? undefined : JSON.parse(value);
  }

  async ask(message: object | string | Uint8Array) {
    this.send(message);
    return this.receive();
  }

  async close(): Promise<void> {
    if (!this.socket.closed) await once(this.socket.destroy(), 'close');
  }
}
