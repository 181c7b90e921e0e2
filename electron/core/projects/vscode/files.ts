import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { DriverError } from '../../../../protocol';
import { parseJsonc } from '../../../platform/jsonc';

const MAX_BYTES = 4 << 20;
/** The keys under which a file has what holds for one system alone. */
const SYSTEMS = ['linux', 'windows', 'osx'];

export type Entry = Record<string, unknown>;

export const isEntry = (value: unknown): value is Entry =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A mistake in one of the user's files. */
export const mistake = (message: string, hint = 'Correct it, and try again.'): DriverError =>
  new DriverError('bad_project', message, hint);

/** Undefined if there is no such file. The decoder drops a byte order mark. */
export function readText(path: string): string | undefined {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (!stat) return undefined;
    if (!stat.isFile()) throw new Error('it is not a regular file');
    if (stat.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES >> 20} MB`);
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw mistake(`Cannot read ${path}: ${(error as Error).message}.`);
  }
}

/** One of the files in `.vscode`, which may have comments and trailing commas. */
export function readSettings(folder: string, name: string): Entry {
  const path = join(folder, '.vscode', name);
  const text = readText(path) ?? '';
  if (text.includes('\0')) throw mistake(`${path} is not UTF-8.`, 'Save it as UTF-8.');
  const { value, problem } = parseJsonc(text);
  if (problem) throw mistake(`${path}:${problem}.`);
  if (value === undefined || isEntry(value)) return value ?? {};
  throw mistake(`${path} must hold an object, in braces.`);
}

export function forLinux(entry: Entry): Entry {
  const common = Object.entries(entry).filter(([key]) => !SYSTEMS.includes(key));
  return { ...Object.fromEntries(common), ...(isEntry(entry.linux) && entry.linux) };
}

/** `place` names the value, as in `"args"`. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, place: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const inner = path.length > 0 ? ` at ${path.join('.')}` : '';
  const reason =
    message.replace(/^Invalid input:? ?/, '') || `it cannot be ${JSON.stringify(value)}`;
  throw mistake(`${place} is wrong${inner}: ${reason}.`);
}
