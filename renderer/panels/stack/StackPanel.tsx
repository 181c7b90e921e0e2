import { Binary, ChevronRight, Copy, Layers, MoveRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import { placeOf } from '../../../presentation/frames';
import type { Frame, Result, Snapshot } from '../../../protocol';
import { briefName } from '../../../presentation/brief';
import { isOwnCode } from '../../../protocol/ownCode';
import { useSession, useSessionView } from '../../state/context';
import { useFinding } from '../../state/finding';
import { usePaged, type Rows } from '../../state/paged';
import type { Session } from '../../state/session';
import { shownFrame } from '../../state/sessionView';
import { copyText } from '../../state/toasts';
import { AddressLink } from '../../widgets/AddressLink';
import { Badge } from '../../widgets/Badge';
import type { MenuItem } from '../../widgets/Menu';
import { PagedList } from '../../widgets/PagedList';
import { Empty } from '../../widgets/states';
import { folded, isFold, type Fold } from './folds';

const PAGING = {
  pageSize: 100,
  select: ({ frames, more }: Result<'backtrace'>) => ({ items: frames, more }),
  seed: ({ frames, moreFrames }: Snapshot) => ({ items: frames, more: moreFrames }),
};

/** Selecting a frame selects it in the debugger too. A past frame can only be looked at. */
function choose(session: Session, { level, file, line }: Frame): void {
  const { past, frame, target } = session.view;
  const selectable = !past && target === 'paused' && session.supports('select');
  if (selectable && level !== frame?.level) void session.act('select', { frame: level });
  else if (file) session.reveal('source', { file, line });
}

function asText({ count, at }: Rows<Frame>): string {
  const frames = Array.from({ length: count }, (_, index) => at(index)).filter((frame) => !!frame);
  return frames.map((frame) => `#${frame.level} ${frame.function} at ${placeOf(frame)}`).join('\n');
}

function FrameRow({ frame }: { frame: Frame }) {
  const { level, file, line, library, pc, inlined, comment } = frame;
  const title = [frame.function, file ? `${file}:${line}` : library, pc, comment]
    .filter(Boolean)
    .join('\n');
  return (
    <>
      <span className="row-number">{level}</span>
      <code className={isOwnCode(frame) ? 'truncate' : 'truncate faint'} title={title}>
        {briefName(frame.function)}
      </code>
      {inlined && <Badge>inlined</Badge>}
      <span className="row-detail row-place keep-end" title={title}>
        <bdi>
          {!file && !library && pc ? <AddressLink address={pc} to="code" /> : placeOf(frame)}
        </bdi>
      </span>
    </>
  );
}

function FoldRow({ fold: { first, count, of } }: { fold: Fold }) {
  return (
    <>
      <span className="row-number">
        <ChevronRight className="faint" />
      </span>
      <span className="truncate muted">
        {of === 'repeats' ? 'The same calls, over and over' : `${count} library frames`}
      </span>
      <span className="row-detail row-place">{of === 'library' && placeOf(first)}</span>
    </>
  );
}

export function StackPanel() {
  const session = useSession();
  const paged = usePaged('backtrace', {}, PAGING);
  const selected = useSessionView((view) => shownFrame(view)?.level ?? 0);
  const stopId = useSessionView((view) => view.stop?.stopId);
  const [opened, setOpened] = useState({ stopId, levels: [] as number[] });
  const open = opened.stopId === stopId ? opened.levels : [];
  const { finding } = useFinding();
  const view = paged.data && folded(paged.data, selected, open, finding?.period);
  const index = view?.indexOf(selected) ?? selected;
  const reveal = useMemo(() => ({ index, stopId }), [index, stopId]);
  const rows = {
    ...paged,
    data: view?.rows,
    onRange: (first: number, end: number) =>
      paged.onRange(view?.levelAt(first) ?? first, (view?.levelAt(end - 1) ?? end - 1) + 1),
  };

  const menu = (frame: Frame): MenuItem[] => [
    { label: 'Select frame', icon: MoveRight, keys: 'Enter', run: () => choose(session, frame) },
    !!frame.pc &&
      session.supports('disassemble') && {
        label: 'Show in disassembly',
        icon: Binary,
        run: () => session.reveal('code', { location: frame.pc! }),
      },
    'separator',
    { label: 'Copy stack', icon: Copy, run: () => copyText(asText(paged.data!)) },
  ];

  return (
    <PagedList
      label="Call stack"
      paged={rows}
      reveal={reveal}
      empty={<Empty icon={Layers} title="No stack" />}
      renderItem={(row) => (isFold(row) ? <FoldRow fold={row} /> : <FrameRow frame={row} />)}
      itemProps={(row) => ({ 'aria-current': !isFold(row) && row.level === selected })}
      onActivate={(row) =>
        isFold(row)
          ? setOpened({ stopId, levels: [...open, row.first.level] })
          : choose(session, row)
      }
      menu={(row) => (isFold(row) ? [] : menu(row))}
    />
  );
}
