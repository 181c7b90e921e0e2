import { useState } from 'react';
import type { FunctionInfo } from '../../protocol';
import { useRequest, useSessionView } from './context';
import { useQuery } from './query';
import { shownFrame, type Destinations } from './sessionView';

export function holds({ address, size = 0 }: FunctionInfo, at: string | undefined): boolean {
  const offset = at === undefined ? -1n : BigInt(at) - BigInt(address);
  return offset >= 0 && offset < size;
}

type Visit = Destinations['code'];

/**
 * Where a view of code is: at the places that the person has followed since the last stop or
 * choice of frame, or else at the frame's pc. Each visit is a new object.
 */
export function useTrail(kind: 'code' | 'decompiled' | 'flow') {
  const request = useRequest(kind);
  const pc = useSessionView((view) => shownFrame(view)?.pc);
  const stop = useSessionView((view) => view.past?.stop ?? view.stop);
  const moment = `${stop?.stopId} ${pc}`;
  const [trail, setTrail] = useState({
    moment,
    request,
    home: {},
    visits: request ? [request] : [],
    /** The instruction that was last pointed at, to which Back returns. */
    cursor: undefined as string | undefined,
  });
  const { visits, cursor } = trail;
  const go = (next: Visit[]) =>
    setTrail({ moment, request, home: {}, visits: next, cursor: undefined });

  if (trail.moment !== moment) go([]);
  else if (request && trail.request !== request)
    go([...(cursor ? [...visits.slice(0, -1), { location: cursor }] : visits), request]);

  return {
    pc,
    location: visits.at(-1)?.location,
    visit: visits.at(-1) ?? trail.home,
    back: visits.length > 0 ? () => go(visits.slice(0, -1)) : undefined,
    goHome: () => go([]),
    pointAt: (address: string) => setTrail({ ...trail, cursor: address }),
  };
}

export type Trail = ReturnType<typeof useTrail>;

/** A trail's place, and the start of its function, which stays the same while the program steps. */
export function usePlace(trail: Trail) {
  const follows = useSessionView((view) => (view.past ? 'symbols' : 'values'));
  const location = trail.location ?? trail.pc ?? 'main';
  const place = useQuery('lookup', { location }, { follows });
  const { address, offset = 0 } = place.data ?? {};
  const start = address && `0x${(BigInt(address) - BigInt(offset)).toString(16)}`;
  return { ...place, address, start };
}
