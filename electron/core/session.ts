import {
  DriverError,
  hasCode,
  type Author,
  type DebuggerMethod,
  type Params,
  type Question,
  type Result,
  type SessionEvent,
} from '../../protocol';
import { Connection, Disconnected, type RequestOptions } from './connection';
import type { Terminal } from './hosts/host';
import { pollUntil } from '../platform/pollUntil';
import type { Env, Paths } from '../platform/paths';
import { isAlive, readStat } from '../platform/processIdentity';
import { questionOnLine } from './question';
import type { DebuggerRecord, Registry, SessionRecord } from './registry';

/** How long a request goes unanswered before we check that the debugger answers at all. */
const SUSPICION_MS = 400;
const HOLDER_EXIT_MS = 2000;

export interface SessionContext {
  readonly env: Env;
  readonly paths: Paths;
  readonly registry: Registry;
  readonly author: Author;
  readonly readOnly: boolean;
}

export interface Subscription {
  /** Number of the latest event at the time of subscribing. */
  seq: number;
  /** Settles when the debugger goes away, or on `close`. */
  closed: Promise<void>;
  close(): void;
}

/** One front end's handle on a session: its record, its socket and its panes. */
export class Session {
  private connection?: Connection;

  constructor(
    private readonly context: SessionContext,
    public record: SessionRecord,
  ) {}

  get id(): string {
    return this.record.id;
  }

  get alive(): boolean {
    return isAlive(this.record.process);
  }

  /** A socket can also be reached by its path alone, which then serves as its id. */
  get isRegistered(): boolean {
    return !this.id.startsWith('/');
  }

  /** A debugger whose holder was killed may live on, but can no longer be driven. */
  get isDead(): boolean {
    const server = this.debuggerRecord?.process;
    return (
      !this.alive || (this.record.adapter !== 'gdb' && server !== undefined && !isAlive(server))
    );
  }

  get connected(): boolean {
    return this.connection?.open ?? false;
  }

  get debuggerRecord(): DebuggerRecord | undefined {
    return this.isRegistered ? this.context.registry.readDebugger(this.id) : undefined;
  }

  async request<M extends DebuggerMethod>(
    method: M,
    params: Params<M>,
    options: RequestOptions = {},
  ): Promise<Result<M>> {
    const connection = this.connection?.open ? this.connection : (this.connection = this.connect());
    const frozen = new AbortController();
    const forward = () => frozen.abort(options.signal?.reason);
    options.signal?.throwIfAborted();
    options.signal?.addEventListener('abort', forward);
    const watchdog = setTimeout(() => void this.failIfFrozen(connection, frozen), SUSPICION_MS);
    try {
      return (await connection.request(method, params, {
        ...options,
        signal: frozen.signal,
      })) as Result<M>;
    } catch (error) {
      if (method === 'state' && hasCode(error, 'waiting'))
        return this.frozenState(error) as Result<M>;
      throw error instanceof Disconnected ? await this.whyGone() : error;
    } finally {
      clearTimeout(watchdog);
      options.signal?.removeEventListener('abort', forward);
    }
  }

  /** Events come on a connection of their own, so that a flood of them delays no reply. */
  async subscribe(
    listener: (event: SessionEvent) => void,
    params: Params<'subscribe'> = {},
  ): Promise<Subscription> {
    const connection = this.connect();
    connection.onEvent = listener;
    try {
      const { seq } = (await connection.request('subscribe', params)) as Result<'subscribe'>;
      return { seq, closed: connection.closed, close: () => connection.close() };
    } catch (error) {
      connection.close();
      throw error instanceof Disconnected ? await this.whyGone() : error;
    }
  }

  async terminal(): Promise<Terminal> {
    const { placement } = this.record;
    if (!placement) {
      throw new DriverError(
        'unsupported',
        `Session ${this.id} has no pane that gdb-driver can reach.`,
        'Run gdb inside tmux, or start it with `drive spawn`.',
      );
    }
    const { hostFor } = await import('./hosts');
    return hostFor(this.context, placement.host).open(this.id, placement);
  }

  /** For actions that bypass the socket. The lock is read from disk: the debugger may be frozen. */
  assertMayAct(): void {
    const holder = this.alive ? this.debuggerRecord?.holder : undefined;
    const { kind, name } = this.context.author;
    if (!holder || (holder.kind === kind && holder.name === name)) return;
    throw new DriverError(
      'controlled',
      `${holder.name} (${holder.kind}) has taken control of this session.`,
      'Reads still work. Act again once control is released.',
      { holder },
    );
  }

  /** What the pane is asking, for when the debugger cannot say. */
  async questionOnScreen(frozen = true): Promise<Question | undefined> {
    if (this.record.adapter !== 'gdb') return undefined;
    if (readStat(this.record.process.pid)?.state === 'T') return { cause: 'suspended' };
    try {
      return questionOnLine((await (await this.terminal()).screen('main')).cursorLine, frozen);
    } catch {
      return undefined;
    }
  }

  /** Outside tmux the plugin knows that gdb is asking something, but cannot read what. */
  async refine(question: Question | undefined): Promise<Question | undefined> {
    if (question?.cause !== 'question' || question.text) return question;
    return (await this.questionOnScreen(false)) ?? question;
  }

  /** For a session that no longer answers. */
  async howItEnded(): Promise<'ended' | 'failed'> {
    const server = this.debuggerRecord?.process;
    // A holder writes its last record just after its debugger exits.
    if (server && !this.alive) await pollUntil(HOLDER_EXIT_MS, () => !isAlive(server));
    const isRemoved = !this.context.registry.read(this.id);
    return !this.record.sock || isRemoved || this.debuggerRecord?.ended ? 'ended' : 'failed';
  }

  disconnect(): void {
    this.connection?.close();
  }

  private connect(): Connection {
    if (!this.record.sock) {
      throw new DriverError(
        'unsupported',
        `Session ${this.id} is a plain terminal, not a debugger.`,
        'Use keys, type, screen and output, or start it with an adapter.',
      );
    }
    const connection = new Connection(this.record.sock);
    const { author, readOnly } = this.context;
    // Requests are handled in order, so nothing need wait for this one.
    connection.request('hello', { author, readOnly }).catch(() => connection.close());
    return connection;
  }

  private async failIfFrozen(connection: Connection, frozen: AbortController): Promise<void> {
    const answers = () =>
      connection.request('ping', {}, { signal: AbortSignal.timeout(SUSPICION_MS) }).then(
        () => true,
        () => false,
      );
    if (await answers()) return;
    const question = await this.questionOnScreen();
    if (!question) return;
    const [message, hint] =
      question.cause === 'suspended'
        ? ['gdb is suspended, as by Ctrl-Z.', 'Type `fg` in its shell, then try again.']
        : [
            `gdb is waiting: the person is in a ${question.cause} block or prompt.`,
            'Finish it in the pane, then try again.',
          ];
    frozen.abort(new DriverError('waiting', message, hint, { state: 'waiting', question }));
  }

  /** The latest stop is locked in with the plugin; only whether there is a program is known. */
  private frozenState(refusal: DriverError): Result<'state'> {
    const { child, attached } = this.debuggerRecord ?? {};
    const question = refusal.data?.question as Question;
    return { state: 'waiting', question, target: child || attached ? 'paused' : 'none' };
  }

  private async whyGone(): Promise<DriverError> {
    if ((await this.howItEnded()) === 'ended') {
      return new DriverError(
        'ended',
        `Session ${this.id} has ended.`,
        'Start another with `drive spawn PROGRAM`.',
        { state: 'ended' },
      );
    }
    if (!this.debuggerRecord && this.alive) {
      return new DriverError(
        'busy',
        `Session ${this.id} is still starting.`,
        'Try again in a moment.',
        { state: 'starting' },
      );
    }
    const remedy = this.record.launch ? 'restart` brings it back' : 'stop` removes it';
    return new DriverError(
      'failed',
      `Session ${this.id} has failed: its debugger died.`,
      `\`drive status\` shows its last output, and \`drive ${remedy}.`,
      { state: 'failed' },
    );
  }
}
