import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Env } from '../platform/paths';

/** Chromium refuses to start its sandbox as root. Everyone else keeps it. */
export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** Looks where the `electron` package would. Loading that package starts a download instead. */
export function findElectron(env: Env, root: string): { path: string } | { missing: string } {
  const folder = packageFolder(root);
  const pointer = folder && join(folder, 'path.txt');
  const name = pointer && existsSync(pointer) ? readFileSync(pointer, 'utf8') : 'electron';
  const override = env.ELECTRON_OVERRIDE_DIST_PATH;
  const dist = override || (folder && join(folder, 'dist'));
  if (dist && existsSync(join(dist, name))) return { path: join(dist, name) };
  if (override) return { missing: `ELECTRON_OVERRIDE_DIST_PATH (${override}) holds no Electron` };
  const remedy = `${folder ? '' : 'npm install electron && '}npx install-electron`;
  return { missing: `there is no Electron binary (\`${remedy}\` fetches it)` };
}

function packageFolder(root: string): string | undefined {
  try {
    return dirname(createRequire(join(root, 'package.json')).resolve('electron/package.json'));
  } catch {
    return undefined;
  }
}
