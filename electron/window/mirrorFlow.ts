import type { ToRenderer } from '../../protocol/window';
import type { Mirror, MirrorListener } from '../core';

/** The viewer may fall this far behind. xterm.js parses as much within a few frames. */
export const MAX_UNPARSED_BYTES = 256 * 1024;
/** Output that follows other output this closely shares a message. A lone echo never waits. */
const BATCH_MS = 5;
/** Under a flood, the window gets this long to itself before each new seed. */
const REST_MS = 100;

/** Passes a pane's output to a viewer, and skips ahead when the viewer cannot keep up. */
export class MirrorFlow implements MirrorListener {
  private sent = 0;
  private parsed = 0;
  /** A seed can exceed the limit on its own, so only what follows it counts. */
  private seedEnd = 0;
  private paused = false;
  private batch: Uint8Array[] = [];
  private batchTimer?: NodeJS.Timeout;
  private restTimer?: NodeJS.Timeout;

  constructor(
    private readonly mirror: number,
    private readonly send: (message: ToRenderer) => void,
    private readonly source: Pick<Mirror, 'pause' | 'resume' | 'close'>,
  ) {}

  reset(seed: Uint8Array, cols: number, rows: number): void {
    this.flush();
    this.seedEnd = this.sent += seed.length;
    this.send({ type: 'mirrorReset', mirror: this.mirror, cols, rows, bytes: ownCopy([seed]) });
  }

  data(bytes: Uint8Array): void {
    if (this.paused) return;
    this.batch.push(bytes);
    this.sent += bytes.length;
    if (!this.batchTimer) this.flush();
    if (this.sent - Math.max(this.parsed, this.seedEnd) <= MAX_UNPARSED_BYTES) return;
    this.paused = true;
    this.source.pause();
  }

  closed(): void {
    this.flush();
    this.send({ type: 'mirrorClosed', mirror: this.mirror });
    this.source.close();
  }

  acknowledge(count: number): void {
    this.parsed += count;
    if (!this.paused || this.parsed < this.sent) return;
    this.restTimer ??= setTimeout(() => {
      this.restTimer = undefined;
      this.paused = false;
      this.source.resume();
    }, REST_MS);
  }

  dispose(): void {
    clearTimeout(this.batchTimer);
    clearTimeout(this.restTimer);
  }

  private flush(): void {
    clearTimeout(this.batchTimer);
    this.batchTimer = undefined;
    if (this.batch.length === 0) return;
    this.send({ type: 'mirrorData', mirror: this.mirror, bytes: ownCopy(this.batch) });
    this.batch = [];
    this.batchTimer = setTimeout(() => this.flush(), BATCH_MS);
  }
}

/** A small Buffer is a view of a shared pool, and IPC would copy the whole pool. */
function ownCopy(chunks: Uint8Array[]): Uint8Array {
  return new Uint8Array(Buffer.concat(chunks));
}
