import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { DriverError } from '../../protocol';
import { makeFolder } from './files';

export type Env = Record<string, string | undefined>;

/** The longest path that a unix socket can have; Node would silently cut a longer one. */
const MAX_SOCKET_PATH = 107;

/** Where gdb-driver keeps things. `plugin/gdb_driver/base/paths.py` must agree. */
export class Paths {
  constructor(private readonly env: Env) {}

  /** Sockets and the registry. Whoever can enter it can run commands as the user. */
  get runtime(): string {
    const base = this.xdg('XDG_RUNTIME_DIR');
    const fallback = `/tmp/gdb-driver-${process.getuid?.() ?? 0}`;
    return privateFolder(base ? join(base, 'gdb-driver') : fallback);
  }

  get sessions(): string {
    return privateFolder(join(this.runtime, 'sessions'));
  }

  get state(): string {
    return join(this.xdg('XDG_STATE_HOME') ?? join(this.home, '.local/state'), 'gdb-driver');
  }

  get data(): string {
    return join(this.xdg('XDG_DATA_HOME') ?? join(this.home, '.local/share'), 'gdb-driver');
  }

  get config(): string {
    return join(this.xdg('XDG_CONFIG_HOME') ?? join(this.home, '.config'), 'gdb-driver');
  }

  get cache(): string {
    return join(this.xdg('XDG_CACHE_HOME') ?? join(this.home, '.cache'), 'gdb-driver');
  }

  socket(name: string): string {
    const path = join(this.runtime, `${name}.sock`);
    if (Buffer.byteLength(path) <= MAX_SOCKET_PATH) return path;
    throw new DriverError(
      'io_error',
      `The socket path ${path} is longer than ${MAX_SOCKET_PATH} bytes.`,
      'Set XDG_RUNTIME_DIR to a shorter path.',
    );
  }

  private get home(): string {
    return this.env.HOME ?? homedir();
  }

  /** The XDG specification says to ignore a relative path. */
  private xdg(name: string): string | undefined {
    const value = this.env[name];
    return value && isAbsolute(value) ? value : undefined;
  }
}

function privateFolder(path: string): string {
  try {
    makeFolder(path);
  } catch (error) {
    throw new DriverError(
      'io_error',
      `Cannot create ${path}: ${(error as Error).message}`,
      'Set XDG_RUNTIME_DIR to a folder of your own.',
    );
  }
  const stat = lstatSync(path);
  const problem = !stat.isDirectory()
    ? 'is not a real folder'
    : stat.uid !== (process.getuid?.() ?? stat.uid)
      ? 'belongs to another user'
      : stat.mode & 0o077
        ? 'is open to other users'
        : undefined;
  if (!problem) return path;
  throw new DriverError(
    'unsafe',
    `${path} ${problem}, so it cannot hold debugger sockets.`,
    'Remove it, or set XDG_RUNTIME_DIR to a folder of your own.',
  );
}

export function packageFile(...parts: string[]): string {
  return join(packageRoot(), ...parts);
}

export function packageVersion(): string {
  const text = readFileSync(join(packageRoot(), 'package.json'), 'utf8');
  return (JSON.parse(text) as { version: string }).version;
}

function packageRoot(): string {
  let root = import.meta.dirname;
  while (!existsSync(join(root, 'plugin/driver.py')) && root !== dirname(root))
    root = dirname(root);
  return root;
}
