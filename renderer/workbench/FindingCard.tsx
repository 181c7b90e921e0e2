import { Footprints, TriangleAlert } from 'lucide-react';
import { useEffect, useState } from 'react';
import { describeRelated } from '../../presentation/findings';
import { placeOf } from '../../presentation/frames';
import type { Finding, Frame } from '../../protocol';
import { useSession, useSessionView } from '../state/context';
import { canRerun, whoWrote } from '../state/reruns';
import { supports } from '../state/sessionView';
import { transport } from '../transport';
import { Button } from '../widgets/Button';
import { Banner } from '../widgets/states';

const TROUBLE = ['signal', 'error', 'interrupt'];

/** Why the program failed. It stands over all the panels, as a crash may bring any of them forward. */
export function FindingCard() {
  const session = useSession();
  const stopId = useSessionView(({ stop, target, past, ...view }) =>
    target === 'paused' &&
    !past &&
    TROUBLE.includes(stop?.reason ?? '') &&
    view.methods?.has('examine')
      ? stop?.stopId
      : undefined,
  );
  const mayAsk = useSessionView((view) => supports(view, 'why') && canRerun(view));
  const [found, setFound] = useState<{ stopId: number; finding: Finding | null }>();
  useEffect(() => {
    if (!stopId) return;
    const attempt = new AbortController();
    session.read('diagnose', {}, { signal: attempt.signal }).then(
      ({ finding }) => setFound({ stopId, finding }),
      (error) => transport.logSwallowed('diagnose', error),
    );
    return () => attempt.abort();
  }, [session, stopId]);
  const finding = found?.stopId === stopId && found?.finding;
  if (!finding) return null;

  const { summary, frame, related, ask } = finding;
  const show = ({ file, line }: Frame) => file && session.reveal('source', { file, line });
  const next = ask && mayAsk && (
    <Button
      icon={Footprints}
      onClick={() => void whoWrote(session, { expression: ask, frame: frame?.level })}
    >
      Who wrote {ask}?
    </Button>
  );
  return (
    <section aria-label="Finding">
      <Banner tone="danger" icon={TriangleAlert} actions={next}>
        <strong>{summary}</strong>
        <div>
          {frame && (
            <Button variant="quiet" onClick={() => show(frame)}>
              at {placeOf(frame)}
            </Button>
          )}
          {related.map((each, index) => (
            <Button key={index} variant="quiet" onClick={() => show(each.frame)}>
              {describeRelated(each)}
            </Button>
          ))}
        </div>
      </Banner>
    </section>
  );
}
