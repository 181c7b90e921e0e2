import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import type { Writable } from 'node:stream';
import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import { swallow } from '../../../platform/log';
import { DEFAULT_SIZE, type Screen, type Size } from '../host';
import { FULL_HISTORY } from '../pacer';
import { screenText } from '../screenText';
import { Device } from './device';

/** The program waits while this much of its output has yet to be parsed or spooled. */
const MAX_BACKLOG = 256 << 10;

/** A terminal, its spool, and an emulator that knows what is on its screen. */
export class HeldPane extends EventEmitter<{ data: [Buffer]; resize: [] }> {
  readonly device = new Device(DEFAULT_SIZE, (bytes) => this.onOutput(bytes));
  private readonly emulator = new Terminal({
    ...DEFAULT_SIZE,
    scrollback: FULL_HISTORY,
    allowProposedApi: true,
    logLevel: 'off',
  });
  private readonly serializer = new SerializeAddon();
  private readonly spool: Writable;
  private backlog = 0;

  constructor(writerScript: string) {
    super();
    this.setMaxListeners(0);
    const writer = spawn('/bin/sh', ['-c', writerScript], { stdio: ['pipe', 'ignore', 'ignore'] });
    this.spool = writer.stdin.on('error', swallow('terminal holder: spool'));
    this.emulator.loadAddon(this.serializer);
    this.emulator.loadAddon(new Unicode11Addon());
    this.emulator.unicode.activeVersion = '11';
    // Its answers to the program's queries.
    this.emulator.onData((answer) => this.device.write(Buffer.from(answer)));
  }

  get size(): Size {
    return { cols: this.emulator.cols, rows: this.emulator.rows };
  }

  type(bytes: Uint8Array): void {
    // After input the emulator parses the echo at once, rather than on a timer.
    this.emulator.input('', true);
    this.device.write(bytes);
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.size.cols && rows === this.size.rows) return;
    this.emulator.resize(cols, rows);
    this.device.resize(this.size);
    this.emit('resize');
  }

  /** Covers exactly the `data` that has been emitted. */
  seed(history: number): Buffer {
    return Buffer.from(this.serializer.serialize({ scrollback: history }));
  }

  /** Leaves whatever modes a dead command was in, and starts a new line. */
  startAfresh(): void {
    const alternate = this.emulator.buffer.active.type === 'alternate';
    this.show(Buffer.from(`${alternate ? '\x1b[?1049l' : ''}\x1b[!p\r\n`), () => {});
  }

  /** Settles when all that has been printed is on the screen and with the spool's writer. */
  async caughtUp(): Promise<void> {
    this.device.drain();
    await new Promise((resolve) => this.spool.write('', resolve));
    await new Promise<void>((resolve) => this.emulator.write('', resolve));
  }

  screen(history: number): Screen {
    const buffer = this.emulator.buffer.active;
    const lines: string[] = [];
    let cursorLine = 0;
    for (let y = Math.max(0, buffer.baseY - history); y < buffer.length; y++) {
      const row = buffer.getLine(y)!;
      lines.push((row.isWrapped ? (lines.pop() ?? '') : '') + row.translateToString(true));
      if (y === buffer.baseY + buffer.cursorY) cursorLine = lines.length - 1;
    }
    return {
      ...this.size,
      text: screenText(lines),
      cursorLine: lines[cursorLine]?.trimEnd() ?? '',
      applicationCursor: this.emulator.modes.applicationCursorKeysMode,
    };
  }

  private onOutput(bytes: Buffer): void {
    this.show(bytes, this.owe(bytes.length));
    this.spool.write(bytes, this.owe(bytes.length));
  }

  private show(bytes: Buffer, done: () => void): void {
    this.emulator.write(bytes, () => {
      this.emit('data', bytes);
      done();
    });
  }

  /** Adds to the backlog, and returns how to take it off again. */
  private owe(bytes: number): () => void {
    const add = (amount: number) => this.device.setFlowing((this.backlog += amount) < MAX_BACKLOG);
    add(bytes);
    return () => add(-bytes);
  }
}
