import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Breakpoint } from '../../protocol';
import { Preferences, ProgramMemory, type DataView } from '../../protocol/window';
import { errnoOf } from '../platform/files';
import { logSwallowed } from '../platform/log';
import type { Paths } from '../platform/paths';
import { SavedFile, type Report } from './savedFile';

const MAX_RECENT = 12;
const MAX_VIEWS = 100;

type Remembered = ProgramMemory['breakpoints'][number];

/** What the app remembers: one file of preferences, and one for each program. */
export class SavedState {
  private readonly preferencesFile: SavedFile<typeof Preferences>;
  private readonly programsFolder: string;

  constructor(
    paths: Paths,
    readonly report: Report,
  ) {
    this.preferencesFile = new SavedFile(join(paths.config, 'window.json'), Preferences, report);
    this.programsFolder = join(paths.state, 'programs');
  }

  preferences(): Preferences {
    return this.preferencesFile.read() ?? {};
  }

  savePreferences(changes: Preferences): void {
    this.preferencesFile.update((current) => ({ ...current, ...changes }));
  }

  program(program: string): ProgramMemory {
    return this.fileOf(program).read() ?? ProgramMemory.parse({ program });
  }

  recentPrograms(): ProgramMemory[] {
    return this.programFiles()
      .flatMap((name) => this.programFile(name).read() ?? [])
      .filter((memory) => memory.openedAt)
      .sort((a, b) => Date.parse(b.openedAt!) - Date.parse(a.openedAt!))
      .slice(0, MAX_RECENT);
  }

  setOpenedAt(program: string, openedAt: string | undefined): void {
    this.change(program, () => ({ openedAt }));
  }

  /** A session's watches replace its `previous` ones, and leave another session's. */
  rememberWatches(program: string, watches: string[], previous: string[]): void {
    const own = new Set([...watches, ...previous]);
    this.change(program, (memory) => ({
      watches: [...watches, ...memory.watches.filter((each) => !own.has(each))],
    }));
  }

  rememberView(program: string, view: DataView, forget = false): void {
    this.change(program, ({ views = [] }) => {
      const others = views.filter(
        (it) => it.kind !== view.kind || it.expression !== view.expression,
      );
      return { views: (forget ? others : [view, ...others]).slice(0, MAX_VIEWS) };
    });
  }

  allowReruns(program: string): void {
    this.change(program, () => ({ mayRerun: true }));
  }

  rememberLaunch(program: string, settings: ProgramMemory['launch']): void {
    const { args, cwd, env, stdin, repeatable, valgrind } = settings;
    this.change(program, ({ launch }) => ({
      launch: {
        ...launch,
        args: args ?? launch.args,
        cwd: cwd ?? launch.cwd,
        env: env ?? launch.env,
        stdin: stdin ?? launch.stdin,
        repeatable: repeatable ?? launch.repeatable,
        valgrind: valgrind ?? launch.valgrind,
      },
    }));
  }

  replaceLaunch(program: string, settings: ProgramMemory['launch']): void {
    const { args, cwd, env, stdin, repeatable, valgrind, qemu, sysroot } = settings;
    const { build, folder } = settings;
    const launch = { args, cwd, env, stdin, repeatable, valgrind, qemu, sysroot, build, folder };
    this.change(program, () => ({ launch }));
  }

  rememberMapping(program: string, { from, to }: { from: string; to: string }): void {
    this.change(program, ({ sourceMappings }) => ({
      sourceMappings: [...sourceMappings.filter((mapping) => mapping.from !== from), { from, to }],
    }));
  }

  /**
   * Replaces what this session contributed, so that a second session of a program loses nothing.
   * `taken` are those that a newly launched session has taken over, under whatever location.
   */
  rememberBreakpoints(
    program: string,
    session: string,
    breakpoints: Breakpoint[],
    taken: Remembered[] = [],
  ): void {
    const own = ProgramMemory.shape.breakpoints.parse(
      breakpoints.filter(isWorthKeeping).map((each) => ({ ...each, session })),
    );
    const replaced = new Set([...own, ...taken].map(identityOf));
    const current = this.program(program).breakpoints;
    const others = current.filter(
      (saved) => saved.session !== session && !replaced.has(identityOf(saved)),
    );
    // Every hit is an event, and almost none changes what is kept.
    if (!isDeepStrictEqual([...others, ...own], current))
      this.change(program, () => ({ breakpoints: [...others, ...own] }));
  }

  private change(program: string, changes: (memory: ProgramMemory) => Partial<ProgramMemory>) {
    this.fileOf(program).update((memory = ProgramMemory.parse({ program })) => ({
      ...memory,
      ...changes(memory),
    }));
  }

  private fileOf(program: string): SavedFile<typeof ProgramMemory> {
    const readable = basename(program).replace(/\W/g, '_').slice(0, 40);
    const hash = createHash('sha256').update(program).digest('hex').slice(0, 16);
    return this.programFile(`${readable}-${hash}.json`);
  }

  private programFile(name: string): SavedFile<typeof ProgramMemory> {
    return new SavedFile(join(this.programsFolder, name), ProgramMemory, this.report);
  }

  private programFiles(): string[] {
    try {
      return readdirSync(this.programsFolder).filter((name) => name.endsWith('.json'));
    } catch (error) {
      // The folder is missing until a program has been launched.
      if (errnoOf(error) !== 'ENOENT') logSwallowed('window.recentPrograms', error);
      return [];
    }
  }
}

/** An address means nothing in a later run, unless its anchor says of which binary it is. */
function isWorthKeeping({ temporary, location, anchor }: Breakpoint): boolean {
  return !temporary && (!!anchor || !/^(-location )?\(?\*.*0x[\da-f]+/i.test(location));
}

function identityOf({ kind, location, condition, logMessage, printf, commands }: Remembered) {
  return JSON.stringify([kind, location, condition, logMessage, printf, commands]);
}
