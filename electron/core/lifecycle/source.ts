import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { DriverError, remedy } from '../../../protocol';
import { isOwnCode } from '../../../protocol/ownCode';
import type { Handler, Services } from '../context';
import { errnoOf, onDisk } from '../../platform/files';
import { sourceLines } from '../sourceLines';

const MAX_SOURCE_BYTES = 64 << 20;

export const source: Handler<'source'> = async (
  { session, file: given, start, count },
  { core },
) => {
  const file = resolve(core.cwd, given);
  const { bytes, changedAt } = await load(file);
  const lines = sourceLines(bytes);
  const builtAt = programTime(core, session);
  return {
    file,
    start,
    lines: lines.slice(start - 1, count && start - 1 + count),
    totalLines: lines.length,
    // A system's sources are installed whenever; only a project's own are expected to be older.
    stale: builtAt !== undefined && changedAt > builtAt + 1 && isOwnCode({ file }),
  };
};

async function load(file: string): Promise<{ bytes: Buffer; changedAt: number }> {
  const info = await stat(onDisk(file)).catch((error: Error) =>
    Promise.reject(unreadable(file, error)),
  );
  if (!info.isFile())
    throw new DriverError('io_error', `${file} is not a regular file.`, 'Name a source file.');
  if (info.size > MAX_SOURCE_BYTES) {
    throw new DriverError(
      'limit',
      `${file} is larger than ${MAX_SOURCE_BYTES >> 20} MB.`,
      'Use `list` in gdb.',
    );
  }
  const bytes = await readFile(onDisk(file)).catch((error: Error) =>
    Promise.reject(unreadable(file, error)),
  );
  return { bytes, changedAt: info.mtimeMs };
}

function unreadable(file: string, error: Error): DriverError {
  return errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR'
    ? new DriverError(
        'not_found',
        `The source file ${file} does not exist.`,
        remedy('map_source'),
        { file },
      )
    : new DriverError(
        'io_error',
        `Cannot read ${file}: ${error.message}`,
        'Check its permissions.',
      );
}

/** Source can be read with no session at all. */
function programTime(core: Services, selector: string | undefined): number | undefined {
  try {
    return core.session(selector).debuggerRecord?.programTime;
  } catch {
    return undefined;
  }
}
