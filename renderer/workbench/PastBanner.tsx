import { History } from 'lucide-react';
import { placeOf } from '../../presentation/frames';
import { nameOf } from '../../presentation/journal';
import { causeOf } from '../../presentation/stops';
import { useSession, useSessionView } from '../state/context';
import { canRerun, rewindTo } from '../state/reruns';
import { supports, type PastStop } from '../state/sessionView';
import { Button } from '../widgets/Button';
import { Banner } from '../widgets/states';

/** It takes the place of the stop summary, so that the timeline does not shift under the pointer. */
export function PastBanner({ past: { id, time, stop } }: { past: PastStop }) {
  const session = useSession();
  const canGoBack = useSessionView((view) => supports(view, 'rewind') && canRerun(view));
  const back = (
    <>
      {canGoBack && stop.target === 'paused' && (
        <Button onClick={() => void rewindTo(session, id)}>Go back here</Button>
      )}
      <Button onClick={() => session.update({ past: undefined })}>Back to the present</Button>
    </>
  );
  return (
    <Banner tone="past" icon={History} actions={back}>
      <p className="truncate">
        <strong>You are looking at the past.</strong> Stop {id},{' '}
        {stop.frame ? placeOf(stop.frame) : causeOf(stop)}, at {new Date(time).toLocaleTimeString()}
        {stop.author && `, by ${nameOf(stop.author)}`}.
      </p>
    </Banner>
  );
}
