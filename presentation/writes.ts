import type { Result, Write } from '../protocol';
import { briefName } from './brief';
import { functionAndPlace } from './frames';
import type { Paint } from './paint';
import { formatStop } from './stops';

type History = Result<'why'>;

const ORIGINS = {
  start: 'since the program started',
  call: 'since its function was called',
  mapping: 'since its memory was mapped',
};

/** `became 2 (was 1)`. */
export const changeOf = ({ old, new: now }: Pick<Write, 'old' | 'new'>): string =>
  old === now ? `was set to ${now} again` : `became ${now} (was ${old})`;

/** `in memcpy, called from rename at a.c:5`. */
export function writerOf({ by, via, frame, stack, thread }: Write): string {
  const host = frame.inlined && stack.slice(frame.level).find(({ inlined }) => !inlined);
  const place = [
    functionAndPlace(frame),
    host && `inlined in ${functionAndPlace(host)}`,
    thread > 1 && `in thread ${thread}`,
  ]
    .filter(Boolean)
    .join(', ');
  if (by === 'debugger') return `from the debugger, while paused in ${place}`;
  const how = by === 'system' ? 'by a system call in' : 'in';
  return via ? `${how} ${briefName(via)}, called from ${place}` : `${how} ${place}`;
}

/** What came before the writes that are listed. */
export function earlierThan({ expression, value, writes, origin }: History): string {
  if (!origin) return 'There were earlier writes.';
  if (writes.length > 0) return `Nothing else wrote it ${ORIGINS[origin]}.`;
  const meaning = origin === 'call' ? 'left over' : 'its first value';
  return `${expression} was never written ${ORIGINS[origin]}: ${value} is ${meaning}.`;
}

export function formatHistory(history: History, paint: Paint): string {
  const { expression, writes, warnings = [], stop } = history;
  return [
    ...warnings.map((each) => `${paint('yellow', 'warning:')} ${each}`),
    ...writes.map((write) => `${paint('cyan', expression)} ${changeOf(write)} ${writerOf(write)}`),
    writes.length > 0 ? paint('dim', earlierThan(history)) : earlierThan(history),
    ...(stop ? [formatStop(stop, paint)] : []),
  ].join('\n');
}
