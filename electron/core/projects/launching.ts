import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DriverError, type Params } from '../../../protocol';
import type { CallContext, Handler } from '../context';
import { checkPath } from '../lifecycle/programFile';
import { assertRestartable, restart } from '../lifecycle/restart';
import { requireFreeName, spawn } from '../lifecycle/spawn';
import { runBuild, shellStep } from './build';
import { recipeOf, type Recipe } from './recipe';

/** `spawn`, after reading the project's files and building. */
export const buildAndSpawn: Handler<'spawn'> = async (params, context) => {
  const { core } = context;
  const { launch, configuration, folder: named, inputs, ...flags } = params;
  const isProject = launch !== undefined || configuration !== undefined;
  if (!isProject && (inputs || (named !== undefined && !flags.build)))
    throw new DriverError(
      'invalid_params',
      '`folder` and `inputs` go with `launch`.',
      'Name a target.',
    );
  if (!isProject && !flags.build) return spawn(flags, context);

  requireFreeName(core, flags.name);
  const { folder, recipe } = isProject
    ? await findRecipe(params, context)
    : {
        folder: checkPath(resolve(core.cwd, named ?? '.'), 'folder', 'folder'),
        recipe: recipeOf(),
      };
  const { before, after, sourceMap, warnings, afterBuild } = recipe;
  const build = flags.build ?? recipe.params.build;
  // Only cargo itself can tell what it has built.
  const kept = recipe.steps.filter(({ capture }) => capture);
  const steps =
    build === undefined ? recipe.steps : [...(build ? [shellStep(build, folder)] : []), ...kept];
  const printed = await runBuild(steps, context, flags.detached ?? false);

  const own = { ...recipe.params, ...(await afterBuild?.(printed)) };
  const inFolder = own.program && resolve(folder, own.program);
  if (inFolder && existsSync(inFolder)) own.program = inFolder;
  const session = await spawn(
    { ...overridden(own, flags), steps, before, after, sourceMap },
    context,
  );
  const all = [...warnings, ...(session.warnings ?? [])];
  return { ...session, warnings: all.length > 0 ? all : undefined };
};

/** `restart`, after the session's build. If that fails, the program has not been touched. */
export const buildAndRestart: Handler<'restart'> = async (params, context) => {
  const session = context.core.session(params.session);
  const { steps = [], detached = false } = session.record.launch ?? {};
  if (steps.length > 0) {
    await assertRestartable(session);
    await runBuild(steps, context, detached);
  }
  return restart({ ...params, session: session.id }, context);
};

async function findRecipe(
  params: Params<'spawn'>,
  context: CallContext,
): Promise<{ folder: string; recipe: Recipe }> {
  const { launch, configuration } = params;
  const { findOffer, projectFolder } = await import('./offers');
  const folder = projectFolder(context.core, params.folder);
  if (launch !== undefined) {
    const offer = await findOffer(folder, launch, context);
    return { folder, recipe: await offer.recipe(params, context) };
  }
  const { recipeFor } = await import('./vscode/launchFile');
  return { folder, recipe: await recipeFor(configuration!, { folder }, params, context) };
}

/** What the caller gives wins over what the project says. */
function overridden(own: Params<'spawn'>, flags: Params<'spawn'>): Params<'spawn'> {
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  return {
    ...own,
    ...Object.fromEntries(given),
    args: flags.args?.length ? flags.args : own.args,
    env: { ...own.env, ...flags.env },
  };
}
