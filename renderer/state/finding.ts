import { useEffect, useState } from 'react';
import type { Finding } from '../../protocol';
import { transport } from '../transport';
import { useSession, useSessionView } from './context';
import type { Session } from './session';
import type { SessionView } from './sessionView';

/** A stop with no reason is that of attaching. */
const TROUBLE = ['signal', 'error', 'interrupt', undefined];

/** The card and the stack share one answer for each stop. */
const asked = new WeakMap<Session, { stop: unknown; answer: Promise<Finding | null> }>();

function troubledStop({ stop, target, past, methods }: SessionView) {
  const isTrouble = target === 'exited' || (target === 'paused' && TROUBLE.includes(stop?.reason));
  return isTrouble && !past && methods?.has('examine') ? stop : undefined;
}

/** Why the program failed, if it has. */
export function useFinding(): { finding?: Finding; stopId?: number } {
  const session = useSession();
  // A new object for the same stop comes with a new connection, on which a failed read may work.
  const stop = useSessionView(troubledStop);
  const stopId = stop?.stopId;
  const [found, setFound] = useState<{ stopId: number; finding: Finding | null }>();
  useEffect(() => {
    if (!stopId) return;
    if (asked.get(session)?.stop !== stop) {
      const answer = session.read('diagnose', {}).then(({ finding }) => finding);
      asked.set(session, { stop, answer });
    }
    let isWanted = true;
    asked.get(session)!.answer.then(
      (finding) => isWanted && setFound({ stopId, finding }),
      (error) => transport.logSwallowed('diagnose', error),
    );
    return () => void (isWanted = false);
  }, [session, stop, stopId]);
  return { stopId, finding: (found?.stopId === stopId && found?.finding) || undefined };
}
