// A session outlives its files in the runtime folder: a logout clears that, and so can a slip.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf, makeFolder, writeAtomically } from '../../platform/files';
import { logSwallowed } from '../../platform/log';
import type { Paths } from '../../platform/paths';
import { isAlive, readStat, type ProcessIdentity } from '../../platform/processIdentity';
import type { Placement } from '../hosts/placement';

const VERSION = 1;
/** The plugin looks for its socket once a second. */
const SOCKETS_WITHIN_MS = 2000;

interface Recoverable {
  id: string;
  adapter: string;
  process: ProcessIdentity;
  placement?: Placement;
  sock?: string;
}

/** A second copy of each session's record, in the state folder. */
export class SpareRecords<Record extends Recoverable> {
  constructor(private readonly paths: Paths) {}

  keep(record: Record): void {
    try {
      makeFolder(this.folder);
      const spare = { version: VERSION, runtime: this.paths.runtime, record };
      writeAtomically(this.file(record.id), JSON.stringify(spare));
    } catch (error) {
      logSwallowed('spare record: keep', error);
    }
  }

  drop(id: string): void {
    if (existsSync(this.file(id))) rmSync(this.file(id), { force: true });
  }

  /** The records of this runtime folder that are worth putting back, apart from those `known`. */
  missing(known: ReadonlySet<string>): Record[] {
    return this.ids()
      .filter((id) => !known.has(id))
      .flatMap((id) => this.read(id) ?? []);
  }

  private read(id: string): Record | undefined {
    try {
      const { version, runtime, record } = JSON.parse(readFileSync(this.file(id), 'utf8')) as {
        version: number;
        runtime: string;
        record: Record;
      };
      if (version !== VERSION) return undefined;
      if (isAlive(record.process) || existsSync(join(runtime, 'sessions', `${id}.json`)))
        return runtime === this.paths.runtime ? record : undefined;
    } catch (error) {
      logSwallowed('spare record: read', error);
    }
    this.drop(id);
    return undefined;
  }

  private ids(): string[] {
    try {
      return readdirSync(this.folder).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
    } catch (error) {
      if (errnoOf(error) !== 'ENOENT') logSwallowed('spare record: list', error);
      return [];
    }
  }

  private get folder(): string {
    return join(this.paths.state, 'sessions');
  }

  private file(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}

/** Has tmux and the plugin listen again. It blocks, since until then the sessions would seem dead. */
export function regainSockets(records: Recoverable[]): void {
  const sockets = records
    .filter((record) => isAlive(record.process))
    .flatMap(({ adapter, sock, placement, process: { pid } }) => {
      const tmux = placement?.host === 'tmux' ? placement.tmuxSocket : undefined;
      const server = tmux && !existsSync(tmux) && tmuxServerAbove(pid);
      // This signal is tmux's own way to make its socket anew.
      if (server) process.kill(server, 'SIGUSR1');
      return [server && tmux, adapter === 'gdb' && sock].filter((each) => typeof each === 'string');
    });
  const deadline = Date.now() + SOCKETS_WITHIN_MS;
  while (!sockets.every((each) => existsSync(each)) && Date.now() < deadline)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
}

function tmuxServerAbove(pid: number): number | undefined {
  const stat = readStat(pid);
  if (!stat) return undefined;
  return stat.name === 'tmux: server' ? pid : tmuxServerAbove(stat.parent);
}
