import type { Frame } from '../../protocol';
import { useQuery } from './query';
import type { Session } from './session';

const SYSTEM_LIBRARY = /^\/(usr\/)?lib(32|64)?\//;
const SYSTEM_SOURCE = /^\/(usr\/(include|lib\/gcc)|rustc)\//;
const FRAMES_SEARCHED = 40;

/** It has source, and is neither in a library of the system nor from one of its headers. */
export const isOwnCode = ({ file, library = '' }: Frame): boolean =>
  !!file && !SYSTEM_SOURCE.test(file) && !SYSTEM_LIBRARY.test(library);

/** For a frame outside the person's own code, its nearest caller that is inside. */
export function useOwnCaller(frame: Frame | undefined, thread: number | undefined) {
  const wanted = frame && !isOwnCode(frame);
  const { data, stale } = useQuery(
    'backtrace',
    wanted ? { thread, start: frame.level, count: FRAMES_SEARCHED } : undefined,
  );
  return { caller: data?.frames.find(isOwnCode), stale, searching: stale && !data };
}

/** Selects a thread at its innermost frame of the person's own code, if it has one. */
export async function selectThread(session: Session, thread: number): Promise<void> {
  const stack = await session
    .call('backtrace', { thread, count: FRAMES_SEARCHED })
    .catch(() => undefined);
  await session.act('select', { thread, frame: stack?.frames.find(isOwnCode)?.level || undefined });
}
