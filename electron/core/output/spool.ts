import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DriverError, type PaneName } from '../../../protocol';
import { errnoOf } from '../files';
import type { Env, Paths } from '../paths';
import { isAlive, readStat } from '../processIdentity';
import { briefly } from './briefly';
import { INTACT_FILE, PID_FILE, spoolCap, writerScript } from './writer';

/** The layout's version is in the path, so that no other version reads it. */
const FOLDER = 'output/v1';
const CHUNK = 1 << 20;

export interface Extent {
  /** The oldest byte that is still kept. */
  earliestOffset: number;
  totalBytes: number;
}

export interface Chunk {
  /** Where `bytes` start. It is past the offset asked for if that has been dropped. */
  offset: number;
  bytes: Buffer;
}

export function spoolsFolder(paths: Paths, sessionId = ''): string {
  return join(paths.state, FOLDER, sessionId);
}

export function removeSpools(paths: Paths, sessionId: string): void {
  fs.rmSync(spoolsFolder(paths, sessionId), { recursive: true, force: true, maxRetries: 3 });
}

/** All that one pane has printed, by absolute offset. Any number of processes can read it. */
export class Spool {
  readonly folder: string;

  constructor(paths: Paths, sessionId: string, pane: PaneName) {
    this.folder = join(spoolsFolder(paths, sessionId), pane);
  }

  /** Makes the spool if need be, and gives the shell script that appends its input to it. */
  prepareWriter(env: Env): string {
    const cap = spoolCap(env);
    try {
      const created = fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      if (created) fs.writeFileSync(this.file(INTACT_FILE), '');
      fs.rmSync(this.file(PID_FILE), { force: true });
    } catch (error) {
      throw new DriverError(
        'io_error',
        `Cannot keep output in ${this.folder}: ${(error as Error).message}`,
        'Free some space, or set XDG_STATE_HOME to a folder that you can write to.',
      );
    }
    return writerScript(this.folder, this.extent().totalBytes, cap);
  }

  /** Whether a write has ever failed, as on a full disk. Offsets do not count what was lost. */
  get writeFailed(): boolean {
    return !fs.existsSync(this.file(INTACT_FILE)) && fs.existsSync(this.folder);
  }

  get beingWritten(): boolean {
    const pid = this.writerPid();
    return pid !== undefined && linkTarget(`/proc/${pid}/cwd`) === linkTarget(this.folder);
  }

  extent(): Extent {
    const starts = this.segments();
    const last = starts.at(-1) ?? 0;
    const size = fs.statSync(this.segment(last), { throwIfNoEntry: false })?.size ?? 0;
    return { earliestOffset: starts[0] ?? 0, totalBytes: last + size };
  }

  /** Up to `max` bytes with no gap in them; fewer only at the end of the output. */
  read(since: number, max: number): Chunk {
    const starts = this.segments();
    const offset = Math.max(since, starts[0] ?? 0);
    const parts: Buffer[] = [];
    let at = offset;
    for (const [index, start] of starts.entries()) {
      const end = Math.min(starts[index + 1] ?? Infinity, offset + max);
      if (at < start || at >= end) continue;
      const part = readRange(this.segment(start), at - start, end - start);
      // Rotated away since it was listed.
      if (!part) return this.read(since, max);
      parts.push(part);
      at += part.length;
    }
    return { offset, bytes: parts.length === 1 ? parts[0]! : Buffer.concat(parts) };
  }

  /** Calls back when there may be more to read, or the spool is removed. Returns how to stop. */
  watch(onChange: () => void): () => void {
    const watcher = fs.watch(this.folder, onChange).on('error', onChange);
    return () => watcher.close();
  }

  /** Yields output as it arrives, at the reader's pace. Ends on abort, or with the session. */
  async *follow(since: number, signal?: AbortSignal): AsyncGenerator<Chunk, void> {
    if (!fs.existsSync(this.folder)) return;
    let wake = () => {};
    const onChange = () => wake();
    const unwatch = this.watch(onChange);
    signal?.addEventListener('abort', onChange);
    try {
      for (let at = since; !signal?.aborted && fs.existsSync(this.folder);) {
        const chunk = this.read(at, CHUNK);
        at = chunk.offset + chunk.bytes.length;
        if (chunk.bytes.length === 0) {
          await new Promise<void>((resolve) => (wake = resolve));
        } else {
          yield chunk;
          await nextTurn();
        }
      }
    } finally {
      signal?.removeEventListener('abort', onChange);
      unwatch();
    }
  }

  /** Waits until what the host has handed to the writer can be read. */
  async flushed(): Promise<void> {
    await briefly(2000, () => {
      const pid = this.writerPid();
      if (pid === undefined) return this.writeFailed || !fs.existsSync(this.folder);
      return !isAlive({ pid }) || isIdle(pid);
    });
  }

  /** SHA-256 of the bytes that are kept, with the range that it covers. */
  async checksum(): Promise<Extent & { sha256: string }> {
    const extent = this.extent();
    const hash = createHash('sha256');
    for (let at = extent.earliestOffset; at < extent.totalBytes; await nextTurn()) {
      const { offset, bytes } = this.read(at, Math.min(CHUNK, extent.totalBytes - at));
      if (offset !== at || bytes.length === 0) return this.checksum();
      hash.update(bytes);
      at += bytes.length;
    }
    return { ...extent, sha256: hash.digest('hex') };
  }

  file(name: string): string {
    return join(this.folder, name);
  }

  private segment(start: number): string {
    return this.file(String(start).padStart(16, '0'));
  }

  private segments(): number[] {
    const names = unlessMissing(() => fs.readdirSync(this.folder)) ?? [];
    return names
      .filter((name) => /^\d{16}$/.test(name))
      .sort()
      .map(Number);
  }

  private writerPid(): number | undefined {
    return Number(unlessMissing(() => fs.readFileSync(this.file(PID_FILE), 'utf8'))) || undefined;
  }
}

/** Handing the writer a byte makes its dd runnable at once, so a sleeping dd has none in hand. */
function isIdle(pid: number): boolean {
  const children = unlessMissing(() =>
    fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'),
  );
  if (children) return isIdle(parseInt(children));
  const stat = readStat(pid);
  return stat?.name === 'dd' && stat.state === 'S';
}

function readRange(path: string, start: number, end: number): Buffer | undefined {
  const fd = unlessMissing(() => fs.openSync(path, 'r'));
  if (fd === undefined) return undefined;
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, fs.fstatSync(fd).size) - start));
    return bytes.subarray(0, bytes.length && fs.readSync(fd, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(fd);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return fs.realpathSync(path);
  } catch {
    return undefined;
  }
}

export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ESRCH') return undefined;
    throw error;
  }
}
