import { useState } from 'react';
import { useRequest, useSessionView } from '../../state/context';
import { shownFrame, type Destinations } from '../../state/sessionView';

type Visit = Destinations['code'];

/**
 * Where the disassembly is: at the places that the person has followed since the last stop or
 * choice of frame, or else at the frame's pc. Each visit is a new object.
 */
export function useTrail() {
  const request = useRequest('code');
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
