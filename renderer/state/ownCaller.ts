import type { Frame } from '../../protocol';
import { isOwnCode } from '../../protocol/ownCode';
import { useQuery } from './query';
import type { Session } from './session';

const FRAMES_SEARCHED = 40;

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
