import { useEffect, useState } from 'react';
import { useRequest, useSession, useSessionView } from '../../state/context';
import { shownFrame, type Destinations } from '../../state/sessionView';
import { checkStaleness } from '../../state/sources';

export type SourcePlace = Destinations['source'];

const STALENESS_DELAY_MS = 600;

/** Where the panel should be: at the shown frame or the latest request, whichever is newer. */
export function usePlace(): SourcePlace | undefined {
  const frame = useSessionView(shownFrame);
  const request = useRequest('source');
  const framePlace = frame?.file ? { file: frame.file, line: frame.line } : undefined;
  const [seen, setSeen] = useState({ frame, request, place: request ?? framePlace });
  if (frame === seen.frame && request === seen.request) return seen.place;
  // After an exit the file stays; in code without source, the panel must not suggest that it is there.
  const place = request && request !== seen.request ? request : frame ? framePlace : seen.place;
  setSeen({ frame, request, place });
  return place;
}

/** Looks for edits when the person comes back to the window, and when stepping pauses. */
export function useStalenessCheck(file: string | undefined): void {
  const session = useSession();
  const revision = useSessionView((view) => view.revision);
  useEffect(() => {
    if (!file) return;
    const check = () => void checkStaleness(session, file);
    const timer = setTimeout(check, STALENESS_DELAY_MS);
    window.addEventListener('focus', check);
    return () => {
      clearTimeout(timer);
      window.removeEventListener('focus', check);
    };
  }, [session, file, revision]);
}
