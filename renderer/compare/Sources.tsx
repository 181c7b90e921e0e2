import type { EditorView } from '@codemirror/view';
import { useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { baseName } from '../../presentation/text';
import type { Divergence } from '../../protocol';
import { SessionContext } from '../state/context';
import type { Session } from '../state/session';
import { distinctTitle } from '../state/sessionView';
import { scrollAlong, useAlignment } from './alignment';
import { SideSource, type Spot } from './SideSource';
import { other, SIDES, useComparing, type Pair, type Side } from './store';

interface SourcesProps {
  sessions: Pair<Session>;
  blamed?: Divergence;
  /** The sessions are where the search left them. */
  isThere: boolean;
}

/** Where the program is or last was, or else where it will start. A search is not followed. */
function useSpot(session: Session): Spot | undefined {
  const searching = useComparing((state) => !!state.search);
  const frame = useStore(session.store, (view) => (searching ? undefined : view.frame));
  const [fallback, setFallback] = useState<Spot>();
  if (frame?.file && frame !== fallback) setFallback(frame);
  useEffect(() => {
    const request = new AbortController();
    session.read('sourceFiles', { count: 1 }, { signal: request.signal }).then(
      ({ main }) => setFallback((known) => known ?? main),
      () => {},
    );
    return () => request.abort();
  }, [session]);
  return frame ?? fallback;
}

/** Two unrelated files have no lines in common to show. */
function filesToAlign(left?: Spot, right?: Spot): [left?: string, right?: string] {
  if (!left?.file || !right?.file) return [];
  const areVersions =
    left.function === right.function || baseName(left.file) === baseName(right.file);
  return areVersions ? [left.file, right.file] : [];
}

export function Sources({ sessions, blamed, isThere }: SourcesProps) {
  const current = { left: useSpot(sessions.left), right: useSpot(sessions.right) };
  const spots = isThere && blamed ? blamed : current;
  const revision =
    useStore(sessions.left.store, (view) => view.symbolsRevision) +
    useStore(sessions.right.store, (view) => view.symbolsRevision);
  const infos = {
    left: useStore(sessions.left.store, (view) => view.info),
    right: useStore(sessions.right.store, (view) => view.info),
  };
  const alignment = useAlignment(revision, ...filesToAlign(spots.left, spots.right));
  const editors = useRef<Partial<Pair<(() => EditorView) | null>>>({});
  // Only the person's own scrolling is followed; at a stop, each side shows its own line.
  const leader = useRef<Side>(undefined);
  useEffect(() => void (leader.current = undefined), [spots.left, spots.right]);

  function follow(side: Side) {
    const [from, to] = [editors.current[side]?.(), editors.current[other(side)]?.()];
    if (leader.current !== side || !from || !to || !useComparing.getState().linked) return;
    scrollAlong(side, from, to, alignment);
  }

  return (
    <div className="compare-columns compare-sources">
      {SIDES.map((side) => {
        const lead = () => (leader.current = side);
        return (
          <section
            key={side}
            aria-label={`${side === 'left' ? 'Left' : 'Right'} source`}
            onWheelCapture={lead}
            onPointerDownCapture={lead}
            onKeyDownCapture={lead}
            onScrollCapture={() => follow(side)}
          >
            <SessionContext value={sessions[side]}>
              <SideSource
                ref={(editor) => void (editors.current[side] = editor)}
                side={side}
                title={distinctTitle(infos[side], infos[other(side)])}
                spot={spots[side]}
                blamed={blamed?.diverged ? blamed[side] : undefined}
                alignment={alignment}
              />
            </SessionContext>
          </section>
        );
      })}
    </div>
  );
}
