import { ChevronDown, ChevronRight, Footprints, ScanSearch, TriangleAlert, X } from 'lucide-react';
import { useState } from 'react';
import { briefName } from '../../presentation/brief';
import { describeRelated } from '../../presentation/findings';
import { placeOf } from '../../presentation/frames';
import type { Finding, Frame, Related } from '../../protocol';
import { isOwnCode } from '../../protocol/ownCode';
import { useSession, useSessionView } from '../state/context';
import { useFinding } from '../state/finding';
import { canRerun, whoWrote } from '../state/reruns';
import { restart } from '../state/runControl';
import type { Session } from '../state/session';
import { supports } from '../state/sessionView';
import { reportError } from '../state/toasts';
import { Button, IconButton } from '../widgets/Button';
import { Banner } from '../widgets/states';
import './finding.css';

const show = (session: Session, { file, line }: Frame) =>
  file && session.reveal('source', { file, line });

/** A thread that waits is selected. A stack of the past can only be looked at. */
function RelatedPlace({ related }: { related: Related }) {
  const session = useSession();
  const [isOpen, setOpen] = useState(false);
  const { frame, stack = [], thread, role } = related;
  const callers = stack.filter((each) => each.level > frame.level && isOwnCode(each));
  const go = () => {
    if (thread) void session.act('select', { thread, frame: frame.level });
    show(session, frame);
  };
  return (
    <div className="finding-place">
      <Button variant="quiet" onClick={go}>
        {describeRelated(related)}
      </Button>
      {callers.length > 0 && (
        <IconButton
          icon={isOpen ? ChevronDown : ChevronRight}
          label={`Callers (${role})`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      )}
      {isOpen &&
        callers.map((each) => (
          <Button key={each.level} variant="quiet" onClick={() => show(session, each)}>
            from {briefName(each.function)} at {placeOf(each)}
          </Button>
        ))}
    </div>
  );
}

function NextStep({ finding: { kind, ask, frame } }: { finding: Finding }) {
  const session = useSession();
  const mayAsk = useSessionView((view) => supports(view, 'why') && canRerun(view));
  const isLaunched = useSessionView((view) => view.connection === 'launched');
  const underValgrind = async () => {
    await session.call('configure', { valgrind: true, repeatable: false });
    await restart(session);
  };
  if (ask && mayAsk) {
    return (
      <Button
        icon={Footprints}
        onClick={() => void whoWrote(session, { expression: ask, frame: frame?.level })}
      >
        {kind === 'return-address-overwritten' ? 'Who overwrote it?' : `Who wrote ${ask}?`}
      </Button>
    );
  }
  if (kind !== 'heap-corruption' || !isLaunched) return null;
  return (
    <Button icon={ScanSearch} onClick={() => void underValgrind().catch(reportError)}>
      Restart under valgrind
    </Button>
  );
}

/** Why the program failed. It stands over all the panels, as a crash may bring any of them forward. */
export function FindingCard() {
  const session = useSession();
  const { finding, stopId } = useFinding();
  const [dismissed, setDismissed] = useState<number>();
  if (!finding || dismissed === stopId) return null;

  const { kind, summary, frame, related } = finding;
  const actions = (
    <>
      <NextStep finding={finding} />
      <IconButton icon={X} label="Dismiss" onClick={() => setDismissed(stopId)} />
    </>
  );
  return (
    <section aria-label="Finding" className="finding">
      <Banner tone="danger" icon={TriangleAlert} actions={actions}>
        <strong>
          {summary
            .split(/`([^`]*)`/)
            .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}
        </strong>
        <div className="finding-places">
          {frame && kind !== 'deadlock' && kind !== 'leak' && (
            <Button variant="quiet" onClick={() => show(session, frame)}>
              in {briefName(frame.function)} at {placeOf(frame)}
            </Button>
          )}
          {related.map((each, index) => (
            <RelatedPlace key={`${stopId} ${index}`} related={each} />
          ))}
        </div>
      </Banner>
    </section>
  );
}
