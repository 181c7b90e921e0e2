import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isOwnCode } from '../../../protocol/ownCode';
import { onDisk } from '../../platform/files';
import { swallow } from '../../platform/log';
import type { CallContext } from '../context';
import { sourceLines } from '../sourceLines';

const MAX_BYTES = 64 << 20;
const MAX_FILES = 50_000;
const INCLUDE = /^\s*#\s*include\s*(["<])(.+?)[">]/;

/** Undefined if the file cannot be read. */
export async function linesOf(file: string): Promise<string[] | undefined> {
  const info = await stat(onDisk(file)).catch(swallow('navigation.stat'));
  if (!info?.isFile() || info.size > MAX_BYTES) return undefined;
  return readFile(onDisk(file)).then(sourceLines, swallow('navigation.read'));
}

/** The debug information leaves out a header that has only macros, so includes are followed. */
export async function* programSources(
  session: string | undefined,
  all: boolean,
  { core, signal }: CallContext,
): AsyncGenerator<{ file: string; lines?: string[] }> {
  const listed = await core.call(
    'sourceFiles',
    { session, all: true, count: MAX_FILES },
    { signal },
  );
  const isWanted = (file: string) => all || isOwnCode({ file });
  // A library whose sources are not on this machine has names that are relative to nothing.
  const named = listed.files.filter((file) => file.startsWith('/') && isWanted(file));
  const files = new Set(named.map((file) => resolve(file)));
  const folders = [...new Set([...files].map(dirname))];
  const roots = [...new Set(folders.flatMap((each) => [each, resolve(each, '../include')]))];
  const included = new Set<string>();
  for (const file of files) {
    signal.throwIfAborted();
    const lines = await linesOf(file);
    yield { file, lines };
    for (const line of lines ?? []) {
      const [, quote, name] = INCLUDE.exec(line) ?? [];
      if (!name) continue;
      const beside = resolve(dirname(file), name);
      const isBeside = quote === '"' && existsSync(beside);
      if (!isBeside && included.has(name)) continue;
      if (!isBeside) included.add(name);
      const header = isBeside ? beside : roots.map((root) => resolve(root, name)).find(existsSync);
      if (header && isWanted(header)) files.add(header);
    }
  }
}
