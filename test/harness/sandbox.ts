import { spawn as spawnProcess, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { findExecutable, shellQuote } from '../../electron/platform/executables';
import { connect, Core, spawn, term } from '../../electron/entries/library';
import type { CoreOptions, Params, SessionClient } from '../../electron/entries/library';
import { DECOMPILER } from '../../scripts/setup/decompiler.mjs';
import { ROOT } from './programs';

export const DRIVE = join(ROOT, 'dist/drive.cjs');
export const PLUGIN = join(ROOT, 'plugin/driver.py');
export const GDB = process.env.GDB_DRIVER_TEST_GDB || 'gdb';

/** A home, a runtime folder and a tmux server of a test's own. It needs no test framework. */
export class Sandbox {
  readonly dir = mkdtempSync(join(tmpdir(), 'gd-'));
  readonly env: Record<string, string>;
  readonly core: Core;
  private readonly clients: SessionClient[] = [];
  private readonly children: ChildProcess[] = [];

  constructor({ systemSymbols = false } = {}) {
    const folder = (name: string) => {
      mkdirSync(join(this.dir, name), { mode: 0o700 });
      return join(this.dir, name);
    };
    this.env = {
      PATH: process.env.PATH ?? '',
      LANG: 'C.UTF-8',
      TERM: 'xterm-256color',
      SHELL: '/bin/sh',
      HOME: folder('home'),
      XDG_RUNTIME_DIR: folder('run'),
      XDG_STATE_HOME: folder('state'),
      XDG_CONFIG_HOME: folder('config'),
      GDB_DRIVER_DECOMPILER: DECOMPILER,
      TMUX_TMPDIR: this.dir,
      GDB_DRIVER_GDB: systemSymbols ? GDB : this.gdbWithoutSystemSymbols(),
    };
    this.core = new Core(this.options());
  }

  options(overrides?: CoreOptions): CoreOptions {
    return { env: this.env, cwd: this.dir, author: { kind: 'script', name: 'test' }, ...overrides };
  }

  async spawn(target: string | Params<'spawn'>): Promise<SessionClient> {
    const params = typeof target === 'string' ? { program: target } : target;
    return this.keep(await spawn({ noInit: true, ...params }, this.options()));
  }

  async term(params: Params<'term'>): Promise<SessionClient> {
    return this.keep(await term(params, this.options()));
  }

  async connect(session?: string, overrides?: CoreOptions): Promise<SessionClient> {
    return this.keep(await connect(session, this.options(overrides)));
  }

  /** Starts a process that is killed at the end of the test, if it still runs. */
  start(command: string, args: string[] = [], options: SpawnOptions = {}): ChildProcess {
    const child = spawnProcess(command, args, { env: this.env, cwd: this.dir, ...options });
    this.children.push(child);
    return child;
  }

  async run(command: string, args: string[], options?: SpawnOptions) {
    const child = this.start(command, args, options);
    const output = { stdout: '', stderr: '' };
    child.stdin?.end();
    child.stdout?.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr?.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const [status] = (await once(child, 'close')) as [number | null];
    return { status, ...output };
  }

  /** Runs the built CLI. */
  drive(...args: string[]) {
    return this.run(process.execPath, [DRIVE, ...args]);
  }

  async driveJson(verb: string, ...args: string[]) {
    return JSON.parse((await this.drive(verb, '--json', ...args)).stdout);
  }

  write(name: string, content: string | Uint8Array): string {
    const path = join(this.dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Every process that descends from this sandbox, known by its environment. */
  processes(): { pid: number; command: string }[] {
    return readdirSync('/proc').flatMap((entry) => {
      try {
        if (!readFileSync(`/proc/${entry}/environ`, 'latin1').includes(`=${this.dir}/run\0`))
          return [];
        return {
          pid: Number(entry),
          command: readFileSync(`/proc/${entry}/cmdline`, 'utf8').replaceAll('\0', ' '),
        };
      } catch {
        return [];
      }
    });
  }

  /** Stops every session the way a user would, and throws if any process is left. */
  async dispose(): Promise<void> {
    try {
      await this.core.call('stop', { all: true, force: true });
      for (const client of this.clients) await client.dispose();
    } finally {
      this.core.dispose();
      for (const child of this.children) child.kill('SIGKILL');
      await this.assertNoLeaks();
    }
  }

  /** Results then do not depend on whether libc's symbols are installed, and each run is quicker. */
  private gdbWithoutSystemSymbols(): string {
    const gdb = findExecutable(GDB, process.env, '.') ?? GDB;
    const command = `exec ${shellQuote(gdb)} -iex 'set debug-file-directory /nonexistent' "$@"`;
    const path = this.write('tools/gdb', `#!/bin/sh\n${command}\n`);
    chmodSync(path, 0o755);
    return path;
  }

  private async assertNoLeaks(): Promise<void> {
    // Linux has no event for the exit of a process that is not our child.
    const deadline = Date.now() + 10_000;
    while (this.processes().length > 0 && Date.now() < deadline) await delay(20);
    const leaked = this.processes();
    for (const { pid } of leaked) process.kill(pid, 'SIGKILL');
    rmSync(this.dir, { recursive: true, force: true });
    if (leaked.length > 0) throw new Error(`Leaked processes: ${JSON.stringify(leaked)}`);
  }

  private keep(client: SessionClient): SessionClient {
    this.clients.push(client);
    return client;
  }
}
