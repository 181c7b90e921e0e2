import { DriverError, type PaneName, type Progress, type WireError } from '../../protocol';
import { PendingRequests } from '../../protocol/pendingRequests';
import { remedyFor } from '../../protocol/remedies';
import type {
  AnyMethod,
  AnyParams,
  AnyResult,
  Pushes,
  ToBackend,
  ToRenderer,
} from '../../protocol/window';
import type { Link } from './link';
import { StepBatch } from './stepBatch';

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** A key that makes the call outlive a reload. Calling with the same key again joins it. */
  keep?: string;
}

export interface Notifications extends Pushes {
  /** The web mode or ssh can lose the backend. Once it is back, `sessions` and `subscribed` come again. */
  connection: { connected: boolean; reason?: string };
}

export interface MirrorListener {
  /** Start afresh at this size. Call `parsed` once the terminal has taken the bytes in. */
  reset(seed: Uint8Array, cols: number, rows: number, parsed: () => void): void;
  data(bytes: Uint8Array, parsed: () => void): void;
  /** The pane is gone, or could not be reached. */
  closed(error?: DriverError): void;
}

export interface Mirror {
  write(bytes: Uint8Array): void;
  resize(cols: number, rows: number): void;
  close(): void;
}

const disconnected = () =>
  new DriverError(
    'io_error',
    'The connection to gdb-driver is lost.',
    'Try again once it is back. The sessions live on.',
  );

const wasReloaded = () =>
  (performance.getEntriesByType('navigation') as PerformanceNavigationTiming[])[0]?.type ===
  'reload';

/** Every error comes in through here, so that its `hint` is fit to show anywhere in the window. */
const inWindowWords = (error: WireError) =>
  DriverError.fromWire({ ...error, hint: remedyFor('window', error) });

/** The renderer's one way out: calls, pushed messages and mirrors. */
export class Transport {
  private readonly pending = new PendingRequests();
  private readonly mirrors = new Map<number, MirrorListener>();
  private readonly listeners = new Map<string, Set<(payload: never) => void>>();
  private state: 'opening' | 'open' | 'lost' = 'opening';
  private readonly unsent: ToBackend[] = [];
  private readonly batch = new StepBatch((message) => this.receive(message));
  private isLogging = false;

  constructor(private readonly link: Link) {
    this.on('logging', () => (this.isLogging = true));
  }

  /** Call this once, after `on`: pushed messages start now. Earlier calls have waited for it. */
  connect(): void {
    this.link.open({
      opened: () => this.opened(),
      message: (message) => this.batch.receive(message),
      lost: () => this.lost(),
    });
  }

  /** Rejects only with a DriverError, whose code is `cancelled` after an abort. */
  async call<M extends AnyMethod>(
    method: M,
    params: AnyParams<M>,
    { signal, onProgress, keep }: CallOptions = {},
  ): Promise<AnyResult<M>> {
    const cancelled = () => new DriverError('cancelled', `${method} was cancelled.`);
    if (signal?.aborted) throw cancelled();
    if (this.state === 'lost') throw disconnected();
    this.batch.called(method);
    const result = this.pending.track(
      { signal, onProgress },
      {
        send: (id) => this.send({ type: 'call', id, method, params, progress: !!onProgress, keep }),
        cancel: (id) => {
          this.send({ type: 'cancel', id });
          return cancelled();
        },
      },
    );
    return (await result) as AnyResult<M>;
  }

  /** Returns how to stop listening. */
  on<N extends keyof Notifications>(
    name: N,
    listener: (payload: Notifications[N]) => void,
  ): () => void {
    const listeners = this.listeners.get(name) ?? new Set();
    this.listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  mirror(session: string, pane: PaneName, listener: MirrorListener): Mirror {
    const mirror = this.pending.newId();
    const fail = (error: DriverError) => this.endMirror(mirror, error);
    this.mirrors.set(mirror, listener);
    this.call('openMirror', { mirror, session, pane }).catch(fail);
    return {
      write: (bytes) => this.send({ type: 'mirrorInput', mirror, bytes }),
      resize: (cols, rows) => void this.call('resizeMirror', { mirror, cols, rows }).catch(fail),
      close: () => {
        if (this.mirrors.delete(mirror)) this.call('closeMirror', { mirror }).catch(fail);
      },
    };
  }

  /** Records an error that the page goes on without. The backend logs failed calls by itself. */
  logSwallowed(place: string, error: unknown): void {
    if (!this.isLogging) return;
    const { message, stack } = error instanceof Error ? error : new Error(String(error));
    this.send({ type: 'swallowed', place, message, stack });
  }

  private send(message: ToBackend): void {
    if (this.state === 'open') this.link.send(message);
    else if (this.state === 'opening') this.unsent.push(message);
  }

  private opened(): void {
    const restored = this.state === 'lost';
    this.state = 'open';
    this.send({ type: 'connect', again: restored || wasReloaded() });
    for (const message of this.unsent.splice(0)) this.send(message);
    if (restored) this.emit('connection', { connected: true });
  }

  private lost(reason?: string): void {
    this.emit('connection', { connected: false, reason });
    if (this.state === 'lost') return;
    this.state = 'lost';
    this.unsent.length = 0;
    this.pending.rejectAll(disconnected);
    for (const mirror of [...this.mirrors.keys()]) this.endMirror(mirror, disconnected());
  }

  private receive(message: ToRenderer): void {
    switch (message.type) {
      case 'result':
        return this.pending.get(message.id)?.resolve(message.result);
      case 'error':
        return this.pending.get(message.id)?.reject(inWindowWords(message.error));
      case 'progress':
        return this.pending.get(message.id)?.onProgress?.(message.progress);
      case 'push':
        return this.emit(message.name, message.payload);
      case 'mirrorReset':
        return this.mirrors
          .get(message.mirror)
          ?.reset(message.bytes, message.cols, message.rows, this.acknowledger(message));
      case 'mirrorData':
        return this.mirrors.get(message.mirror)?.data(message.bytes, this.acknowledger(message));
      case 'link':
        return message.isUp ? this.opened() : this.lost(message.reason);
      case 'mirrorClosed':
        return this.endMirror(message.mirror);
    }
  }

  private acknowledger({ mirror, bytes }: { mirror: number; bytes: Uint8Array }): () => void {
    return () => this.send({ type: 'mirrorAck', mirror, count: bytes.length });
  }

  private endMirror(mirror: number, error?: DriverError): void {
    const listener = this.mirrors.get(mirror);
    this.mirrors.delete(mirror);
    listener?.closed(error);
  }

  private emit(name: keyof Notifications, payload: unknown): void {
    for (const listener of [...(this.listeners.get(name) ?? [])]) listener(payload as never);
  }
}
