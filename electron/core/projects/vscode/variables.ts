import { homedir } from 'node:os';
import { basename, dirname, extname, parse, relative, resolve } from 'node:path';
import { z } from 'zod';
import type { TargetInput } from '../../../../protocol';
import type { Env } from '../../../platform/paths';
import type { BuildFolder } from '../cmakeFolder';
import { checked, isEntry, mistake, readSettings, type Entry } from './files';

const MAX_NESTING = 8;

const Option = z.union([z.string(), z.object({ value: z.string() }).transform((o) => o.value)]);
const Inputs = z.array(
  z.object({
    id: z.string(),
    description: z.string().optional(),
    default: z.coerce.string().optional(),
    options: z.array(Option).optional(),
  }),
);

const OF_THE_FILE: Record<string, (file: string, folder: string) => string> = {
  file: (file) => file,
  fileBasename: (file) => basename(file),
  fileBasenameNoExtension: (file) => parse(file).name,
  fileExtname: (file) => extname(file),
  fileDirname: (file) => dirname(file),
  fileDirnameBasename: (file) => basename(dirname(file)),
  relativeFile: (file, folder) => relative(folder, file),
  relativeFileDirname: (file, folder) => relative(folder, dirname(file)) || '.',
};

const OF_THE_TARGET: Record<string, (program: string) => string> = {
  Path: (program) => program,
  Directory: dirname,
  Filename: basename,
};

/** Each dot of a name may be within a key, or between an object and its member. */
function settingIn(settings: Entry, name: string): unknown {
  if (Object.hasOwn(settings, name)) return settings[name];
  return Object.entries(settings)
    .filter(([key]) => name.startsWith(`${key}.`))
    .map(([key, inner]) =>
      isEntry(inner) ? settingIn(inner, name.slice(key.length + 1)) : undefined,
    )
    .find((value) => value !== undefined);
}

/** Fills in VS Code's `${...}`, and notes what an editor would have had to ask for. */
export class Variables {
  /** Everything asked for so far, whether or not it was given. */
  readonly asked = new Map<string, TargetInput>();
  /** The CMake target that was meant, which has to be built. */
  cmakeTarget?: string;
  wantsCMake = false;
  /** The `inputs` of the file being read. */
  declared: unknown;

  constructor(
    readonly folder: string,
    private readonly env: Env,
    private readonly given: Record<string, string> = {},
    readonly cmake?: BuildFolder,
  ) {}

  get missing(): TargetInput[] {
    return [...this.asked.values()].filter(
      (input) => (this.given[input.name] ?? input.default) === undefined,
    );
  }

  fill<T>(value: T, depth = 0): T {
    if (Array.isArray(value)) return value.map((each: unknown) => this.fill(each, depth)) as T;
    if (isEntry(value))
      return Object.fromEntries(Object.entries(value).map((pair) => this.fill(pair, depth))) as T;
    if (typeof value !== 'string') return value;
    if (value.includes('\ufffd'))
      throw mistake(`"${value}" has a character that is not UTF-8.`, 'Save the file as UTF-8.');
    return value.replace(/\$\{([^{}]+)\}/g, (whole, name: string) => {
      return this.valueOf(name, depth) ?? whole;
    }) as T;
  }

  ask(input: TargetInput): string | undefined {
    this.asked.set(input.name, input);
    return this.given[input.name] ?? input.default;
  }

  /** Undefined leaves the text as it is, as VS Code does: it may be a shell's variable. */
  private valueOf(variable: string, depth: number): string | undefined {
    const [, kind = '', name = ''] = /^(\w+|\/)(?:[:.](.+))?$/s.exec(variable) ?? [];
    if (Object.hasOwn(OF_THE_FILE, kind)) {
      const file = this.ask({ name: 'file', description: 'The file that is open in the editor' });
      return file && OF_THE_FILE[kind]!(resolve(this.folder, file), this.folder);
    }
    switch (kind) {
      case 'workspaceFolder':
      case 'workspaceRoot':
      case 'fileWorkspaceFolder':
      case 'cwd':
        if (!name || name === basename(this.folder)) return this.folder;
        return this.ask({ name, description: `The path of the workspace folder ${name}` });
      case 'workspaceFolderBasename':
      case 'workspaceRootFolderName':
        return basename(this.folder);
      case 'userHome':
        return this.env.HOME ?? homedir();
      case 'pathSeparator':
      case '/':
        return '/';
      case 'env':
        return this.env[name] ?? '';
      case 'config':
        return this.setting(name, depth);
      case 'dbgconfig':
        return this.setting(`lldb.dbgconfig.${name}`, depth);
      case 'input':
        return this.input(name);
      case 'command':
        return this.command(name);
      default:
        return undefined;
    }
  }

  private setting(name: string, depth: number): string | undefined {
    const value = settingIn(readSettings(this.folder, 'settings.json'), name);
    if (depth > MAX_NESTING) throw mistake(`The setting ${name} refers to itself.`);
    if (typeof value === 'string') return this.fill(value, depth + 1);
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    return this.ask({ name, description: `The editor's setting ${name}` });
  }

  private input(name: string): string | undefined {
    const declared = checked(Inputs, this.declared ?? [], '"inputs"').find(({ id }) => id === name);
    const { description = name, options, default: usual } = declared ?? {};
    return this.ask({
      name,
      description,
      options,
      default: usual && this.fill(usual, MAX_NESTING),
    });
  }

  private command(name: string): string | undefined {
    if (/pick\w*Process$/i.test(name))
      return this.ask({ name: 'pid', description: 'The process to attach to' });
    const part = /^cmake\.(?:getL|l)aunchTarget(Path|Directory|Filename)$/.exec(name)?.[1];
    if (!part && name !== 'cmake.buildDirectory')
      return this.ask({ name, description: `What the editor's command ${name} gives` });
    this.wantsCMake = true;
    if (!this.cmake || !part) return this.cmake?.path;
    const options = this.cmake.executables.map((each) => each.name);
    const only = options.length === 1 ? options[0] : undefined;
    const description = 'The CMake target to debug';
    this.cmakeTarget = this.ask({ name: 'target', description, options, default: only });
    const target = this.cmake.executables.find((each) => each.name === this.cmakeTarget);
    if (this.cmakeTarget && !target)
      throw mistake(
        `CMake has no executable ${this.cmakeTarget}.`,
        `It has: ${options.join(', ')}.`,
      );
    return target && OF_THE_TARGET[part]!(target.program);
  }
}
