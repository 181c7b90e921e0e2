import { readFileSync } from 'node:fs';
import type { Catalog, CatalogEntry } from '../../protocol/catalog';
import { packageFile } from '../platform/paths';

let loaded: { core: Catalog; debugger: Catalog } | undefined;

/** Every method as plain data. Loading zod instead would double the time of `drive next`. */
export function catalog(): { core: Catalog; debugger: Catalog } {
  return (loaded ??= JSON.parse(
    readFileSync(packageFile('dist/catalog.json'), 'utf8'),
  ) as NonNullable<typeof loaded>);
}

export function describeMethod(name: string): CatalogEntry | undefined {
  const { core, debugger: served } = catalog();
  return [core, served].find((methods) => Object.hasOwn(methods, name))?.[name];
}
