import { History } from 'lucide-react';
import { useState } from 'react';
import { functionAndPlace } from '../../../presentation/frames';
import { changeOf, earlierThan, writerOf } from '../../../presentation/writes';
import type { Frame, Result } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { canRerun, goToWrite, whoWrote } from '../../state/reruns';
import { Button } from '../../widgets/Button';
import { VirtualList } from '../../widgets/VirtualList';

const MOST_WRITES = 200;

/** A write, or one frame of the chosen write's stack. */
interface Row {
  index: number;
  frame: Frame;
  isWrite: boolean;
}

/** `stopId` is the stop at which it was asked. */
export function WriteList({ history, stopId }: { history: Result<'why'>; stopId?: number }) {
  const session = useSession();
  const { writes, warnings = [], more } = history;
  const [chosen, setChosen] = useState<number>();
  const isCurrent = useSessionView((view) => view.stop?.stopId === stopId);
  const mayAsk = useSessionView(canRerun) && isCurrent;
  const rows = writes.flatMap(({ frame, stack }, index): Row[] => [
    { index, frame, isWrite: true },
    ...(index === chosen ? stack.map((each) => ({ index, frame: each, isWrite: false })) : []),
  ]);

  function show({ index, frame: { file, line, pc } }: Row) {
    setChosen(index);
    if (file) session.reveal('source', { file, line });
    else if (pc) session.reveal('code', { location: pc });
  }

  function render({ index, frame, isWrite }: Row) {
    const write = writes[index]!;
    if (!isWrite) return <span className="write-frame truncate">{functionAndPlace(frame)}</span>;
    return (
      <>
        <code className="write-change truncate">{changeOf(write)}</code>
        <span className="write-place truncate">{writerOf(write)}</span>
        <Button
          variant="quiet"
          icon={History}
          disabled={!mayAsk}
          onClick={(event) => {
            event.stopPropagation();
            void goToWrite(session, index);
          }}
        >
          Go back here
        </Button>
      </>
    );
  }

  const askForMore = () => whoWrote(session, { ...session.view.writes!.asked, count: MOST_WRITES });
  return (
    <>
      {rows.length > 0 && (
        <VirtualList
          label="Writes"
          className="writes"
          count={rows.length}
          renderRow={(at) => render(rows[at]!)}
          rowProps={(at) => ({ 'aria-current': rows[at]!.isWrite && rows[at]!.index === chosen })}
          onActivate={(at) => show(rows[at]!)}
          menu={(at) => [
            {
              label: 'Go back here',
              icon: History,
              disabled: !mayAsk,
              run: () => goToWrite(session, rows[at]!.index),
            },
          ]}
        />
      )}
      <p className="writes-note muted selectable">
        {!isCurrent && <strong>As of stop {stopId}. </strong>}
        {[earlierThan(history), ...warnings].join(' ')}
        {more && mayAsk && writes.length < MOST_WRITES && (
          <Button variant="quiet" onClick={() => void askForMore()}>
            Find more
          </Button>
        )}
      </p>
    </>
  );
}
