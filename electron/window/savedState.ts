import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Breakpoint } from '../../protocol';
import { Preferences, ProgramMemory } from '../../protocol/window';
import { errnoOf } from '../platform/files';
import { logSwallowed } from '../platform/log';
import type { Paths } from '../platform/paths';
import { SavedFile, type Report } from './savedFile';

const MAX_RECENT = 12;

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

  rememberWatches(program: string, watches: string[]): void {
    this.change(program, () => ({ watches }));
  }

  allowReruns(program: string): void {
    this.change(program, () => ({ mayRerun: true }));
  }

  rememberLaunch(program: string, settings: ProgramMemory['launch']): void {
    const { args, cwd, env, stdin, repeatable, valgrind } = settings;
    this.change(program, ({ launch }) => ({
      launch: {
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
    const { args, cwd, env, stdin, repeatable, valgrind } = settings;
    this.change(program, () => ({ launch: { args, cwd, env, stdin, repeatable, valgrind } }));
  }

  rememberMapping(program: string, { from, to }: { from: string; to: string }): void {
    this.change(program, ({ sourceMappings }) => ({
      sourceMappings: [...sourceMappings.filter((mapping) => mapping.from !== from), { from, to }],
    }));
  }

  /** Replaces what this session contributed, so that a second session of a program loses nothing. */
  rememberBreakpoints(program: string, session: string, breakpoints: Breakpoint[]): void {
    const own = breakpoints
      .filter(isWorthKeeping)
      .map(
        ({
          kind,
          location,
          enabled,
          ignoreCount,
          condition,
          logMessage,
          commands,
          access,
          anchor,
        }) => {
          const options = { enabled, ignoreCount, condition, logMessage, commands, access, anchor };
          return { kind, location, ...options, session };
        },
      );
    const current = this.program(program).breakpoints;
    const others = current.filter(
      (saved) => saved.session !== session && !own.some((mine) => samePlace(mine, saved)),
    );
    this.replaceBreakpoints(program, [...others, ...own], current);
  }

  /** Drops those that a newly launched session has taken over, under whatever location. */
  forgetBreakpoints(program: string, taken: Remembered[], session: string): void {
    const current = this.program(program).breakpoints;
    const kept = current.filter(
      (saved) => saved.session === session || !taken.some((each) => samePlace(each, saved)),
    );
    this.replaceBreakpoints(program, kept, current);
  }

  /** Every hit is an event, and almost none changes what is kept. */
  private replaceBreakpoints(program: string, breakpoints: Remembered[], old: Remembered[]): void {
    const text = (list: Remembered[]) =>
      JSON.stringify(ProgramMemory.shape.breakpoints.parse(list));
    if (text(breakpoints) !== text(old)) this.change(program, () => ({ breakpoints }));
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

/** After a rebuild, a raw address could be the middle of an instruction. */
function isWorthKeeping({ temporary, location }: Breakpoint): boolean {
  return !temporary && !/^(-location )?\*.*0x[\da-f]+/i.test(location);
}

function samePlace(a: Remembered, b: Remembered): boolean {
  return a.kind === b.kind && a.location === b.location;
}
