import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { DriverError, remedy } from '../../../protocol';
import { findExecutable } from '../../platform/executables';
import { packageFile } from '../../platform/paths';
import type { Handler, Services } from '../context';

const KEPT_OUTPUT = 1500;

export const decompilerFile = (name: string) => packageFile('plugin', 'decompiler', name);

function folderOf({ env, cwd, paths }: Services): string {
  const chosen = env.GDB_DRIVER_DECOMPILER;
  return chosen ? resolve(cwd, chosen) : join(paths.data, 'decompiler');
}

/** The Python that has the decompiler, as plugin/decompiler/install.py leaves it. */
export function installedPython(core: Services): string {
  const marker = join(folderOf(core), 'installed');
  const python = join(folderOf(core), 'python/bin/python');
  const installed = existsSync(marker) && existsSync(python) && readFileSync(marker, 'utf8');
  if (installed === readFileSync(decompilerFile('requirements.txt'), 'utf8')) return python;
  const message = `The decompiler is ${installed ? 'for another version of gdb-driver' : 'not installed'}.`;
  throw new DriverError('missing_tool', message, remedy('install_decompiler'));
}

export const installDecompiler: Handler<'installDecompiler'> = async ({ python }, context) => {
  const { core, signal, progress } = context;
  const path = findExecutable(python, core.env, core.cwd);
  if (!path)
    throw new DriverError(
      'missing_tool',
      `Cannot find ${python}.`,
      'Install Python 3.10 or later.',
    );
  signal.throwIfAborted();
  const folder = folderOf(core);
  // A group of its own, so that giving up ends pip too.
  const child = spawn(path, ['-I', decompilerFile('install.py'), folder], {
    env: core.env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const end = () =>
    void (child.pid && child.exitCode === null && process.kill(-child.pid, 'SIGKILL'));
  signal.addEventListener('abort', end);
  let output = '';
  const keep = (text: string) => (output = (output + text).slice(-KEPT_OUTPUT));
  child.stderr.setEncoding('utf8').on('data', keep);
  createInterface({ input: child.stdout }).on('line', (message) => {
    keep(`${message}\n`);
    progress({ message });
  });
  const [status] = (await once(child, 'close')) as [number | null];
  signal.removeEventListener('abort', end);
  signal.throwIfAborted();
  if (status === 0) return { folder };
  throw new DriverError(
    'io_error',
    `The decompiler was not installed. ${output.trim()}`,
    'It needs Python 3.10 or later with venv (python3-venv on Debian), and pip must reach PyPI.',
  );
};
