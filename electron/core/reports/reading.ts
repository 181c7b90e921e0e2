import { hasCode, type Excerpt, type Frame } from '../../../protocol';
import { logSwallowed } from '../../platform/log';
import type { Caller } from '../client';

/** For a part that a report can do without: not every debugger or state has every part. */
export async function ifAvailable<T>(read: Promise<T>): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (hasCode(error, 'cancelled', 'internal')) throw error;
    return logSwallowed('optional part', error);
  }
}

/** A failed assertion stops deep in libc; the first frame with source is the one that matters. */
export async function firstExcerpt(
  core: Caller,
  session: string,
  frames: Frame[],
  radius: number,
): Promise<Excerpt | undefined> {
  for (const frame of frames) {
    if (!frame.file || !frame.line) continue;
    const start = Math.max(frame.line - radius, 1);
    const count = frame.line + radius - start + 1;
    const source = await ifAvailable(
      core.call('source', { session, file: frame.file, start, count }),
    );
    if (source?.lines.length) return { frame, start, lines: source.lines, stale: source.stale };
  }
  return undefined;
}
