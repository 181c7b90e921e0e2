import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DriverError, hasCode, remedy } from '../../../protocol';
import type { CallContext, Services } from '../context';
import { checkPath } from '../lifecycle/programFile';
import { cargoOffers } from './cargo';
import { cmakeOffers } from './cmake';
import { openBuildFolder } from './cmakeFolder';
import type { Offer } from './recipe';
import { launchFileOffers } from './vscode/launchFile';

/** Asking any of these runs code of the project's. */
const TOOLS = [
  { name: 'CMake', file: 'CMakeLists.txt', offers: cmakeOffers },
  { name: 'Cargo', file: 'Cargo.toml', offers: cargoOffers },
];
const NAMES_IN_A_HINT = 20;

/** The folder given; else the current one, or the user's nearest above it with a `launch.json`. */
export function projectFolder(core: Services, given: string | undefined): string {
  if (given !== undefined) return checkPath(resolve(core.cwd, given), 'folder', 'project folder');
  const owner = statSync(core.cwd).uid;
  for (let at = core.cwd; statSync(at).uid === owner && at !== dirname(at); at = dirname(at))
    if (existsSync(join(at, '.vscode/launch.json'))) return at;
  return core.cwd;
}

export const toolsOf = (folder: string) =>
  TOOLS.filter(({ file }) => existsSync(join(folder, file)));

/** Everything in the folder. One source that fails does not hide the others. */
export async function allOffers(folder: string, mayRun: boolean, context: CallContext) {
  const failures: DriverError[] = [];
  const attempt = async (list: () => Offer[] | Promise<Offer[]>) => {
    try {
      return await list();
    } catch (error) {
      context.signal.throwIfAborted();
      failures.push(DriverError.from(error));
      return [];
    }
  };
  const built: Offer[] = [];
  for (const { offers } of mayRun ? toolsOf(folder) : [])
    built.push(...(await attempt(() => offers(folder, context))));
  const isConfigured = built.some(({ target }) => target.source === 'cmake');
  const cmake = isConfigured ? await openBuildFolder(folder, context) : undefined;
  const own = await attempt(() => launchFileOffers(folder, context, cmake));
  return { offers: withUniqueNames([...own, ...built]), failures };
}

/** Naming a target is agreeing to run it, so the build tools are asked if need be. */
export async function findOffer(
  folder: string,
  name: string,
  context: CallContext,
): Promise<Offer> {
  const named = (offers: Offer[]) => offers.find(({ target }) => target.name === name);
  const own = await allOffers(folder, false, context);
  const first = named(own.offers);
  if (first) return first;
  // It may well be in the file that cannot be read.
  if (own.failures[0] && toolsOf(folder).length === 0) throw own.failures[0];
  const { offers, failures } = await allOffers(folder, true, context);
  const found = named(offers);
  if (found) return found;
  const [failure] = failures.filter(
    (each) => !hasCode(each, 'missing_tool') || offers.length === 0,
  );
  if (failure) throw failure;
  const names = offers.slice(0, NAMES_IN_A_HINT).map(({ target }) => `"${target.name}"`);
  const more = offers.length > names.length ? `, and ${offers.length - names.length} more` : '';
  throw new DriverError(
    'not_found',
    `${folder} has nothing to debug named "${name}".`,
    names.length > 0 ? `It has ${names.join(', ')}${more}.` : remedy('choose_project'),
  );
}

/** The first keeps its name, and those that share it get their kind or a number. */
function withUniqueNames(offers: Offer[]): Offer[] {
  const taken = new Set<string>();
  return offers.map((offer) => {
    const { name: plain, kind } = offer.target;
    let name = taken.has(plain) ? `${plain} (${kind})` : plain;
    for (let count = 2; taken.has(name); count++) name = `${plain} (${kind} ${count})`;
    taken.add(name);
    return { ...offer, target: { ...offer.target, name } };
  });
}
