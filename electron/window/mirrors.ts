import type { PaneName } from '../../protocol';
import type { ToRenderer } from '../../protocol/window';
import type { Client, Mirror } from '../core';
import { MirrorFlow } from './mirrorFlow';

interface Entry {
  flow: MirrorFlow;
  opened: Promise<Mirror>;
}

/** The panes that one window is watching. */
export class Mirrors {
  private readonly entries = new Map<number, Entry>();

  constructor(
    private readonly core: Client,
    private readonly send: (message: ToRenderer) => void,
  ) {}

  async open(id: number, selector: string, pane: PaneName): Promise<void> {
    this.close(id);
    const session = this.core.session(selector);
    const flow = new MirrorFlow(id, this.send, {
      pause: () => this.use(id, (mirror) => mirror.pause()),
      resume: () => this.use(id, (mirror) => mirror.resume()),
      close: () => this.close(id),
    });
    const opened = session.mirror(pane, flow);
    this.entries.set(id, { flow, opened });
    try {
      await opened;
    } catch (error) {
      this.close(id);
      throw error;
    }
  }

  write(id: number, bytes: Uint8Array): void {
    if (bytes instanceof Uint8Array) this.use(id, (mirror) => mirror.write(bytes));
  }

  resize(id: number, cols: number, rows: number): void {
    this.use(id, (mirror) => mirror.resize(cols, rows));
  }

  acknowledge(id: number, count: number): void {
    this.entries.get(id)?.flow.acknowledge(count);
  }

  close(id: number): void {
    this.use(id, (mirror) => mirror.close());
    this.entries.get(id)?.flow.dispose();
    this.entries.delete(id);
  }

  dispose(): void {
    for (const id of [...this.entries.keys()]) this.close(id);
  }

  /** Keeps the order of what comes while the mirror is opening. `open` reports a failure. */
  private use(id: number, action: (mirror: Mirror) => void): void {
    this.entries.get(id)?.opened.then(action, () => {});
  }
}
