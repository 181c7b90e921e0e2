// What each key of a launch configuration means. The debuggers' extensions seldom give one name two
// meanings, so one table serves them all. A key that is not here, or that answers false, is named.
import { z } from 'zod';
import { splitWords } from '../../../../presentation/shellWords';
import { DriverError, remedy, type Params } from '../../../../protocol';
import { spawnParams } from '../../../../protocol/core/sessions';
import type { SetupCommand } from '../../session/registry';
import type { ArtifactFilter } from '../cargo';
import type { Recipe } from '../recipe';
import { checked, mistake, type Entry } from './files';

/** A recipe in the making, with what is settled only once every key has been read. */
export interface Draft extends Recipe {
  entry: Entry;
  envFile?: string;
  task?: string;
  cargo?: { args: string[]; filter?: ArtifactFilter; env?: Record<string, string>; cwd?: string };
}

/** Gives false if the value is not honoured. */
type Key = (value: unknown, draft: Draft, name: string) => unknown;

const key =
  <T>(schema: z.ZodType<T>, apply: (value: T, draft: Draft) => unknown): Key =>
  (value, draft, name) =>
    apply(checked(schema, value, `"${name}"`), draft);

const param = <P extends keyof Params<'spawn'>>(name: P, schema: z.ZodType<Params<'spawn'>[P]>) =>
  key(schema, (value, { params }) => void (params[name] = value));

/** For a key that is honoured only with the values that describe what we do anyway. */
const only =
  (...values: unknown[]): Key =>
  (value) =>
    values.includes(value);

const Text = z.string();
const Scalar = z.union([Text, z.number(), z.boolean()]).transform(String);
const Lines = z.union([z.array(Text), Text.transform((line) => [line])]);
const Pair = z.tuple([Text, Text]);
const Assignment = Text.regex(/^[^=]+=/).transform((text) => /^(.*?)=(.*)$/s.exec(text)!.slice(1));
const Named = z.object({ name: Text, value: Scalar }).transform(({ name, value }) => [name, value]);
const Environment = z.union([
  z.record(Text, Scalar),
  z
    .array(z.union([Named, Assignment]))
    .transform((pairs) => Object.fromEntries(pairs) as Record<string, string>),
]);
const EditorPath = z.union([Text, z.object({ editorPath: Text }).transform((to) => to.editorPath)]);
const Mappings = z.union([
  z.array(Pair),
  z.record(Text, EditorPath).transform(Object.entries<string>),
]);
const Commands = z.array(
  z.union([
    Text.transform((text) => ({ text, ignoreFailures: false })),
    z.object({ text: Text, ignoreFailures: z.boolean().default(false) }),
  ]),
);
const Cargo = z.object({
  args: z.array(Text),
  filter: z.object({ name: Text, kind: Text }).partial().optional(),
  env: Environment.optional(),
  cwd: Text.optional(),
});
const Port = z.union([Text, z.number()]);
const Connection = z.object({
  host: Text.default('localhost'),
  port: Port.optional(),
  parameters: z.array(Text).optional(),
  connectCommands: Commands.optional(),
});

/** The debuggers that have these run the program through a shell, so people redirect in them. */
const args = key(z.union([z.array(Scalar), Text.transform(splitWords)]), (words, draft) => {
  const isShell = /^(cppdbg|gdb)$/.test(String(draft.entry.type));
  const kept: string[] = [];
  for (let word; (word = words.shift()) !== undefined;) {
    const [, sign, file] = (isShell && /^(<|[12&]?>>?)\s*([^<>]*)$/.exec(word)) || [];
    const named = sign && (file || words.shift());
    if (sign === '<') draft.params.stdin = named;
    else if (sign) draft.warnings.push(`Not honoured: the redirection ${sign} ${named ?? ''}.`);
    else kept.push(word);
  }
  draft.params.args = kept;
});

const environment = key(Environment, (env, { params }) => {
  params.env = { ...params.env, ...env };
});

const sourceMap = key(Mappings, (pairs, draft) => {
  draft.sourceMap.push(...pairs.map(([from, to]) => ({ from, to })));
});

const pid = key(Scalar, (text, { params }) => {
  // One that is still to be asked for stands in for itself.
  if (!/^\d+$|^\$\{/.test(text)) throw mistake(`"${text}" is not a process id.`);
  params.pid = Number(text);
});

const stopAtEntry = key(z.union([z.boolean(), Text]), (where, draft) => {
  if (typeof where === 'boolean') draft.params.stopAtEntry = where;
  else draft.before.push({ text: `tbreak ${where}` });
});

const isLldb = ({ entry }: Draft) => String(entry.type).includes('lldb');

const commands = (when: 'before' | 'after'): Key =>
  key(Commands, (all, draft) => {
    if (isLldb(draft)) return all.length === 0;
    draft[when].push(...all.flatMap(forConsole));
  });

/** cppdbg's commands are for gdb's machine interface, unless they have no dash. */
function forConsole({ text, ignoreFailures }: SetupCommand): SetupCommand[] {
  const line = text.trim();
  if (!line || line === '-enable-pretty-printing') return [];
  const plain = line.replace(/^-gdb-set /, 'set ').replace(/^-exec /, '');
  const typed = plain.startsWith('-') ? `interpreter-exec mi ${JSON.stringify(plain)}` : plain;
  return [{ text: typed, ignoreFailures }];
}

/** CodeLLDB opens cores and remote targets by commands, which are read rather than run. */
const lldbTarget = key(Lines, (lines, { params }) =>
  lines.every((line) => {
    const [first, second, ...rest] = splitWords(line);
    if (first === 'gdb-remote' && second) return (params.remote = address(second));
    if (first !== 'file' && `${first} ${second}` !== 'target create') return false;
    const words = first === 'file' ? [second!, ...rest] : rest;
    const flag = words.findIndex((word) => word === '-c' || word === '--core');
    if (flag >= 0) params.core = words.splice(flag, 2)[1];
    params.program = words[0] ?? params.program;
    return words.length <= 1;
  }),
);

const address = (text: string) =>
  /^:?\d+$/.test(text) ? `localhost:${text.replace(':', '')}` : text;

/** Native Debug's is the program, a process or an address. cdt's describes a connection. */
const target: Key = (value, draft, name) => {
  const { entry, params } = draft;
  if (typeof value === 'object') {
    const { host, port, parameters, connectCommands } = checked(Connection, value, `"${name}"`);
    params.remote = parameters?.join(' ') ?? (port === undefined ? port : `${host}:${port}`);
    draft.before.push(...(connectCommands ?? []));
    const others = Object.keys(value!).filter(
      (each) => !(each in Connection.shape || each === 'type'),
    );
    if (others.length > 0) draft.warnings.push(`Not honoured in "target": ${others.join(', ')}.`);
  } else if (entry.request !== 'attach') params.program = checked(Text, value, `"${name}"`);
  else if (entry.remote) params.remote = address(checked(Scalar, value, `"${name}"`));
  else pid(value, draft, name);
};

const elsewhere: Key = (_, __, name) => {
  throw new DriverError(
    'bad_project',
    `"${name}" runs the debugger on another machine, or in a container.`,
    remedy('open_over_ssh'),
  );
};

const gdb = key(Text, (path, draft) => {
  if (draft.entry.MIMode === 'lldb') return false;
  draft.params.gdb = path || undefined;
});

const read: Key = () => true;
const { sysroot, qemu, init, noInit, stdin, core, remote, build, repeatable, pauseOnErrors, host } =
  spawnParams;
const OURS = { sysroot, qemu, init, noInit, stdin, core, build, repeatable, pauseOnErrors, host };

export const KEYS: Record<string, Key> = {
  ...{ name: read, type: read, request: read },
  ...Object.fromEntries(
    Object.entries(OURS).map(([name, schema]) => [name, param(name as keyof typeof OURS, schema)]),
  ),
  sessionName: param('name', spawnParams.name),
  preLaunchTask: key(Text, (name, draft) => void (draft.task = name)),
  cargo: key(z.union([Cargo, z.array(Text).transform((args) => ({ args }))]), (cargo, draft) => {
    draft.cargo = cargo;
  }),

  program: param('program', Text),
  executable: param('program', Text),
  target,
  ...{ args, arguments: args },
  cwd: param('cwd', Text),
  ...{ env: environment, environment },
  envFile: key(Text, (file, draft) => void (draft.envFile = file)),
  stdio: key(z.union([Text, z.array(Text.nullable())]), (files, { params }) => {
    const [input, ...outputs] = Array.isArray(files) ? files : [null, files];
    params.stdin = input ?? undefined;
    return outputs.every((file) => !file);
  }),
  ...{ stopAtEntry, stopOnEntry: stopAtEntry, stopAtBeginningOfMainSubprogram: stopAtEntry },
  ...{ sourceFileMap: sourceMap, sourceMap, pathSubstitutions: sourceMap },

  ...{ processId: pid, pid },
  ...{ coreDumpPath: param('core', Text), coreFile: param('core', Text) },
  miDebuggerServerAddress: param('remote', Text.transform(address)),
  remote: (value, draft, name) =>
    typeof value === 'boolean' || param('remote', remote)(value, draft, name),
  ...{ targetCreateCommands: lldbTarget, processCreateCommands: lldbTarget },
  ...{ pipeTransport: elsewhere, ssh: elsewhere },

  ...{ miDebuggerPath: gdb, gdbpath: gdb, gdb },
  MIMode: only('gdb'),
  setupCommands: commands('before'),
  customLaunchSetupCommands: commands('before'),
  preConnectCommands: commands('before'),
  postRemoteConnectCommands: commands('after'),
  initCommands: commands('after'),
  preRunCommands: commands('after'),
  autorun: commands('after'),
  additionalSOLibSearchPath: key(Text, (paths, { before }) => {
    if (paths) before.push({ text: `set solib-search-path ${paths.replaceAll(';', ':')}` });
  }),

  externalConsole: only(false),
  terminal: only('integrated'),
  console: only('integratedTerminal', 'internalConsole'),
  stopAtConnect: only(true),
  launchCompleteCommand: only('exec-run', 'None'),
  valuesFormatting: only('prettyPrinters'),
  useExtendedRemote: only(false),
};
