import { readdirSync, readFileSync, rmSync, watch, type FSWatcher } from 'node:fs';
import { basename, join } from 'node:path';
import type { Author, Breakpoint, Params, SessionInfo } from '../../../protocol';
import { errnoOf, writeAtomically } from '../../platform/files';
import type { Placement } from '../hosts/placement';
import type { Paths } from '../../platform/paths';
import type { ProcessIdentity } from '../../platform/processIdentity';
import { logSwallowed } from '../../platform/log';
import { regainSockets, SpareRecords } from './recovery';

export const RECORD_VERSION = 1;
/** Whoever is deleting the runtime folder gets this long to finish, before it is made again. */
const REWATCH_MS = 500;

export interface BuildStep {
  title: string;
  command: string[];
  cwd: string;
  env?: Record<string, string>;
  /** What relative paths in its messages start from, if not `cwd`. */
  outputFolder?: string;
  /** Its standard output is an answer for us, and not for the terminal. */
  capture?: boolean;
}

export interface SetupCommand {
  text: string;
  ignoreFailures?: boolean;
}

/** What a project's files add to the parameters of `spawn`. */
export interface Preparation {
  /** Run before each start. */
  steps?: BuildStep[];
  /** gdb commands for before it has its target, and for after. */
  before?: SetupCommand[];
  after?: SetupCommand[];
  sourceMap?: Params<'mapSource'>[];
}

/** `ID.json`, written by whoever starts the session. */
export interface SessionRecord {
  version: number;
  id: string;
  name?: string;
  /** `gdb`, the name of a profile, or `terminal`. */
  adapter: string;
  title: string;
  role?: SessionInfo['role'];
  createdAt: string;
  cwd: string;
  /** Where the debugger methods are served; a plain terminal has none. */
  sock?: string;
  placement?: Placement;
  /** What runs in the main pane. Until it exists, the process that is starting it. */
  process: ProcessIdentity;
  command?: string[];
  /** How a gdb session was spawned, with absolute paths, so that it can be revived. */
  launch?: Params<'spawn'> & Preparation;
  programTty?: string;
}

/** `ID.debugger.json`, written by whatever serves the socket: what is needed once it is dead. */
export interface DebuggerRecord {
  version: number;
  process: ProcessIdentity;
  sock: string;
  ready: boolean;
  /** It exited on purpose. */
  ended?: boolean;
  holder?: Author;
  program?: string;
  /** When the program's file was last changed, as of loading it, in milliseconds. */
  programTime?: number;
  /** A process that the debugger launched, which must not outlive a stopped session. */
  child?: ProcessIdentity;
  /** Where the latest run's output starts in the program's spool, if it went to that pane. */
  outputStart?: number;
  /** A process that the debugger attached to. */
  attached?: ProcessIdentity;
  breakpoints?: Breakpoint[];
  /** How the program is to be started, after every `configure` and `loadProgram` so far. */
  configured?: Pick<
    Params<'spawn'>,
    'program' | 'args' | 'cwd' | 'env' | 'stdin' | 'repeatable' | 'pauseOnErrors' | 'valgrind'
  >;
  sourceMappings?: Params<'mapSource'>[];
  /** Enough to list a gdb in which the person sourced the plugin, and which has no `ID.json`. */
  origin?: Pick<SessionRecord, 'createdAt' | 'cwd' | 'placement'>;
}

/** Each file has one writer and is replaced whole, so there is nothing to lock. */
export class Registry {
  private readonly spares: SpareRecords<SessionRecord>;

  constructor(private readonly paths: Paths) {
    this.spares = new SpareRecords(paths);
  }

  newId(): string {
    // Or a new tmux server would take the place of one that has lost its socket.
    this.all();
    for (;;) {
      const id = Math.random().toString(16).slice(2, 8);
      // An id of digits alone would be taken for a number by `drive raw` and by spreadsheets.
      if (/^[a-f][\da-f]{5}$/.test(id) && !this.read(id)) return id;
    }
  }

  all(): SessionRecord[] {
    const files = readdirSync(this.paths.sessions).filter((file) => file.endsWith('.json'));
    const ids = new Set(files.map((file) => file.slice(0, file.indexOf('.'))));
    const records = [...ids].flatMap((id) => this.read(id) ?? []);
    const lost = this.spares.missing(new Set(records.map(({ id }) => id)));
    for (const record of lost) this.write(record);
    regainSockets(lost);
    return [...records, ...lost].sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  read(id: string): SessionRecord | undefined {
    const record = readRecord<SessionRecord>(this.file(`${id}.json`));
    if (record) return typeof record.createdAt === 'string' ? record : undefined;
    const { origin, version, sock, process, program } = this.readDebugger(id) ?? {};
    if (!origin || !version || !process) return undefined;
    return {
      version,
      id,
      adapter: 'gdb',
      title: basename(program ?? 'gdb'),
      sock,
      process,
      ...origin,
    };
  }

  readDebugger(id: string): DebuggerRecord | undefined {
    return readRecord(this.file(`${id}.debugger.json`));
  }

  write(record: SessionRecord): void {
    writeAtomically(this.file(`${record.id}.json`), JSON.stringify(record));
    if (record.placement) this.spares.keep(record);
  }

  writeDebugger(id: string, record: DebuggerRecord): void {
    writeAtomically(this.file(`${id}.debugger.json`), JSON.stringify(record));
  }

  remove(id: string): void {
    this.spares.drop(id);
    for (const file of readdirSync(this.paths.sessions)) {
      if (file.startsWith(`${id}.`)) rmSync(this.file(file), { force: true });
    }
  }

  /** Calls back with the id of each session whose files change. Returns how to stop. */
  watch(onChange: (id: string) => void): () => void {
    let watcher: FSWatcher;
    let timer: NodeJS.Timeout | undefined;
    const begin = () => {
      const folder = this.paths.sessions;
      watcher = watch(folder, (_, file) => {
        if (file?.endsWith('.json')) onChange(file.slice(0, file.indexOf('.')));
        if (file === basename(folder)) timer ??= setTimeout(beginAgain, REWATCH_MS);
      });
    };
    const beginAgain = () => {
      timer = undefined;
      watcher.close();
      try {
        begin();
      } catch (error) {
        logSwallowed('registry: watch', error);
      }
      onChange('');
    };
    begin();
    return () => {
      clearTimeout(timer);
      watcher.close();
    };
  }

  private file(name: string): string {
    return join(this.paths.sessions, name);
  }
}

function readRecord<T extends { process: ProcessIdentity }>(path: string): T | undefined {
  try {
    const record = JSON.parse(readFileSync(path, 'utf8')) as T;
    return Number.isInteger(record.process.pid) ? record : undefined;
  } catch (error) {
    // Removed since it was listed, or not ours.
    if (errnoOf(error) !== 'ENOENT') logSwallowed('registry: read', error);
    return undefined;
  }
}
