import { EditorView } from '@codemirror/view';
import { useMemo, useState, type MouseEvent, type Ref } from 'react';
import { createPortal } from 'react-dom';
import { toggleBreakpoint } from '../../state/breakpoints';
import { useSession, useSessionView } from '../../state/context';
import { useLocals } from '../../state/locals';
import type { Session } from '../../state/session';
import { shownFrame } from '../../state/sessionView';
import { openMenu } from '../../widgets/Menu';
import { markOf } from '../../widgets/source/lineMarks';
import { SourceView } from '../../widgets/source/SourceView';
import { ValueTree } from '../../widgets/values/ValueTree';
import { breakpointGutter, setBreakpoints } from '../../widgets/source/breakpointGutter';
import { expressionAt, valueHover, type Hovered } from './hover';
import { inlineValues, setInlineValues } from './inlineValues';
import { nameAt, navigation } from './navigation';
import { sourceMenu } from './sourceMenu';

interface SourceEditorProps {
  file: string;
  lines: string[];
  reveal?: { line: number };
  ref: Ref<() => EditorView>;
}

/** Lets F9 and "Run to cursor" act on the line that has the cursor. */
function cursorTracking(session: Session, file: string) {
  return EditorView.updateListener.of(({ selectionSet, focusChanged, view, state }) => {
    if (!selectionSet && !(focusChanged && view.hasFocus)) return;
    session.setCursor({ file, line: state.doc.lineAt(state.selection.main.head).number });
  });
}

function HoverCard({ hovered: { element, value, revision } }: { hovered: Hovered }) {
  const current = useSessionView((view) => view.revision === revision && view.target === 'paused');
  const roots = useMemo(() => [value], [value]);
  if (!current) return null;
  return createPortal(
    <ValueTree label={`Value of ${value.name}`} roots={roots} stale={false} initiallyOpen />,
    element,
  );
}

/** A source file with the debugger's marks on it. */
export function SourceEditor({ file, lines, reveal, ref }: SourceEditorProps) {
  const session = useSession();
  const [hovered, setHovered] = useState<Hovered>();
  const breakpoints = useSessionView((view) => view.breakpoints);
  const frame = useSessionView((view) =>
    view.lingering && !view.past ? undefined : shownFrame(view),
  );
  const line = frame?.file === file ? frame.line : undefined;
  const locals = useLocals();
  const variables = locals.stale ? undefined : locals.data?.variables;

  const extensions = useMemo(
    () => [
      session.supports('break')
        ? breakpointGutter((at) => void toggleBreakpoint(session, { file, line: at }))
        : [],
      inlineValues,
      valueHover(session, file, setHovered),
      cursorTracking(session, file),
      navigation(session),
    ],
    [session, file],
  );
  const kind = useSessionView(markOf);
  const marks = useMemo(() => (line ? [{ line, kind }] : []), [line, kind]);
  const effects = useMemo(
    () => [
      setBreakpoints.of({ file, breakpoints }),
      setInlineValues.of(line && variables ? { line, variables } : undefined),
    ],
    [file, breakpoints, line, variables],
  );

  function onContextMenu(event: MouseEvent, view: EditorView) {
    const { state } = view;
    const { head, from, to } = state.selection.main;
    const byPointer = event.button === 2;
    const position = byPointer
      ? view.posAtCoords({ x: event.clientX, y: event.clientY }, false)
      : head;
    const inText = view.contentDOM.contains(event.target as Node);
    const target = {
      file,
      line: state.doc.lineAt(position).number,
      expression: inText ? expressionAt(state, position)?.text : undefined,
      name: inText ? nameAt(state, position) : undefined,
      selection: state.sliceDoc(from, to),
    };
    event.preventDefault();
    openMenu(event, sourceMenu(session, target));
  }

  return (
    <>
      <SourceView {...{ ref, file, lines, marks, reveal, extensions, effects, onContextMenu }} />
      {hovered && <HoverCard hovered={hovered} />}
    </>
  );
}
