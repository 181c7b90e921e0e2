import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { DriverError, hasCode, type Comparison } from '../../protocol';
import { usePanelVisible } from '../state/context';
import type { Session } from '../state/session';
import type { SessionView } from '../state/sessionView';
import { transport } from '../transport';
import { useComparing, type Pair } from './store';

interface Answer {
  comparison?: Comparison;
  error?: DriverError;
}

/** Which state of the program this is, or undefined while there is none to compare. */
const momentOf = ({ target, revision }: SessionView) =>
  target === 'paused' || target === 'exited' ? revision : undefined;

/** What differs now. It is read again whenever either side moves, whoever moved it. */
export function useComparison(sessions: Pair<Session>): Answer & { stale: boolean } {
  const leftMoment = useStore(sessions.left.store, momentOf);
  const rightMoment = useStore(sessions.right.store, momentOf);
  const { options, watches, registers, search, stepping } = useComparing();
  const wanted = usePanelVisible() && !search && !stepping;
  const [left, right] = [sessions.left.id, sessions.right.id];
  const question = useMemo(() => {
    if (!wanted || leftMoment === undefined || rightMoment === undefined) return undefined;
    return {
      left,
      right,
      watches,
      registers,
      ignore: options.ignore,
      tolerance: options.tolerance,
    };
  }, [wanted, left, right, leftMoment, rightMoment, watches, registers, options]);
  const [latest, setLatest] = useState<Answer & { question: unknown }>();

  useEffect(() => {
    if (!question) return undefined;
    const request = new AbortController();
    transport.call('compare', question, { signal: request.signal }).then(
      (comparison) => setLatest({ question, comparison }),
      (error) => {
        // Someone has moved a side, and its stop will ask again.
        if (hasCode(error, 'cancelled', 'running')) return;
        setLatest({ question, error: DriverError.from(error) });
      },
    );
    return () => request.abort();
  }, [question]);

  return { ...latest, stale: !question || latest?.question !== question };
}
