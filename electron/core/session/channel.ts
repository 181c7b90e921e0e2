import { DriverError, type Params, type Result, type SessionEvent } from '../../../protocol';
import { log, logSwallowed } from '../../platform/log';
import type { Alarm } from '../alarms';
import type { Subscription } from '../client';
import { Connection, Disconnected, type RequestOptions } from '../connection';
import type { Registration } from './registration';

/** How long a request goes unanswered before we check that the debugger answers at all. */
const SUSPICION_MS = 400;

/** Carries a session's requests and events, and explains a debugger that is gone or silent. */
export class Channel {
  private connection?: Connection;

  constructor(
    private readonly session: Pick<Registration, 'id' | 'record' | 'whyGone'>,
    private readonly hello: Params<'hello'>,
    /** Gives the error to fail with, if a silent debugger will not answer by itself. */
    private readonly whySilent: () => Promise<DriverError | undefined>,
  ) {}

  get connected(): boolean {
    return this.connection?.open ?? false;
  }

  async request(
    method: string,
    params: object,
    options: RequestOptions,
    deadline?: Alarm,
  ): Promise<unknown> {
    const connection = this.connection?.open ? this.connection : (this.connection = this.connect());
    const alarms: Alarm[] = [{ afterMs: SUSPICION_MS, cause: () => this.whyFrozen(connection) }];
    if (deadline) alarms.push(deadline);
    try {
      return await connection.request(method, params, options, alarms);
    } catch (error) {
      throw error instanceof Disconnected ? await this.session.whyGone() : error;
    }
  }

  /** Listens to events on a connection of their own, so that a flood of them delays no reply. */
  async subscribe(
    listener: (event: SessionEvent) => void,
    params: Params<'subscribe'> = {},
  ): Promise<Subscription> {
    const connection = this.connect();
    connection.onEvent = (event) => {
      log({ kind: 'event', name: event.event, data: event });
      listener(event);
    };
    try {
      const { seq } = (await connection.request('subscribe', params)) as Result<'subscribe'>;
      return { seq, closed: connection.closed, close: () => connection.close() };
    } catch (error) {
      connection.close();
      throw error instanceof Disconnected ? await this.session.whyGone() : error;
    }
  }

  disconnect(): void {
    this.connection?.close();
  }

  private connect(): Connection {
    if (!this.session.record.sock) {
      throw new DriverError(
        'unsupported',
        `Session ${this.session.id} is a plain terminal, not a debugger.`,
        'Use keys, type, screen and output, or start it with an adapter.',
      );
    }
    const connection = new Connection(this.session.record.sock);
    // Requests are handled in order, so nothing need wait for this one.
    connection.request('hello', this.hello).catch((error) => {
      logSwallowed('hello', error);
      connection.close();
    });
    return connection;
  }

  private whyFrozen(connection: Connection): Promise<DriverError | undefined> {
    return connection.request('ping', {}, { signal: AbortSignal.timeout(SUSPICION_MS) }).then(
      () => undefined,
      () => this.whySilent(),
    );
  }
}
