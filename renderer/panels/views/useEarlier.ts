import { useState } from 'react';
import { useSessionView } from '../../state/context';
import type { Query } from '../../state/query';

/** What a query gave at the stop before this one, to mark what has changed since. */
export function useEarlier<T>({ data, stale }: Query<T>, settings: unknown): T | undefined {
  const stop = useSessionView((view) => view.stop?.stopId);
  const key = JSON.stringify(settings);
  const [seen, setSeen] = useState<{ key: string; stop?: number; data?: T; earlier?: T }>({ key });
  if (!stale && data !== seen.data) {
    const earlier = key !== seen.key ? undefined : stop === seen.stop ? seen.earlier : seen.data;
    setSeen({ key, stop, data, earlier });
  }
  return seen.earlier;
}
