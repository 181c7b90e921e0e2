import { useEffect, useRef } from 'react';
import { useSession, useSessionView } from '../state/context';
import { useQuery } from '../state/query';
import { shownFrame, supports } from '../state/sessionView';
import { useSource } from '../state/sources';

/** Opens the file with `main`, until there is something better to show. */
function useMainFile(): void {
  const session = useSession();
  const wanted = useSessionView(
    (view) =>
      supports(view, 'sourceFiles') &&
      !view.frame &&
      !view.requests.source &&
      view.timeline.length === 0,
  );
  const { data } = useQuery('sourceFiles', wanted ? { count: 1 } : undefined, {
    follows: 'symbols',
  });
  useEffect(() => {
    if (data?.main) session.reveal('source', data.main);
    else if (data) session.showPanel('source');
  }, [session, data]);
}

/** Turns to the disassembly on entering code without source, and back on leaving it. */
function useDisassemblyFallback(): void {
  const session = useSession();
  const paused = useSessionView((view) => !!shownFrame(view));
  const file = useSessionView((view) => shownFrame(view)?.file);
  const source = useSource(file);
  const wanted =
    !paused || (file && !source) ? undefined : source?.lines ? 'source' : 'disassembly';
  const shown = useRef<string>(undefined);
  useEffect(() => {
    // Only at a crossing: someone who chose the disassembly keeps it while they step.
    if (wanted && wanted !== shown.current) session.showPanel((shown.current = wanted));
  }, [session, wanted]);
}

export function SourceFollower() {
  useMainFile();
  useDisassemblyFallback();
  return null;
}
