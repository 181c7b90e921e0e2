import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { findExecutable, shellQuote } from '../../../platform/executables';
import type { Env } from '../../../platform/paths';
import type { BuildStep } from '../../session/registry';
import { cmakeStep } from '../cmake';
import { checked, forLinux, isEntry, mistake, readSettings, type Entry } from './files';
import type { Variables } from './variables';

const Scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const Spaced = z.union([Scalar, z.array(Scalar).transform((words) => words.join(' '))]);
const Word = z.union([Spaced, z.object({ value: Spaced, quoting: z.string().optional() })]);
type Word = z.infer<typeof Word>;

const Options = z.object({
  cwd: z.string().optional(),
  env: z.record(z.string(), Scalar).optional(),
  shell: z
    .object({ executable: z.string(), args: z.array(z.string()) })
    .partial()
    .optional(),
});
const Task = z.object({
  type: z.string().default('process'),
  command: Word.optional(),
  args: z.array(Word).default([]),
  options: Options.default({}),
  isBackground: z.boolean().default(false),
  targets: z.array(z.string()).default([]),
  script: z.string().optional(),
});
type Task = z.infer<typeof Task>;

/** What only decides how an editor shows a task, or is read before `Task` is. */
const OTHER_KEYS =
  /^(label|taskName|detail|group|presentation|problemMatcher|dependsOn|dependsOrder|icon|hide|runOptions|promptOnClose)$/;

/** Tasks that extensions provide, and that a launch may name though no file defines them. */
const PROVIDED: [RegExp, (match: string[]) => Entry][] = [
  [/^(?:rust: cargo|cargo:) (\w+)$/, ([, command]) => ({ type: 'cargo', command })],
  [/^CMake: build$/, () => ({ type: 'cmake', command: 'build' })],
  [
    /^(?:C\/C\+\+: )?(\S+) build active file$/,
    ([, command]) => ({
      type: 'cppbuild',
      command,
      args: ['-g', '${file}', '-o', '${fileDirname}/${fileBasenameNoExtension}'],
      options: { cwd: '${fileDirname}' },
    }),
  ],
];

/** The steps of a task of `tasks.json`, after those that it depends on. Each runs once, in turn. */
export function stepsOfTask(
  name: string,
  variables: Variables,
  env: Env,
  warnings: string[],
): BuildStep[] {
  const file = forLinux(readSettings(variables.folder, 'tasks.json'));
  const tasks = (Array.isArray(file.tasks) ? file.tasks : []).filter(isEntry).map(forLinux);
  const steps: BuildStep[] = [];
  const done = new Set<string>();
  variables.declared = file.inputs;

  function add(wanted: unknown, path: string[]): void {
    const entry = find(wanted, tasks);
    const label = labelOf(entry);
    if (path.includes(label))
      throw mistake(`Tasks depend on each other: ${[...path, label].join(', then ')}.`);
    if (done.has(label)) return;
    done.add(label);
    for (const each of [entry.dependsOn ?? []].flat()) add(each, [...path, label]);

    const own = Object.keys(entry).filter((key) => !OTHER_KEYS.test(key));
    const unknown = own.filter((key) => !(key in Task.shape));
    if (unknown.length > 0)
      warnings.push(`Not honoured in the task "${label}": ${unknown.join(', ')}.`);
    const merged = withDefaults(Object.fromEntries(own.map((key) => [key, entry[key]])), file);
    const task = checked(Task, variables.fill(merged), `The task "${label}"`);
    if (task.isBackground)
      warnings.push(`The background task "${label}" is not started; start it yourself first.`);
    else steps.push(...stepsOf(task, label, variables, env));
  }
  add(name, []);
  return steps;
}

function labelOf({ label, taskName, type, command, script }: Entry): string {
  const given = label ?? taskName;
  return typeof given === 'string' ? given : `${String(type)}: ${String(script ?? command)}`;
}

function find(wanted: unknown, tasks: Entry[]): Entry {
  const name = isEntry(wanted) ? labelOf({ label: wanted.task, ...wanted }) : String(wanted);
  const isDefault = ({ group }: Entry) =>
    isEntry(group) && group.kind === 'build' && group.isDefault;
  const found =
    name === '${defaultBuildTask}'
      ? (tasks.find(isDefault) ?? tasks.find(({ group }) => group === 'build'))
      : (tasks.find((task) => labelOf(task) === name) ??
        tasks.find((task) => name.endsWith(`: ${labelOf(task)}`)));
  if (found) return found;
  for (const [pattern, define] of PROVIDED) {
    const match = pattern.exec(name);
    if (match) return { label: name, ...define(match) };
  }
  const known = tasks.map((task) => `"${labelOf(task)}"`).join(', ');
  throw mistake(
    `.vscode/tasks.json has no task "${name}".`,
    known ? `It has ${known}.` : 'Add it.',
  );
}

/** The top of the file may give each task its type, command and options. */
function withDefaults(task: Entry, file: Entry): Entry {
  const [common, own] = [file.options, task.options].map((each) => (isEntry(each) ? each : {}));
  const env = { ...(common!.env as Entry), ...(own!.env as Entry) };
  return { type: file.type, command: file.command, ...task, options: { ...common, ...own, env } };
}

function stepsOf(task: Task, title: string, variables: Variables, env: Env): BuildStep[] {
  const { type, command, args, options, script } = task;
  const { folder, cmake } = variables;
  const step = (...words: string[]) => [
    { title, command: words, cwd: resolve(folder, options.cwd ?? '.'), env: options.env },
  ];
  if (type === 'npm' && script) return step('npm', 'run', script);
  if (command === undefined && ['shell', 'process'].includes(type)) return [];
  const [first = '', ...rest] = [command ?? '', ...args].map(textOf);
  switch (type) {
    case 'process':
      return step(first, ...rest);
    case 'cargo':
      return step('cargo', first, ...rest);
    case 'shell':
    case 'cppbuild': {
      const isPath = first.includes(' ') && existsSync(resolve(folder, first));
      const line = [isPath ? shellQuote(first) : first, ...args.map(forShell)].join(' ');
      const { executable = findExecutable('bash', env, '/') ?? '/bin/sh', args: flags = [] } =
        options.shell ?? {};
      return step(
        executable,
        ...flags,
        ...(/^-\w*c$/.test(flags.at(-1) ?? '') ? [] : ['-c']),
        line,
      );
    }
    case 'cmake':
      variables.wantsCMake = true;
      // Finding the build folder has configured it.
      if (first === 'configure') return [];
      if (first === 'build') return cmake ? [cmakeStep(cmake, task.targets)] : [];
  }
  throw mistake(
    `The task "${title}" needs the editor's "${type}" extension.`,
    'Make it a "shell" task, or give a build command instead.',
  );
}

const textOf = (word: Word) => (typeof word === 'string' ? word : word.value);

/** As in VS Code, a word with no space is the shell's to read, so `*.c` and `&&` work. */
function forShell(word: Word): string {
  if (typeof word !== 'string')
    return word.quoting === 'weak' ? `"${word.value}"` : shellQuote(word.value);
  const unquoted = word.replace(/"[^"]*"|'[^']*'|\\./g, '');
  if (!/\s/.test(unquoted)) return word || "''";
  // A pattern still has to match, though its folder's name has a space.
  return word.replace(/[^*?]+/g, shellQuote);
}
