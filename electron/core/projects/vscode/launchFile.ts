import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { joinWords } from '../../../../presentation/shellWords';
import { DriverError, hasCode, remedy, type Params, type Target } from '../../../../protocol';
import type { CallContext } from '../../context';
import { openBuildFolder, type BuildFolder } from '../cmakeFolder';
import type { Offer, Recipe } from '../recipe';
import { readConfiguration } from './configuration';
import { isEntry, mistake, readSettings, type Entry } from './files';
import { Variables } from './variables';

interface Source {
  folder: string;
  /** The file's `inputs`. */
  inputs?: unknown;
}

/** The configurations of `.vscode/launch.json`. `cmake` is there if the tool may be run. */
export function launchFileOffers(
  folder: string,
  context: CallContext,
  cmake?: BuildFolder,
): Offer[] {
  const { configurations = [], compounds = [], inputs } = readSettings(folder, 'launch.json');
  if (!Array.isArray(configurations) || !configurations.every(isEntry))
    throw mistake(`"configurations" in ${folder}/.vscode/launch.json must be a list of objects.`);
  const source = { folder, inputs };
  const offers = configurations.map((entry, index): Offer => {
    const name = (typeof entry.name === 'string' && entry.name) || `configuration ${index + 1}`;
    return {
      target: { name, source: 'launch.json', ...describe(entry, source, context, cmake) },
      recipe: (given, context) => recipeFor(entry, source, given, context),
    };
  });
  return [...offers, ...[compounds].flat().filter(isEntry).map(compoundOffer)];
}

export async function recipeFor(
  entry: Entry,
  source: Source,
  given: Params<'spawn'>,
  context: CallContext,
): Promise<Recipe> {
  let { recipe, variables } = read(entry, source, given, context);
  if (variables.wantsCMake) {
    if (!existsSync(join(source.folder, 'CMakeLists.txt')))
      throw mistake(`It refers to CMake, but ${source.folder} has no CMakeLists.txt.`);
    const cmake = await openBuildFolder(source.folder, context);
    ({ recipe, variables } = read(entry, source, given, context, cmake));
  }
  const { missing } = variables;
  if (missing.length === 0) return recipe;
  const wanted = missing.map(
    ({ name, description, options }) =>
      `\n  ${name}: ${description}${options ? ` (${options.join(', ')})` : ''}`,
  );
  throw new DriverError(
    'invalid_params',
    `This configuration needs what an editor would supply:${wanted.join('')}`,
    remedy('give_inputs'),
    { inputs: missing },
  );
}

function read(
  entry: Entry,
  { folder, inputs }: Source,
  given: Params<'spawn'>,
  { core }: CallContext,
  cmake?: BuildFolder,
) {
  const answers = { ...(given.pid !== undefined && { pid: String(given.pid) }), ...given.inputs };
  const variables = new Variables(folder, core.env, answers, cmake);
  variables.declared = inputs;
  // A build command takes the place of the task, which then need not be one that can be run.
  const own = given.build === undefined ? entry : { ...entry, preLaunchTask: undefined };
  return { recipe: readConfiguration(own, variables, core.env), variables };
}

function describe(
  entry: Entry,
  source: Source,
  context: CallContext,
  cmake?: BuildFolder,
): Omit<Target, 'name' | 'source'> {
  try {
    const { recipe, variables } = read(entry, source, {}, context, cmake);
    const { program, args = [], pid, core, remote } = recipe.params;
    const shown = program?.replace(`${source.folder}/`, '') ?? recipe.steps.at(-1)?.title ?? '';
    return {
      kind: core ? 'core' : remote ? 'remote' : pid === undefined ? 'launch' : 'attach',
      detail: [shown, joinWords(args), remote && `at ${remote}`].filter(Boolean).join(' '),
      inputs: variables.asked.size > 0 ? [...variables.asked.values()] : undefined,
      warnings: recipe.warnings.length > 0 ? recipe.warnings : undefined,
    };
  } catch (error) {
    if (!hasCode(error, 'bad_project', 'invalid_params')) throw error;
    const kind = entry.request === 'attach' ? 'attach' : 'launch';
    return { kind, unavailable: `${error.message} ${error.hint ?? ''}`.trim() };
  }
}

function compoundOffer({ name }: Entry): Offer {
  const error = mistake('It is a compound.', 'Start each of its configurations in turn.');
  const unavailable = `${error.message} ${error.hint}`;
  return {
    target: { name: String(name), source: 'launch.json', kind: 'compound', unavailable },
    recipe: () => Promise.reject(error),
  };
}
