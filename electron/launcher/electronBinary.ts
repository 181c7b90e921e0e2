import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Paths, type Env } from '../platform/paths';

/** Chromium refuses to start its sandbox as root. Everyone else keeps it. */
export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

type Found = { path: string } | { missing: string };

/** Looks where the `electron` package would. Loading that package starts a download instead. */
export function findElectron(env: Env, root: string): Found {
  const folder = packageFolder(env, root);
  const pointer = join(folder, 'path.txt');
  // Its installer writes the pointer last, so a half-unpacked binary has none.
  const name = existsSync(pointer) ? readFileSync(pointer, 'utf8') : undefined;
  const override = env.ELECTRON_OVERRIDE_DIST_PATH;
  const path = override ? join(override, name ?? 'electron') : name && join(folder, 'dist', name);
  if (path && existsSync(path)) return { path };
  if (override) return { missing: `ELECTRON_OVERRIDE_DIST_PATH (${override}) holds no Electron` };
  return { missing: 'there is no Electron binary' };
}

/** Electron's own installer does the download, and checks it against the package's checksums. */
export async function findOrFetchElectron(
  env: Env,
  root: string,
  signal: AbortSignal,
  tell: (line: string) => void,
): Promise<Found> {
  const found = findElectron(env, root);
  if ('path' in found || env.ELECTRON_OVERRIDE_DIST_PATH) return found;
  const folder = packageFolder(env, root);
  tell(`Downloading Electron, once, into ${folder}. \`drive serve\` needs none.`);
  const installer = join(folder, 'install.js');
  const npm = ['install', '--global=false', '--prefix', cacheFolder(env, root), '--ignore-scripts'];
  const quiet = ['--no-audit', '--no-fund', '--loglevel=error', '--fetch-retries=0'];
  // The installer ignores HTTPS_PROXY unless it is told not to.
  const proxied = { ELECTRON_GET_USE_PROXY: 'true', ...env };
  try {
    if (!existsSync(installer))
      await run('npm', [...npm, ...quiet, `electron@${wantedVersion(root)}`], env, signal);
    await run(process.execPath, [installer], proxied, signal);
  } catch (error) {
    const remedy = 'Set HTTPS_PROXY or ELECTRON_MIRROR if you need one, and run this again';
    return { missing: `Electron could not be downloaded (${(error as Error).message}). ${remedy}` };
  }
  return findElectron(env, root);
}

/** A checkout has the package. An installed copy may be read-only, so its user keeps their own. */
function packageFolder(env: Env, root: string): string {
  try {
    return dirname(createRequire(join(root, 'package.json')).resolve('electron/package.json'));
  } catch {
    return join(cacheFolder(env, root), 'node_modules/electron');
  }
}

function cacheFolder(env: Env, root: string): string {
  return join(new Paths(env).cache, `electron-${wantedVersion(root)}`);
}

function wantedVersion(root: string): string {
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as {
    devDependencies: { electron: string };
  };
  return manifest.devDependencies.electron.replace(/^\D+/, '');
}

async function run(file: string, args: string[], env: Env, signal: AbortSignal): Promise<void> {
  const child = spawn(file, args, { env, signal, cwd: '/', stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (said += text));
  const [status] = (await once(child, 'close')) as [number | null];
  if (status === 0) return;
  const lines = said.split('\n').filter((line) => line.trim() && !/^\s+at /.test(line));
  throw new Error(lines.slice(0, 3).join(' ') || `status ${status}`);
}
