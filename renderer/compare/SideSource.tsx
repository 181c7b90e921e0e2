import type { EditorView } from '@codemirror/view';
import { ArrowDownToDot, ExternalLink, FileQuestion, RedoDot } from 'lucide-react';
import { useMemo, type Ref } from 'react';
import { placeOf } from '../../presentation/frames';
import { breakpointGutter, setBreakpoints } from '../widgets/source/breakpointGutter';
import { breakpointsAt, toggleBreakpoint } from '../state/breakpoints';
import { useSession, useSessionView } from '../state/context';
import { statusOf, toneOf } from '../state/status';
import { canStep, resume } from '../state/runControl';
import type { Session } from '../state/session';
import { useSource } from '../state/sources';
import { showTab } from '../state/tabs';
import { Badge } from '../widgets/Badge';
import { IconButton } from '../widgets/Button';
import { SourceView, type LineMark } from '../widgets/source/SourceView';
import { Empty, ErrorState, Loading, PanelBar } from '../widgets/states';
import { editedLines, type Alignment } from './alignment';
import { changeBothBreakpoints, useComparing, type Side } from './store';

export interface Spot {
  function?: string;
  file?: string;
  line?: number;
}

interface SideSourceProps {
  side: Side;
  title: string;
  /** What to bring into view. */
  spot?: Spot;
  blamed?: Spot;
  alignment: Alignment;
  ref: Ref<() => EditorView>;
}

function toggle(session: Session, side: Side, place: { file: string; line: number }): unknown {
  if (!useComparing.getState().linked) return toggleBreakpoint(session, place);
  const exists = breakpointsAt(session.view.breakpoints, place).length > 0;
  return changeBothBreakpoints(side, exists ? 'clear' : 'break', place);
}

function Header({ side, title }: SideSourceProps) {
  const session = useSession();
  const status = useSessionView(statusOf);
  const frame = useSessionView((view) => view.frame);
  const searching = useComparing((state) => !!state.search);
  const disabled = !useSessionView(canStep) || searching;
  return (
    <PanelBar>
      <strong className="compare-title truncate" data-side={side}>
        {title}
      </strong>
      {!searching && <Badge tone={toneOf(status)}>{status}</Badge>}
      <span className="grow truncate muted">
        {frame && `${frame.function} at ${placeOf(frame)}`}
      </span>
      <IconButton
        icon={RedoDot}
        label={`Step the ${side} over`}
        disabled={disabled}
        onClick={() => resume(session, 'next')}
      />
      <IconButton
        icon={ArrowDownToDot}
        label={`Step the ${side} into`}
        disabled={disabled}
        onClick={() => resume(session, 'step')}
      />
      <IconButton
        icon={ExternalLink}
        label={`Open the ${side} session`}
        onClick={() => showTab(session.id)}
      />
    </PanelBar>
  );
}

function Editor({ side, spot, blamed, alignment, ref }: SideSourceProps) {
  const session = useSession();
  const file = spot?.file ?? '';
  const source = useSource(file || undefined);
  const breakpoints = useSessionView((view) => view.breakpoints);
  const line = useSessionView(({ frame }) => (frame?.file === file ? frame.line : undefined));
  const blamedLine = blamed?.file === file ? blamed.line : undefined;

  const extensions = useMemo(
    () => [
      breakpointGutter((at) => void toggle(session, side, { file, line: at })),
      editedLines(alignment.changes.flatMap((change) => change[side])),
    ],
    [session, side, file, alignment],
  );
  const marks = useMemo(
    (): LineMark[] => [
      ...(blamedLine ? [{ line: blamedLine, kind: 'difference' } as const] : []),
      ...(line && line !== blamedLine ? [{ line, kind: 'current' } as const] : []),
    ],
    [line, blamedLine],
  );
  const effects = useMemo(() => [setBreakpoints.of({ file, breakpoints })], [file, breakpoints]);
  const reveal = useMemo(() => (spot?.line ? { line: spot.line } : undefined), [spot]);

  if (!file) return <Empty icon={FileQuestion} title="There is no source here" />;
  if (source?.error) return <ErrorState error={source.error} />;
  if (!source?.lines) return <Loading />;
  return <SourceView lines={source.lines} {...{ ref, file, marks, reveal, extensions, effects }} />;
}

export function SideSource(props: SideSourceProps) {
  return (
    <>
      <Header {...props} />
      <Editor {...props} />
    </>
  );
}
