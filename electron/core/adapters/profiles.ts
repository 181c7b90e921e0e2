// Finds and reads profiles: the user's own first, then those that ship.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DriverError, remedy } from '../../../protocol';
import { parseJsonc } from '../../platform/jsonc';
import { packageFile, type Paths } from '../../platform/paths';
import { Profile } from './profile';

/** A session's `adapter` has these values when it has no profile. */
const RESERVED = ['gdb', 'terminal'];

export interface LoadedProfile extends Profile {
  name: string;
  /** Where its file is, and so any script that it loads. */
  folder: string;
}

export function profileNames(paths: Paths): string[] {
  return [...profileFiles(paths).keys()].sort();
}

export function loadProfile(paths: Paths, name: string): LoadedProfile {
  const file = profileFiles(paths).get(name);
  if (!file) {
    throw new DriverError(
      'not_found',
      `There is no adapter named "${name}". There are: ${profileNames(paths).join(', ')}.`,
      RESERVED.includes(name)
        ? remedy('reserved_adapter')
        : `To add one, write ${join(userFolder(paths), `${name}.json`)}.`,
    );
  }
  const parsed = Profile.safeParse(readJson(file), {
    error: ({ input }) => (input === undefined ? 'It is missing' : undefined),
  });
  if (parsed.success) return { ...parsed.data, name, folder: dirname(file) };
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw badProfile(file, problems.join('; '));
}

function userFolder(paths: Paths): string {
  return join(paths.config, 'profiles');
}

function profileFiles(paths: Paths): Map<string, string> {
  const files = [packageFile('profiles'), userFolder(paths)]
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.json'))
    .map((file) => [basename(file, '.json'), file] as const);
  return new Map(files.filter(([name]) => !RESERVED.includes(name)));
}

function readJson(file: string): unknown {
  try {
    const bytes = readFileSync(file);
    // Windows editors and PowerShell save with a byte order mark, and often as UTF-16.
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
    const text = new TextDecoder(encoding ?? 'utf-8', { fatal: true }).decode(bytes);
    const { value, problem } = parseJsonc(text);
    if (problem) throw new Error(`It is not JSON, at ${problem}`);
    return value;
  } catch (error) {
    throw badProfile(file, (error as Error).message);
  }
}

function badProfile(file: string, problem: string): DriverError {
  return new DriverError(
    'invalid_params',
    `The profile ${file} cannot be used. ${problem}.`,
    'Correct it; docs/adapters.md lists the keys.',
  );
}
