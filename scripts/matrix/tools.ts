// Installs one version of a tool into the user's cache, apart from the system's and each other's.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../electron/platform/executables';
import { Paths } from '../../electron/platform/paths';

export interface Tool {
  command: string;
  /** Gives the path of the executable. */
  install(): string;
}

const CACHE = join(new Paths(process.env).cache, 'matrix');

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });

/** A folder that `fill` has filled to the end, now or earlier. */
function cached(name: string, fill: (folder: string) => void): string {
  const folder = join(CACHE, name.replaceAll('=', '-'));
  if (existsSync(join(folder, '.complete'))) return folder;
  console.log(`Installing ${name}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  fill(folder);
  writeFileSync(join(folder, '.complete'), '');
  return folder;
}

export function conda(command: string, ...specs: string[]): Tool {
  const create = (folder: string) =>
    run(
      folder,
      'micromamba',
      'create',
      '-yq',
      '-p',
      `${folder}/env`,
      '-c',
      'conda-forge',
      ...specs,
    );
  return { command, install: () => join(cached(specs.join('+'), create), 'env/bin', command) };
}

export function npm(version: string): Tool {
  const fetch = (folder: string) =>
    run(folder, 'npm', 'install', '--loglevel=error', '--prefix', folder, `npm@${version}`);
  return {
    command: 'npm',
    install: () => join(cached(`npm=${version}`, fetch), 'node_modules/.bin/npm'),
  };
}

/** Unpacked, since Debian's lldb packages remove each other. */
export function debianLldb(major: number): Tool {
  const packages = ['lldb-', 'liblldb-', 'libllvm', 'libclang-cpp'].map((name) => name + major);
  const unpack = (folder: string) => {
    run(folder, 'apt-get', '-qq', 'download', ...packages);
    run(folder, 'sh', '-ec', 'for deb in *.deb; do dpkg-deb -x "$deb" .; rm "$deb"; done');
    const home = shellQuote(`${folder}/usr/lib/llvm-${major}`);
    const script = `#!/bin/sh
export LD_LIBRARY_PATH=${home}/lib:${shellQuote(folder)}/usr/lib/$(uname -m)-linux-gnu
export LLDB_DEBUGSERVER_PATH=${home}/bin/lldb-server
exec ${home}/bin/lldb "$@"\n`;
    writeFileSync(join(folder, 'lldb'), script, { mode: 0o755 });
  };
  return { command: 'lldb', install: () => join(cached(`lldb=${major}`, unpack), 'lldb') };
}
