import { useEffect } from 'react';
import { useStore } from 'zustand';
import { SessionContext } from '../state/context';
import type { Session } from '../state/session';
import { findSession, useTabs } from '../state/tabs';
import { CompareToolbar } from './CompareToolbar';
import { DifferenceTable } from './DifferenceTable';
import { useMirroredCommands } from './lockstep';
import { Outcome } from './Outcome';
import { Setup } from './Setup';
import { SideTerminal } from './SideTerminal';
import { Sources } from './Sources';
import { rejoinSearch, SIDES, useComparing, type Pair } from './store';
import './compare.css';

function SideBySide({ sessions }: { sessions: Pair<Session> }) {
  useMirroredCommands({ left: sessions.left.id, right: sessions.right.id });
  useEffect(rejoinSearch, []);
  const found = useComparing((state) => state.found);
  const leftStop = useStore(sessions.left.store, (view) => view.stop?.stopId);
  const rightStop = useStore(sessions.right.store, (view) => view.stop?.stopId);
  const isStillThere = found && found.stops.left === leftStop && found.stops.right === rightStop;
  const here = isStillThere && found.divergence.diverged ? found.divergence : undefined;
  return (
    <div className="compare">
      <CompareToolbar sessions={sessions} />
      <Outcome />
      <Sources sessions={sessions} blamed={found?.divergence} isThere={!!here} />
      <DifferenceTable sessions={sessions} divergence={here} />
      <div className="compare-columns compare-terminals">
        {SIDES.map((side) => (
          <SessionContext key={side} value={sessions[side]}>
            <SideTerminal side={side} />
          </SessionContext>
        ))}
      </div>
    </div>
  );
}

export function ComparePage() {
  const pair = useComparing((state) => state.pair);
  const left = useTabs(() => pair && findSession(pair.left));
  const right = useTabs(() => pair && findSession(pair.right));
  if (!left || !right) return <Setup />;
  return <SideBySide key={`${left.id} ${right.id}`} sessions={{ left, right }} />;
}
