import { parse as parseEnv } from 'dotenv';
import { basename, resolve } from 'node:path';
import { findExecutable } from '../../../platform/executables';
import type { Env } from '../../../platform/paths';
import { cargoStep, executableIn } from '../cargo';
import { cmakeStep } from '../cmake';
import { recipeOf, type Recipe } from '../recipe';
import { forLinux, mistake, readText, type Entry } from './files';
import { KEYS, type Draft } from './keys';
import { stepsOfTask } from './tasks';
import type { Variables } from './variables';

/** cppdbg, CodeLLDB and its kin, cdt and Native Debug (which share `gdb`), and our own. */
const TYPES = [
  'cppdbg',
  'lldb',
  'lldb-dap',
  'lldb-mi',
  'codelldb',
  'gdb',
  'gdbtarget',
  'gdb-driver',
];

/** Reads one entry of `launch.json`. It runs nothing. */
export function readConfiguration(given: Entry, variables: Variables, env: Env): Recipe {
  const entry = forLinux(given);
  const { type = 'gdb-driver' } = entry;
  if (!TYPES.includes(type as string))
    throw mistake(
      `Its type, ${JSON.stringify(type)}, is for another debugger.`,
      `The types that work are ${TYPES.join(', ')}.`,
    );
  const draft: Draft = { ...recipeOf(), entry };
  const ignored = Object.entries(entry).filter(([name, value]) => {
    if (value === null || value === undefined) return false;
    const key = Object.hasOwn(KEYS, name) ? KEYS[name] : undefined;
    return !key || key(variables.fill(value), draft, name) === false;
  });
  if (ignored.length > 0)
    draft.warnings.unshift(`Not honoured: ${ignored.map(([name]) => name).join(', ')}.`);

  settlePaths(draft, variables.folder, env);
  settleBuild(draft, variables, env);
  const { program, pid, remote, core } = draft.params;
  const connects = draft.before.some(({ text }) => /^tar\w* (ext|rem)/.test(text));
  if (entry.request === 'attach' && (pid ?? remote ?? core) === undefined && !connects)
    draft.params.pid = Number(variables.fill('${command:pickProcess}'));
  else if (!program && !draft.cargo && (pid ?? remote) === undefined)
    throw mistake('It names no program.', 'Give it a "program".');
  return draft;
}

function settlePaths(draft: Draft, folder: string, env: Env): void {
  const { params, envFile, warnings } = draft;
  const cwd = (params.cwd = resolve(folder, params.cwd ?? '.'));
  for (const name of ['core', 'init', 'sysroot'] as const)
    params[name] &&= resolve(folder, params[name]);
  params.stdin &&= resolve(cwd, params.stdin);
  for (const mapping of draft.sourceMap) mapping.to = resolve(folder, mapping.to);
  if (envFile) {
    const path = resolve(folder, envFile);
    const text = readText(path);
    if (text === undefined) warnings.push(`The envFile ${path} does not exist.`);
    else params.env = { ...parseEnv(text), ...params.env };
  }
  if (!params.gdb) return;
  const found = findExecutable(params.gdb, env, folder);
  const isPlain = /^gdb(\.exe)?$/.test(basename(params.gdb.replaceAll('\\', '/')));
  if (!found && isPlain) warnings.push(`There is no ${params.gdb}, so the usual gdb is used.`);
  params.gdb = found ?? (isPlain ? undefined : params.gdb);
}

function settleBuild(draft: Draft, variables: Variables, env: Env): void {
  const { task, cargo, params, steps } = draft;
  const { folder, cmake, cmakeTarget } = variables;
  if (task) steps.push(...stepsOfTask(task, variables, env, draft.warnings));
  // CMake Tools builds its launch target whenever it is asked for the path.
  if (cmake && cmakeTarget) steps.push(cmakeStep(cmake, [cmakeTarget]));
  if (!cargo) return;
  steps.push(cargoStep(cargo.args, resolve(folder, cargo.cwd ?? '.'), cargo.env));
  const passedOn = cargo.args.includes('--') ? cargo.args.slice(cargo.args.indexOf('--') + 1) : [];
  params.args = [...passedOn, ...(params.args ?? [])];
  draft.afterBuild = (printed) => ({
    program: (params.program ?? '${cargo:program}').replace('${cargo:program}', () =>
      executableIn(printed, cargo.args, cargo.filter ?? {}),
    ),
  });
}
