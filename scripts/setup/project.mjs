import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, tryToRun } from './run.mjs';

const SOURCES = [
  'protocol',
  'presentation',
  'electron',
  'editors',
  'renderer',
  'scripts',
  'assets',
  'vite.config.ts',
  'package.json',
  'package-lock.json',
];
/** The last thing that a whole build writes. */
const BUILT = 'dist/renderer/index.html';
const ELECTRON_DOWNLOAD_MS = 180_000;

/** Installs the npm packages and builds, unless both are current. */
export function ensureBuilt() {
  if (!packagesAreCurrent()) run(['npm', 'ci', '--include=dev']);
  buildIfStale();
}

export function buildIfStale() {
  const builtAt = statSync(join(ROOT, BUILT), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (SOURCES.some((path) => changedAt(join(ROOT, path)) > builtAt))
    run([process.execPath, '--import', 'tsx', 'scripts/build.ts']);
}

/** Electron's npm package comes without its binary. Doing without is no failure. */
export function tryToFetchElectron() {
  const folder = join(ROOT, 'node_modules/electron');
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(join(folder, 'path.txt'))) return;
  console.log("Downloading Electron's binary.");
  const options = {
    env: { ELECTRON_GET_USE_PROXY: 'true', ...process.env },
    timeout: ELECTRON_DOWNLOAD_MS,
  };
  if (!tryToRun([process.execPath, join(folder, 'install.js')], options))
    console.log('The download failed, so the window is tested in Chromium alone.');
}

function packagesAreCurrent() {
  const installedLock = join(ROOT, 'node_modules/.package-lock.json');
  if (!existsSync(installedLock)) return false;
  const installed = packagesIn(installedLock);
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return JSON.parse(readFileSync(lockFile, 'utf8')).packages;
}

/**
 * @param {string} path
 * @returns {number}
 */
function changedAt(path) {
  const stat = statSync(path);
  const inside = stat.isDirectory()
    ? readdirSync(path).map((name) => changedAt(join(path, name)))
    : [];
  return Math.max(stat.mtimeMs, ...inside);
}
