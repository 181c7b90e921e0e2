import { useState } from 'react';
import { useSessionView } from './context';
import type { Query } from './query';

interface Seen<T> {
  subject: string;
  stopId?: number;
  latest?: T;
  earlier?: T;
}

/**
 * What a query answered at the last stop where it was read, for marking changes. Answers about
 * another `subject` are never compared.
 */
export function useEarlier<T>({ data, stale }: Query<T>, subject: string): T | undefined {
  const stopId = useSessionView((view) => view.stop?.stopId);
  const inPast = useSessionView((view) => view.past !== undefined);
  const [seen, setSeen] = useState<Seen<T>>({ subject });
  const comparable = seen.subject === subject;
  if (inPast) return undefined;
  if (data === undefined || stale || data === seen.latest)
    return comparable ? seen.earlier : undefined;
  const before = seen.stopId === stopId ? (seen.earlier ?? seen.latest) : seen.latest;
  const earlier = comparable ? before : undefined;
  setSeen({ subject, stopId, latest: data, earlier });
  return earlier;
}
