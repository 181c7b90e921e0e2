import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A reader sees the old content or the new, never a part. */
export function writeAtomically(path: string, content: string): void {
  const scratch = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(scratch, content, { mode: 0o600 });
    renameSync(scratch, path);
  } catch (error) {
    rmSync(scratch, { force: true });
    throw error;
  }
}

/**
 * Makes its parents too, and tells whether it is new. Node's `recursive` spins for ever where
 * nothing can be made, as in /proc.
 */
export function makeFolder(path: string): boolean {
  if (!existsSync(dirname(path))) makeFolder(dirname(path));
  try {
    mkdirSync(path, 0o700);
    return true;
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST' || !statSync(path).isDirectory()) throw error;
    return false;
  }
}

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ESRCH') return undefined;
    throw error;
  }
}

/** The plugin spells each byte of a path that is not UTF-8 as `\xe9`. */
export function onDisk(path: string): string | Buffer {
  if (!path.includes('\\x') || existsSync(path)) return path;
  const toByte = (_: string, hex: string) => String.fromCharCode(parseInt(hex, 16));
  const bytes = Buffer.from(path).toString('latin1');
  return Buffer.from(bytes.replace(/\\x([89a-f][\da-f])/g, toByte), 'latin1');
}
