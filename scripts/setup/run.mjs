import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** @param {string} command */
export function isOnPath(command) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => existsSync(resolve(folder, command)));
}

/**
 * Runs a command in the checkout, and returns whether it succeeded.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function tryToRun([file = '', ...args], options) {
  return spawnSync(file, args, { cwd: ROOT, stdio: 'inherit', ...options }).status === 0;
}

/**
 * Runs a command in the checkout, and exits if it fails.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, options) {
  if (!tryToRun(command, options)) fail(`This failed: ${command.join(' ')}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
