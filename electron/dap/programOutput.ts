import type { SessionHandle } from '../core';
import { swallow } from '../platform/log';
import type { Adapter } from './adapter';

/** An editor's console cannot keep up with a flood, so what is further behind than this is left out. */
const MAX_BEHIND_BYTES = 1 << 20;

/** Copies what the program prints from now on to the editor's console. */
export class ProgramOutput {
  private since?: number;
  private reading = Promise.resolve();
  private isQueued = false;
  private stopWatching?: () => void;

  constructor(
    private readonly adapter: Adapter,
    private readonly session: SessionHandle,
  ) {}

  async open(): Promise<void> {
    if (!this.session.panes.includes('program')) return;
    const page = await this.adapter.call('output', { pane: 'program', tail: true, max: 1 });
    this.since = page.totalBytes;
    this.stopWatching = await this.session.watchOutput('program', () => void this.read());
  }

  /** Settles once all that was printed before the call has been sent. */
  read(): Promise<void> {
    if (this.isQueued) return this.reading;
    this.isQueued = true;
    return (this.reading = this.reading.then(() => this.send()).catch(swallow('dap: output')));
  }

  close(): void {
    this.since = undefined;
    this.stopWatching?.();
  }

  private async send(): Promise<void> {
    this.isQueued = false;
    while (this.since !== undefined) {
      const page = await this.adapter.call('output', { pane: 'program', since: this.since });
      if (this.since === undefined) return;
      if (page.text) this.adapter.print(page.text, 'stdout');
      const skipped = page.totalBytes - page.nextOffset - MAX_BEHIND_BYTES;
      this.since = page.nextOffset + Math.max(skipped, 0);
      if (skipped > 0)
        this.adapter.print(
          `\n[${skipped} bytes left out; \`drive output --pane program\` has them]\n`,
        );
      if (!page.more) return;
    }
  }
}
