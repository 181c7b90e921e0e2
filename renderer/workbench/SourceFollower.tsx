import { useEffect, useRef } from 'react';
import { useSession, useSessionView } from '../state/context';
import { useQuery } from '../state/query';
import { shownFrame, supports } from '../state/sessionView';
import { useSource } from '../state/sources';

/** Opens the file with `main`, until there is something better to show. */
function useMainFile(): void {
  const session = useSession();
  // Mapping the source gives that file another path.
  const opened = useRef<string>(undefined);
  const hasExplained = useRef(false);
  const wanted = useSessionView(
    (view) =>
      supports(view, 'sourceFiles') &&
      !view.frame &&
      (!view.requests.source || view.requests.source.file === opened.current) &&
      view.timeline.length === 0,
  );
  const { data } = useQuery('sourceFiles', wanted ? { count: 1 } : undefined, {
    follows: 'symbols',
  });
  useEffect(() => {
    // Only once: a rename changes the symbols too.
    if (data && !data.main && !hasExplained.current) session.showPanel('source');
    hasExplained.current ||= !!data;
    if (!data?.main || data.main.file === opened.current) return;
    opened.current = data.main.file;
    session.reveal('source', data.main);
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
    if (!wanted || wanted === shown.current) return;
    shown.current = wanted;
    if (wanted === 'source' || !session.decompiled) session.showPanel(wanted);
  }, [session, wanted]);
}

export function SourceFollower() {
  useMainFile();
  useDisassemblyFallback();
  return null;
}
