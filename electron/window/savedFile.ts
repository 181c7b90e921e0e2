import { existsSync, readFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import type { Pushes } from '../../protocol/window';
import { errnoOf, makeFolder, writeAtomically } from '../platform/files';

const VERSION = 1;

export type Report = (notice: Pushes['notice']) => void;

/** One JSON file of saved state. Trouble with it is reported, and never stops the debugging. */
export class SavedFile<Schema extends z.ZodObject> {
  constructor(
    private readonly path: string,
    private readonly schema: Schema,
    private readonly report: Report,
  ) {}

  read(): z.output<Schema> | undefined {
    try {
      return this.load();
    } catch (error) {
      this.warn('read', error);
      return undefined;
    }
  }

  /** Starts from what is on disk now, because another window may have changed it. */
  update(change: (current: z.output<Schema> | undefined) => z.output<Schema>): void {
    try {
      const content = { version: VERSION, ...change(this.load()) };
      makeFolder(dirname(this.path));
      writeAtomically(this.path, JSON.stringify(content, null, 2) + '\n');
    } catch (error) {
      this.warn('save', error);
    }
  }

  /** Throws if the file is there but can be neither used nor set aside. */
  private load(): z.output<Schema> | undefined {
    let bytes: Buffer;
    try {
      bytes = readFileSync(this.path);
    } catch (error) {
      if (errnoOf(error) === 'ENOENT') return undefined;
      throw error;
    }
    const outcome = parse(bytes, this.schema);
    if ('content' in outcome) return outcome.content;
    this.setAside(outcome.problem);
    return undefined;
  }

  private setAside(problem: string): void {
    let copy = 1;
    while (existsSync(`${this.path}.aside-${copy}`)) copy++;
    const aside = `${this.path}.aside-${copy}`;
    renameSync(this.path, aside);
    this.report({
      level: 'warning',
      message: `${this.path} was set aside, because ${problem}.`,
      hint: `It is kept as ${aside}. Repair it and move it back to use it again.`,
    });
  }

  private warn(verb: string, error: unknown): void {
    this.report({
      level: 'warning',
      message: `Cannot ${verb} ${this.path}: ${(error as Error).message}`,
      hint: 'Debugging still works, but changes will not be remembered.',
    });
  }
}

function parse<Schema extends z.ZodObject>(
  bytes: Uint8Array,
  schema: Schema,
): { content: z.output<Schema> } | { problem: string } {
  let json: { version?: unknown } | null;
  try {
    // The decoder drops the byte order mark that some editors add.
    json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)) as typeof json;
  } catch (error) {
    return { problem: `it is not JSON in UTF-8 (${(error as Error).message})` };
  }
  const version = json?.version;
  if (typeof version === 'number' && version > VERSION)
    return { problem: `a newer gdb-driver wrote it (format ${version})` };
  if (version !== VERSION) return { problem: 'it has no valid format version' };
  const parsed = schema.safeParse(json);
  if (parsed.success) return { content: parsed.data };
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  return { problem: `it is damaged (${problems[0]})` };
}
