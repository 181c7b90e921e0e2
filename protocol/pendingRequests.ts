import type { Progress } from './types';

interface Options {
  /** An AbortSignal; the protocol has neither Node's types nor the DOM's. */
  signal?: Record<`${'add' | 'remove'}EventListener`, (type: 'abort', call: () => void) => void>;
  onProgress?: (progress: Progress) => void;
}

interface Pending extends Pick<Options, 'onProgress'> {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The requests of one connection that still await their replies. */
export class PendingRequests {
  private readonly byId = new Map<number, Pending>();
  private lastId = 0;

  get size(): number {
    return this.byId.size;
  }

  newId(): number {
    return ++this.lastId;
  }

  /** Sends a request under a new id, and awaits its reply. An abort rejects with what `cancel` gives. */
  async track(
    { signal, onProgress }: Options,
    wire: { send(id: number): void; cancel(id: number): unknown },
  ): Promise<unknown> {
    const id = this.newId();
    const abort = () => this.get(id)?.reject(wire.cancel(id));
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        this.byId.set(id, { resolve, reject, onProgress });
        wire.send(id);
      });
    } finally {
      signal?.removeEventListener('abort', abort);
      this.byId.delete(id);
    }
  }

  get(id: number): Pending | undefined {
    return this.byId.get(id);
  }

  rejectAll(reason: () => Error): void {
    for (const request of this.byId.values()) request.reject(reason());
  }
}
