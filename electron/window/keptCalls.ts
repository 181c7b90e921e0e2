import type { Progress } from '../../protocol';
import type { CallOptions } from '../core';

/** How long a call goes on, and its answer is kept, with no page waiting for it. */
const UNATTENDED_MS = 30_000;

/** A long call that outlives a reload of its page. The next page joins it by the same key. */
export class KeptCall {
  private static readonly all = new Map<string, KeptCall>();
  private readonly life = new AbortController();
  private readonly result: Promise<unknown>;
  private progress?: Progress;
  private onProgress?: CallOptions['onProgress'];
  private expiry?: NodeJS.Timeout;

  private constructor(
    private readonly key: string,
    start: (options: CallOptions) => Promise<unknown>,
  ) {
    this.result = start({
      signal: this.life.signal,
      onProgress: (progress) => {
        this.progress = progress;
        this.onProgress?.(progress);
      },
    });
  }

  /** The call with this key, which is started unless it is under way or has been answered. */
  static of(key: string, start: (options: CallOptions) => Promise<unknown>): KeptCall {
    const call = this.all.get(key) ?? new KeptCall(key, start);
    this.all.set(key, call);
    return call;
  }

  /** Waits for the answer. An abort cancels the call itself. */
  join({ signal, onProgress }: CallOptions): Promise<unknown> {
    clearTimeout(this.expiry);
    this.onProgress = onProgress;
    if (this.progress) onProgress?.(this.progress);
    signal?.addEventListener('abort', () => this.end());
    return this.result;
  }

  /** No page waits for it any more. */
  leave(): void {
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.end(), UNATTENDED_MS).unref();
  }

  private end(): void {
    this.life.abort();
    KeptCall.all.delete(this.key);
  }
}
