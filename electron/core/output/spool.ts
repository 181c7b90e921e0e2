import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { DriverError, type PaneName } from '../../../protocol';
import { errnoOf, makeFolder, unlessMissing } from '../../platform/files';
import type { Env, Paths } from '../../platform/paths';
import { isAlive, readStat } from '../../platform/processIdentity';
import { pollUntil } from '../../platform/pollUntil';
import { watchPath } from './watchPath';
import { INTACT_FILE, PID_FILE, spoolCap, writerScript } from './writer';

/** The layout's version is in the path, so that no other version reads it. */
const FOLDER = 'output/v1';
const CHUNK = 1 << 20;
const ABANDONED_AFTER_MS = 7 * 24 * 3600 * 1000;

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

export function removeSpools(paths: Paths, sessionId: string): void {
  const root = join(paths.state, FOLDER);
  const others = unlessMissing(() => fs.readdirSync(root)) ?? [];
  const abandoned = others.map((id) => join(root, id)).filter(isAbandoned);
  for (const folder of [join(root, sessionId), ringsFolder(paths, sessionId), ...abandoned])
    removeFolder(folder);
}

/** A writer that still has input can add a segment meanwhile, until its folder is gone. */
function removeFolder(folder: string, attempts = 20): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (errnoOf(error) !== 'ENOTEMPTY' || attempts === 1) throw error;
    removeFolder(folder, attempts - 1);
  }
}

/** The runtime folder is in memory on most systems. */
function ringsFolder(paths: Paths, sessionId: string): string {
  return join(paths.runtime, `${sessionId}.ring`);
}

/** A reboot ends sessions and forgets their records, but leaves their spools. */
function isAbandoned(folder: string): boolean {
  const cutoff = Date.now() - Math.max(uptime() * 1000, ABANDONED_AFTER_MS);
  const isOld = (path: string): boolean => {
    const stat = fs.lstatSync(path);
    const inside = () => (stat.isDirectory() ? fs.readdirSync(path) : []);
    return stat.mtimeMs < cutoff && inside().every((name) => isOld(join(path, name)));
  };
  return unlessMissing(() => isOld(folder)) ?? false;
}

/** All that one pane has printed, by absolute offset. Any number of processes can read it. */
export class Spool {
  readonly folder: string;
  /** Takes over while the disk is full. */
  private readonly ring: string;

  constructor(paths: Paths, sessionId: string, pane: PaneName) {
    this.folder = join(paths.state, FOLDER, sessionId, pane);
    this.ring = join(ringsFolder(paths, sessionId), pane);
  }

  /** Makes the spool if need be, and gives the shell script that appends its input to it. */
  prepareWriter(env: Env): string {
    const cap = spoolCap(env);
    try {
      const created = makeFolder(this.folder);
      makeFolder(this.ring);
      if (created) fs.writeFileSync(this.file(INTACT_FILE), '');
      fs.rmSync(this.file(PID_FILE), { force: true });
    } catch (error) {
      throw new DriverError(
        'io_error',
        `Cannot keep output in ${this.folder}: ${(error as Error).message}`,
        'Free some space, or set XDG_STATE_HOME to a folder that you can write to.',
      );
    }
    return writerScript(this.folder, this.ring, this.extent().totalBytes, cap);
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
    const segments = this.segments();
    const last = segments.at(-1);
    if (!last) return { earliestOffset: 0, totalBytes: 0 };
    const size = fs.statSync(last.path, { throwIfNoEntry: false })?.size ?? 0;
    return { earliestOffset: segments[0]!.start, totalBytes: last.start + size };
  }

  /** Up to `max` bytes with no gap in them; fewer only at the end of the output, or at a gap. */
  read(since: number, max: number): Chunk {
    const segments = this.segments();
    const parts: Buffer[] = [];
    let [offset, length] = [since, 0];
    for (const [index, { start, path }] of segments.entries()) {
      if (length === 0) offset = Math.max(offset, start);
      const at = offset + length;
      const end = Math.min(segments[index + 1]?.start ?? Infinity, offset + max);
      if (at < start || at >= end) continue;
      const part = readRange(path, at - start, end - start);
      // Rotated away since it was listed.
      if (!part) return this.read(since, max);
      parts.push(part);
      length += part.length;
    }
    return { offset, bytes: parts.length === 1 ? parts[0]! : Buffer.concat(parts) };
  }

  /** Calls back when there may be more to read, or the spool is removed. Returns how to stop. */
  watch(onChange: () => void): () => void {
    const stops = [this.folder, this.ring].map((it) =>
      unlessMissing(() => watchPath(it, onChange)),
    );
    return () => stops.forEach((stop) => stop?.());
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
    // Some kernels do not list a process's children.
    if (!fs.existsSync('/proc/thread-self/children')) return delay(100);
    await pollUntil(5000, () => {
      const pid = this.writerPid();
      if (pid === undefined) return this.writeFailed || !fs.existsSync(this.folder);
      return !isAlive({ pid }) || isIdle(pid);
    });
  }

  /** SHA-256 of the bytes that are kept. */
  async checksum(): Promise<Extent & { keptBytes: number; sha256: string }> {
    const extent = this.extent();
    const hash = createHash('sha256');
    let keptBytes = 0;
    for (let at = extent.earliestOffset; at < extent.totalBytes; await nextTurn()) {
      const { offset, bytes } = this.read(at, CHUNK);
      const counted = bytes.subarray(0, Math.max(0, extent.totalBytes - offset));
      if (counted.length === 0) break;
      hash.update(counted);
      keptBytes += counted.length;
      at = offset + counted.length;
    }
    return { ...extent, keptBytes, sha256: hash.digest('hex') };
  }

  private file(name: string): string {
    return join(this.folder, name);
  }

  private segments(): { start: number; path: string }[] {
    const inside = (folder: string) =>
      (unlessMissing(() => fs.readdirSync(folder)) ?? [])
        .filter((name) => /^\d{16}$/.test(name))
        .map((name) => ({ start: Number(name), path: join(folder, name) }));
    return [...inside(this.folder), ...inside(this.ring)].sort((a, b) => a.start - b.start);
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
