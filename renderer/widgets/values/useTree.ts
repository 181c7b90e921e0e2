import { useEffect, useMemo, useState } from 'react';
import { DriverError, type Value } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { useMoment } from '../../state/query';
import type { Session } from '../../state/session';
import { Captures } from './captures';
import { buildRows, type Answer, type Choice, type Read } from './rows';

async function perform(
  session: Session,
  read: Read,
  signal: AbortSignal,
): Promise<Omit<Answer, 'epoch'>> {
  try {
    if (read.method === 'evaluate')
      return { values: [await session.read('evaluate', read.params, { signal })] };
    const { children, more } = await session.read('children', read.params, { signal });
    return { values: children, more };
  } catch (error) {
    return { values: [], error: DriverError.from(error).message };
  }
}

/** The rows of a tree over `roots`. It reads what is open, and nothing else, again at each stop. */
export function useTree(
  roots: readonly Value[],
  scope: string,
  stale: boolean,
  initiallyOpen = false,
) {
  const session = useSession();
  const { epoch, readable, snapshot } = useMoment('values');
  const frozen = useSessionView((view) => !!view.past);
  const [choices, setChoices] = useState<ReadonlyMap<string, Choice>>(
    () =>
      new Map(
        initiallyOpen ? roots.map(({ name }) => [`${scope}\n${name}\t0`, { open: true }]) : [],
      ),
  );
  const [latest, setLatest] = useState<ReadonlyMap<string, Answer>>(new Map());
  const [captures] = useState(() => new Captures());
  const answers = frozen ? captures.at(snapshot) : latest;
  const { rows, reads } = useMemo(
    () => buildRows({ roots, scope, stale, frozen, epoch, choices, answers }),
    [roots, scope, stale, frozen, epoch, choices, answers],
  );

  // One level at a time and all of it at once, so that the tree repaints once for each level.
  useEffect(() => {
    if (!readable || reads.size === 0) return;
    const controller = new AbortController();
    const { signal } = controller;
    const pending = [...reads].map(
      async ([key, read]) => [key, { epoch, ...(await perform(session, read, signal)) }] as const,
    );
    void Promise.all(pending).then((fresh) => {
      if (signal.aborted) return;
      // An edit or another frame drops the snapshot, so only the stop's own values are kept.
      if (snapshot) captures.add(snapshot, fresh);
      setLatest((old) => new Map([...old, ...fresh]));
    });
    return () => controller.abort();
  }, [session, reads, epoch, readable, snapshot, captures]);

  const choose = (path: string, change: (old: Choice) => Choice) =>
    setChoices((old) =>
      new Map(old).set(path, { ...old.get(path), ...change(old.get(path) ?? {}) }),
    );
  return { rows, choose, frozen };
}
