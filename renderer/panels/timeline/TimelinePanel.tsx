import { History } from 'lucide-react';
import { useMemo } from 'react';
import { placeOf } from '../../../presentation/frames';
import { nameOf } from '../../../presentation/journal';
import { causeOf } from '../../../presentation/stops';
import { usePanelVisible, useSession, useSessionView } from '../../state/context';
import { canRerun, rewindTo } from '../../state/reruns';
import type { PastStop } from '../../state/sessionView';
import { AuthorIcon } from '../../widgets/AuthorIcon';
import { Empty } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';
import './timeline.css';

function StopRow({ entry: { id, stop, time, command } }: { entry: PastStop }) {
  const { frame, author } = stop;
  const title = [
    frame && `${frame.function} at ${placeOf(frame)}`,
    `Stopped by ${causeOf(stop)} at ${new Date(time).toLocaleTimeString()}`,
    command && `After ${command}`,
    author && `By ${nameOf(author)} (${author.kind})`,
  ];
  return (
    <span className="timeline-stop" title={title.filter(Boolean).join('\n')}>
      <span className="row-number">{id}</span>
      <span className="faint">{author && <AuthorIcon author={author} />}</span>
      <code className="truncate">{frame ? placeOf(frame) : 'ended'}</code>
      <span className="row-detail">
        {stop.reason === 'step' ? (command ?? 'step') : causeOf(stop)}
      </span>
    </span>
  );
}

export function TimelinePanel() {
  const session = useSession();
  const visible = usePanelVisible();
  const timeline = useSessionView((view) => (visible ? view.timeline : undefined));
  const pastId = useSessionView((view) => view.past?.id);
  const count = timeline?.length ?? 0;
  const shown =
    pastId === undefined ? count - 1 : (timeline?.findIndex(({ id }) => id === pastId) ?? 0);
  const reveal = useMemo(() => ({ index: shown }), [shown]);
  if (!timeline || count === 0) {
    return (
      <Empty
        icon={History}
        title="No stops yet"
        hint="Each stop is kept here, with who caused it."
      />
    );
  }

  function choose(index: number) {
    const entry = timeline![index]!;
    const { stop, target } = session.view;
    const isPresent = entry.id === stop?.stopId && target !== 'running';
    session.update({ past: isPresent ? undefined : entry });
  }

  return (
    <VirtualList
      label="Timeline"
      count={count}
      reveal={reveal}
      renderRow={(index) => <StopRow entry={timeline[index]!} />}
      rowProps={(index) => ({
        'aria-current': index === shown,
        className: timeline[index]!.id === pastId ? 'timeline-past' : undefined,
      })}
      menu={(index) => [
        session.supports('rewind') && {
          label: 'Go back here',
          icon: History,
          disabled: !canRerun(session.view) || timeline[index]!.stop.target !== 'paused',
          run: () => rewindTo(session, timeline[index]!.id),
        },
      ]}
      onCursor={choose}
      onActivate={choose}
    />
  );
}
