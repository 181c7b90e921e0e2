import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal, type ITerminalOptions } from '@xterm/xterm';
import type { DriverError, PaneName } from '../../protocol';
import { transport, type Mirror } from '../transport';
import { keepingClearedScreens } from './keepCleared';
import { silenceQueries } from './silenceQueries';

const SCROLLBACK_LINES = 10_000;
/** Every new size makes the program redraw, so a drag must come to rest first. */
const RESIZE_REST_MS = 60;
/** Cancels any escape sequence that the dropped output left half finished. */
const CANCEL = '\x18';

export type MirrorStatus = { state: 'opening' | 'live' } | { state: 'closed'; error?: DriverError };

export interface TerminalHooks {
  status(status: MirrorStatus): void;
  /** Returns false for a key that the program must not get. */
  key(event: KeyboardEvent): boolean;
}

/**
 * An xterm.js that mirrors one pane. The pane has the last word on size: we ask for what fits,
 * and show whatever it became, which differs while a person's tmux client is attached.
 */
export class MirroredTerminal {
  readonly xterm: Terminal;
  readonly search = new SearchAddon();
  private readonly fit = new FitAddon();
  private readonly observer = new ResizeObserver(() => this.scheduleFit());
  private readonly unlisten: (() => void)[];
  private mirror?: Mirror;
  private asked?: { cols: number; rows: number };
  private fitTimer?: number;
  private disposed = false;

  constructor(
    private readonly container: HTMLElement,
    private readonly session: string,
    private readonly pane: PaneName,
    private readonly hooks: TerminalHooks,
  ) {
    const xterm = (this.xterm = new Terminal({
      allowProposedApi: true,
      scrollback: SCROLLBACK_LINES,
      scrollOnEraseInDisplay: true,
      lineHeight: 1.1,
      minimumContrastRatio: 4.5,
      // The debugged program writes the links, so none of them opens anything.
      linkHandler: { activate: () => {} },
    }));
    for (const addon of [this.fit, this.search, new Unicode11Addon()]) xterm.loadAddon(addon);
    xterm.unicode.activeVersion = '11';
    silenceQueries(xterm.parser);
    xterm.attachCustomKeyEventHandler((event) => hooks.key(event));
    xterm.onData((text) => this.mirror?.write(new TextEncoder().encode(text)));
    xterm.onBinary((text) => this.mirror?.write(Uint8Array.from(text, (c) => c.charCodeAt(0))));
    xterm.onWriteParsed(() => this.revealCursor());
    this.unlisten = [
      transport.on('connection', ({ connected }) => connected && this.connect()),
      transport.on('subscribed', (revived) => revived.session === session && this.connect()),
    ];
  }

  /** The first call also opens the terminal, once its font is there to be measured. */
  async setAppearance(options: ITerminalOptions): Promise<void> {
    this.xterm.options = options;
    await document.fonts
      .load(`${options.fontSize}px ${options.fontFamily}`)
      .catch((error) => transport.logSwallowed('loadFont', error));
    if (this.disposed) return;
    if (!this.xterm.element) this.open();
    this.scheduleFit();
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.fitTimer);
    for (const unlisten of this.unlisten) unlisten();
    this.observer.disconnect();
    this.mirror?.close();
    this.xterm.dispose();
  }

  private open(): void {
    this.xterm.open(this.container);
    this.xterm.textarea?.setAttribute('aria-label', `Input to the ${this.pane} terminal`);
    // With two views of a pane, the one being typed into decides its size.
    this.xterm.textarea?.addEventListener('focus', () => {
      if (this.hasAskedFor(this.xterm)) return;
      this.asked = undefined;
      this.scheduleFit();
    });
    this.observer.observe(this.container);
    this.connect();
  }

  private connect(): void {
    if (this.mirror || !this.xterm.element) return;
    const keepCleared = keepingClearedScreens();
    this.mirror = transport.mirror(this.session, this.pane, {
      reset: (seed, cols, rows, parsed) => this.seed(seed, cols, rows, parsed),
      data: (bytes, parsed) => this.xterm.write(keepCleared(bytes), parsed),
      closed: (error) => {
        this.mirror = this.asked = undefined;
        this.hooks.status({ state: 'closed', error });
      },
    });
    this.askForSize();
  }

  /** Writes are queued, so the reset has to wait its turn among them. */
  private seed(seed: Uint8Array, cols: number, rows: number, parsed: () => void): void {
    this.xterm.write(CANCEL, () => {
      if (this.disposed) return;
      this.xterm.reset();
      this.xterm.resize(cols, rows);
    });
    this.xterm.write(seed, parsed);
    this.hooks.status({ state: 'live' });
  }

  private scheduleFit(): void {
    clearTimeout(this.fitTimer);
    this.fitTimer = window.setTimeout(() => this.askForSize(), RESIZE_REST_MS);
  }

  private askForSize(): void {
    const hidden = this.container.clientHeight === 0;
    const { cols = 0, rows = 0 } = (hidden ? undefined : this.fit.proposeDimensions()) ?? {};

    if (!this.mirror || !(cols > 2 && rows >= 2) || this.hasAskedFor({ cols, rows })) return;
    this.asked = { cols, rows };
    this.mirror.resize(cols, rows);
    this.revealCursor();
  }

  private hasAskedFor({ cols, rows }: { cols: number; rows: number }): boolean {
    return this.asked?.cols === cols && this.asked.rows === rows;
  }

  /** A pane that is larger than its panel scrolls within it. */
  private revealCursor(): void {
    const { container, xterm, asked } = this;
    const oversized = !asked || xterm.cols > asked.cols || xterm.rows > asked.rows;
    if (!container.toggleAttribute('data-oversized', oversized)) return;
    const cursorBottom = (container.scrollHeight * (xterm.buffer.active.cursorY + 1)) / xterm.rows;
    container.scrollTop = cursorBottom - container.clientHeight;
  }
}
