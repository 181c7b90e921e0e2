import { useEffect } from 'react';
import { useStore } from 'zustand';
import type { SessionEvent } from '../../protocol';
import { SessionContext } from '../state/context';
import type { Session } from '../state/session';
import { findSession, useTabs } from '../state/tabs';
import { transport } from '../transport';
import { CompareToolbar } from './CompareToolbar';
import { DifferenceTable } from './DifferenceTable';
import { Outcome } from './Outcome';
import { Setup } from './Setup';
import { SideTerminal } from './SideTerminal';
import { Sources } from './Sources';
import { other, SIDES, useComparing, type Pair } from './store';
import './compare.css';

const TYPED_STEPS = {
  next: /^n(e(xt?)?)?$/,
  step: /^s(tep)?$/,
  finish: /^fin(i(sh?)?)?$/,
  continue: /^c(ont(inue)?)?$/,
};

function typedStep(event: SessionEvent) {
  if (event.event !== 'command') return undefined;
  const { author, outcome, command } = event.entry;
  if (author.kind !== 'terminal' || outcome !== 'done') return undefined;
  const methods = Object.keys(TYPED_STEPS) as (keyof typeof TYPED_STEPS)[];
  return methods.find((method) => TYPED_STEPS[method].test(command.trim()));
}

/** While the sides are linked, a step typed at one prompt is made on the other side too. */
function useTypedSteps({ left, right }: Pair<Session>): void {
  useEffect(
    () =>
      transport.on('event', ({ session, event }) => {
        const sessions = { left, right };
        const side = SIDES.find((each) => sessions[each].id === session);
        const method = side && useComparing.getState().linked && typedStep(event);
        if (method) void sessions[other(side)].act(method, {});
      }),
    [left, right],
  );
}

function SideBySide({ sessions }: { sessions: Pair<Session> }) {
  useTypedSteps(sessions);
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
