import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import * as nodePty from 'node-pty';
import { errnoOf } from '../../../platform/files';
import type { Size } from '../host';

/**
 * node-pty's `spawn` ties a terminal to one process, and can drop its last output. Its binding,
 * which is not public API, gives a bare terminal: a debugged program can take that over, and a
 * second command can reuse it.
 */
const { native } = nodePty as unknown as {
  native: {
    open(cols: number, rows: number): { master: number; slave: number; pty: string };
    resize(fd: number, cols: number, rows: number): void;
  };
};

/** A session leader that opens a terminal makes it its controlling one. */
const TAKE_TERMINAL = 'exec <>"$0" >&0 2>&0; command -p stty sane iutf8; exec "$@"';
const RETRY_MS = 10;
/** More than the kernel buffers for a terminal. */
const MAX_DRAIN = 1 << 20;

/** The binding's descriptors are not closed on exec. */
const masters: number[] = [];

/** One pseudo-terminal. */
export class Device {
  readonly path: string;
  private readonly master: number;
  /** Held open, so that the terminal does not hang up between commands. */
  private readonly slave: number;
  private readonly stream: ReadStream;
  private readonly unsent: Uint8Array[] = [];

  constructor(
    { cols, rows }: Size,
    private readonly onOutput: (bytes: Buffer) => void,
  ) {
    const opened = native.open(cols, rows);
    this.path = opened.pty;
    this.master = opened.master;
    this.slave = openSync(this.path, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK);
    closeSync(opened.slave);
    masters.push(this.master);
    this.stream = new ReadStream(this.master).on('data', onOutput);
  }

  /** The child's stdout closes once it has taken the terminal. */
  run(command: string[]): ChildProcess {
    // What the last command left unread was not meant for this one.
    readAvailable(this.slave, () => {});
    const nothing = openSync('/dev/null', 'r');
    const stdio = Array.from({ length: Math.max(...masters) + 1 }, (_, fd) =>
      masters.includes(fd) ? nothing : fd === 1 ? 'pipe' : 'ignore',
    );
    const child = spawn('/bin/sh', ['-c', TAKE_TERMINAL, this.path, ...command], {
      env: { TERM: 'xterm-256color' },
      detached: true,
      stdio,
    });
    closeSync(nothing);
    return child;
  }

  write(bytes: Uint8Array): void {
    if (this.unsent.push(bytes) === 1) this.sendUnsent();
  }

  resize({ cols, rows }: Size): void {
    native.resize(this.master, cols, rows);
  }

  setFlowing(flowing: boolean): void {
    if (flowing) this.stream.resume();
    else this.stream.pause();
  }

  /** Passes on everything that has been printed so far. */
  drain(): void {
    while (this.stream.readableLength > 0) this.stream.read();
    readAvailable(this.master, this.onOutput);
  }

  /** Node would block on a full terminal, and has no event for when it has room again. */
  private sendUnsent(): void {
    for (let bytes; (bytes = this.unsent[0]);) {
      const written = unlessBlocked(() => writeSync(this.master, bytes));
      if (written === undefined) return void setTimeout(() => this.sendUnsent(), RETRY_MS);
      if (written < bytes.length) this.unsent[0] = bytes.subarray(written);
      else this.unsent.shift();
    }
  }
}

function readAvailable(fd: number, onBytes: (bytes: Buffer) => void): void {
  for (let total = 0; total < MAX_DRAIN;) {
    const bytes = Buffer.allocUnsafe(4096);
    const count = unlessBlocked(() => readSync(fd, bytes));
    if (!count) return;
    onBytes(bytes.subarray(0, count));
    total += count;
  }
}

function unlessBlocked(transfer: () => number): number | undefined {
  try {
    return transfer();
  } catch (error) {
    if (errnoOf(error) === 'EAGAIN') return undefined;
    throw error;
  }
}
