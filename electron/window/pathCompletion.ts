import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Env } from '../platform/paths';

const MAX_COMPLETIONS = 50;
const PATH_FIELDS = ['program', 'core', 'cwd', 'stdin', 'file', 'folder', 'sysroot'];

/** No shell stands between a form and us, so `~` is ours to expand. */
function expandHome(path: string, env: Env): string {
  return path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
}

export function withHomeExpanded<T extends object>(params: T, env: Env): T {
  const expand = ([name, value]: [string, unknown]) => [
    name,
    PATH_FIELDS.includes(name) && typeof value === 'string' ? expandHome(value, env) : value,
  ];
  return Object.fromEntries(Object.entries(params).map(expand)) as T;
}

/** Each completion starts with `text`, exactly as it was typed. */
export async function completePath(
  text: string,
  { cwd, env }: { cwd: string; env: Env },
  foldersOnly = false,
): Promise<string[]> {
  const typedFolder = text.slice(0, text.lastIndexOf('/') + 1);
  const start = text.slice(typedFolder.length);
  const folder = resolve(cwd, expandHome(typedFolder, env));
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const paths = await Promise.all(
    entries
      .filter(({ name }) => name.startsWith(start) && (start !== '' || !name.startsWith('.')))
      .map(async (entry) => {
        const target = entry.isSymbolicLink()
          ? await stat(join(folder, entry.name)).catch(() => entry)
          : entry;
        return typedFolder + entry.name + (target.isDirectory() ? '/' : '');
      }),
  );
  return paths
    .filter((path) => !foldersOnly || path.endsWith('/'))
    .sort()
    .slice(0, MAX_COMPLETIONS);
}
