// Finds or makes a CMake project's build folder, and reads it through CMake's file API.
import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { DriverError } from '../../../protocol';
import { makeFolder } from '../../platform/files';
import type { CallContext } from '../context';
import { runBuild } from './build';
import { findTool } from './tools';

const CLIENT = 'client-gdb-driver';
const QUERIES = ['codemodel-v2', 'cmakeFiles-v1'] as const;
const USUAL_PLACES = /^(_?build|\.build|out|cmake-build|bin$)|[-_.]build$/i;
const WITH_DEBUG_INFO = ['debug', 'relwithdebinfo'];

const Pointer = z.object({ jsonFile: z.string() });
const Index = z.object({
  reply: z.object({ [CLIENT]: z.object({ 'codemodel-v2': Pointer, 'cmakeFiles-v1': Pointer }) }),
});
const Inputs = z.object({ inputs: z.array(z.object({ path: z.string() })) });
const CodeModel = z.object({
  configurations: z.array(z.object({ name: z.string(), targets: z.array(Pointer) })).min(1),
});
const CMakeTarget = z.object({
  name: z.string(),
  type: z.string(),
  artifacts: z.array(z.object({ path: z.string() })).default([]),
});

export interface BuildFolder {
  source: string;
  path: string;
  /** Such as Debug; empty if the project has no build type. */
  configuration: string;
  executables: { name: string; program: string }[];
}

/** Configures the project only if CMake's last answer is missing or out of date. */
export async function openBuildFolder(source: string, context: CallContext): Promise<BuildFolder> {
  const existing = debugBuildOf(source);
  const path = existing ?? freePlaceIn(source);
  const known = existing && readModel(source, path, true);
  if (known) return known;

  const cmake = findTool(context.core, 'cmake');
  for (const query of QUERIES) {
    const file = join(path, '.cmake/api/v1/query', CLIENT, query);
    makeFolder(dirname(file));
    writeFileSync(file, '');
  }
  const args = ['-S', source, '-B', path, ...(existing ? [] : ['-DCMAKE_BUILD_TYPE=Debug'])];
  const title = ['cmake', ...args].join(' ');
  await runBuild([{ title, command: [cmake, ...args], cwd: source }], context);
  const model = readModel(source, path, false);
  if (model) return model;
  throw new DriverError(
    'unsupported',
    'CMake did not list its targets.',
    'Use CMake 3.14 or later.',
  );
}

/** The latest build folder that the user has configured, among those with debug information. */
function debugBuildOf(source: string): string | undefined {
  const below = (folder: string) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && entry.name !== 'CMakeFiles')
      .map(({ name }) => join(folder, name));
  const search = (folder: string, depth: number): string[] =>
    existsSync(cacheOf(folder)) || depth === 0
      ? [folder]
      : below(folder).flatMap((each) => search(each, depth - 1));
  const isUsual = (folder: string) => USUAL_PLACES.test(folder.slice(source.length + 1));
  return [source, ...below(source).flatMap((each) => search(each, isUsual(each) ? 2 : 0))]
    .filter((folder) => existsSync(cacheOf(folder)) && suits(folder, source))
    .sort((a, b) => changedAt(cacheOf(b)) - changedAt(cacheOf(a)))[0];
}

function suits(folder: string, source: string): boolean {
  const cache = readFileSync(cacheOf(folder), 'utf8');
  const entry = (name: string) => new RegExp(`^${name}:\\w+=(.*)$`, 'm').exec(cache)?.[1] ?? '';
  const home = entry('CMAKE_HOME_DIRECTORY');
  const types = `${entry('CMAKE_BUILD_TYPE')};${entry('CMAKE_CONFIGURATION_TYPES')}`.split(';');
  const hasDebugInfo =
    types.some((type) => WITH_DEBUG_INFO.includes(type.toLowerCase())) ||
    /(^| )-g(?!0)/.test(`${entry('CMAKE_C_FLAGS')} ${entry('CMAKE_CXX_FLAGS')}`);
  return hasDebugInfo && existsSync(home) && realpathSync(home) === realpathSync(source);
}

/** A folder that holds anything else, such as a release build, is left as it is. */
function freePlaceIn(source: string): string {
  for (let count = 0; ; count++) {
    const path = join(source, ['build', 'build-debug'][count] ?? `build-debug-${count}`);
    if (!existsSync(path)) return path;
    if (statSync(path).isDirectory() && readdirSync(path).every((name) => name === '.cmake'))
      return path;
  }
}

function readModel(source: string, path: string, mustBeFresh: boolean): BuildFolder | undefined {
  const replies = join(path, '.cmake/api/v1/reply');
  const read = ({ jsonFile }: z.infer<typeof Pointer>): unknown =>
    JSON.parse(readFileSync(join(replies, jsonFile), 'utf8'));
  const names = existsSync(replies) ? readdirSync(replies).sort() : [];
  const jsonFile = names.filter((name) => name.startsWith('index-')).at(-1);
  const reply = jsonFile && Index.safeParse(read({ jsonFile })).data?.reply[CLIENT];
  if (!reply) return undefined;
  const answeredAt = changedAt(join(replies, jsonFile));
  const { inputs } = Inputs.parse(read(reply['cmakeFiles-v1']));
  if (mustBeFresh && inputs.some((input) => changedAt(resolve(source, input.path)) > answeredAt))
    return undefined;

  const { configurations } = CodeModel.parse(read(reply['codemodel-v2']));
  const named = (type: string) => configurations.find(({ name }) => name.toLowerCase() === type);
  const chosen = WITH_DEBUG_INFO.map(named).find(Boolean) ?? configurations[0]!;
  const executables = chosen.targets
    .map((pointer) => CMakeTarget.parse(read(pointer)))
    .filter(({ type, artifacts }) => type === 'EXECUTABLE' && artifacts.length > 0)
    .map(({ name, artifacts }) => ({ name, program: resolve(path, artifacts[0]!.path) }));
  return { source, path, configuration: chosen.name, executables };
}

const cacheOf = (folder: string) => join(folder, 'CMakeCache.txt');
const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
