import { useState } from 'react';
import { useSessionView } from './context';
import type { Query } from './query';

/** Scrolling reads again and again at one stop. */
const KEPT_ANSWERS = 32;

interface Seen<T> {
  subject: string;
  stopId?: number;
  /** The answers at this stop and at the one before, each oldest first. */
  now: T[];
  before: T[];
}

/**
 * What to compare a query's answer with, to mark changes, best first: its answers at the last stop
 * where it was read, and then those from before any edit at this one. Answers about another
 * `subject` are never compared.
 */
export function useEarlier<T>({ data, stale }: Query<T>, subject: string): T[] {
  const stopId = useSessionView((view) => view.stop?.stopId);
  const inPast = useSessionView((view) => view.past !== undefined);
  const [seen, setSeen] = useState<Seen<T>>({ subject, now: [], before: [] });
  const { now, before } = seen.subject === subject ? seen : { now: [], before: [] };
  if (inPast) return [];
  if (data !== undefined && !stale && data !== seen.now.at(-1)) {
    const answers =
      seen.stopId === stopId
        ? { now: [...now.slice(1 - KEPT_ANSWERS), data], before }
        : { now: [data], before: now };
    setSeen({ subject, stopId, ...answers });
  }
  return [...[...before].reverse(), ...now];
}
