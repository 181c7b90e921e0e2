import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { DriverError } from '../../../protocol';
import { errnoOf, makeFolder, writeAtomically } from '../../platform/files';
import type { Paths } from '../../platform/paths';

const VERSION = 1;
const Saved = z.object({ version: z.literal(VERSION), folders: z.array(z.string()) });

const fileOf = (paths: Paths) => join(paths.state, 'trusted-folders.json');

/** Real paths, latest first. */
export function trustedFolders(paths: Paths): string[] {
  try {
    return Saved.parse(JSON.parse(readFileSync(fileOf(paths), 'utf8'))).folders;
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return [];
    throw new DriverError(
      'io_error',
      `${fileOf(paths)} is damaged, unreadable or from a newer gdb-driver.`,
      'Repair or remove it, and then trust the folder again.',
    );
  }
}

/** Trust is for one folder: a project that is later cloned below it has not been agreed to. */
export const isTrusted = (paths: Paths, folder: string): boolean =>
  trustedFolders(paths).includes(realpathSync(folder));

export function setTrust(paths: Paths, folder: string, trusted: boolean): void {
  const real = realpathSync(folder);
  const others = trustedFolders(paths).filter((each) => each !== real);
  const saved = { version: VERSION, folders: trusted ? [real, ...others] : others };
  try {
    makeFolder(paths.state);
    writeAtomically(fileOf(paths), JSON.stringify(saved, null, 2) + '\n');
  } catch (error) {
    throw new DriverError(
      'io_error',
      `Cannot save ${fileOf(paths)}: ${(error as Error).message}`,
      'Check that its folder can be written and has room.',
    );
  }
}
