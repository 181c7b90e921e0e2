import { Prec, Text, type EditorState, type Extension } from '@codemirror/state';
import { Decoration, EditorView, keymap } from '@codemirror/view';
import { useMemo, useState, type MouseEvent } from 'react';
import type { Decompilation } from '../../../protocol';
import { holds, type Trail } from '../../state/codeTrail';
import { useSession, useSessionView } from '../../state/context';
import type { Session } from '../../state/session';
import { shownFrame } from '../../state/sessionView';
import { openMenu } from '../../widgets/Menu';
import { breakpointGutter, setBreakpoints } from '../../widgets/source/breakpointGutter';
import { markOf } from '../../widgets/source/lineMarks';
import { SourceView } from '../../widgets/source/SourceView';
import { comment, follow, menuFor, rename, toggleOnLine, type Spot } from './actions';
import { linesAt, nearestLine, onLines, tokenAt } from './lines';

const FILE = 'decompiled.c';

function spotAt(code: Decompilation, { doc }: EditorState, position: number): Spot {
  const { number, from } = doc.lineAt(position);
  return { code, line: number, token: tokenAt(code.lines[number - 1], position - from) };
}

const atCursor = (code: Decompilation, state: EditorState) =>
  spotAt(code, state, state.selection.main.head);

function tokenMarks({ lines, function: own }: Decompilation): Extension {
  const doc = Text.of(lines.map(({ text }) => text));
  const marks = lines.flatMap(({ tokens = [] }, index) =>
    tokens.map(({ start, text, kind, address }) => {
      const from = doc.line(index + 1).from + start;
      const role = kind === 'function' && address !== own.address ? 'call' : kind;
      return Decoration.mark({ class: `decompiled-${role}` }).range(from, from + text.length);
    }),
  );
  return EditorView.decorations.of(Decoration.set(marks));
}

function behaviour(
  session: Session,
  code: Decompilation,
  onMove: (line: number) => void,
): Extension {
  const key = (name: string, act: (session: Session, spot: Spot) => unknown) => ({
    key: name,
    run: ({ state }: EditorView) => (act(session, atCursor(code, state)), true),
  });
  return [
    breakpointGutter((line) => void toggleOnLine(session, { code, line })),
    tokenMarks(code),
    Prec.high(keymap.of([key('Enter', follow), key('F2', rename), key(';', comment)])),
    EditorView.domEventHandlers({
      click({ target }, { state }) {
        if ((target as Element).closest('.decompiled-call') && state.selection.main.empty)
          void follow(session, atCursor(code, state));
      },
    }),
    EditorView.updateListener.of(({ selectionSet, focusChanged, view, state }) => {
      if (!selectionSet && !(focusChanged && view.hasFocus)) return;
      const { line } = atCursor(code, state);
      const { address } = code.lines[line - 1]!;
      session.setCursor(address ? { address } : undefined);
      onMove(line);
    }),
  ];
}

interface PseudocodeProps {
  code: Decompilation;
  trail: Trail;
  /** The address to bring into view, again at each new visit. */
  place?: string;
}

export function Pseudocode({ code, trail, place }: PseudocodeProps) {
  const session = useSession();
  const breakpoints = useSessionView((view) => view.breakpoints);
  const frame = useSessionView((view) =>
    view.lingering && !view.past ? undefined : shownFrame(view),
  );
  const kind = useSessionView(markOf);
  const [cursor, setCursor] = useState(1);
  const lines = useMemo(() => code.lines.map(({ text }) => text), [code]);
  const extensions = useMemo(() => behaviour(session, code, setCursor), [session, code]);

  // A caller's pc is past its call.
  const pc =
    frame?.pc && holds(code.function, frame.pc)
      ? BigInt(frame.pc) - BigInt(frame.level > 0)
      : undefined;
  const marks = useMemo(() => {
    if (pc === undefined) return [];
    const own = linesAt(code.lines, pc);
    return (own.length > 0 ? own : [nearestLine(code.lines, pc)]).map((line) => ({ line, kind }));
  }, [code, pc, kind]);
  const effects = useMemo(
    () => [setBreakpoints.of({ file: FILE, breakpoints: onLines(breakpoints, code.lines, FILE) })],
    [breakpoints, code],
  );

  const isHere = place !== undefined && holds(code.function, place);
  const wanted = !isHere
    ? undefined
    : place === frame?.pc
      ? marks[0]?.line
      : nearestLine(code.lines, BigInt(place));
  const { visit } = trail;
  const [reveal, setReveal] = useState({ line: wanted ?? 1, wanted, visit, code });
  if (wanted && (wanted !== reveal.wanted || visit !== reveal.visit))
    setReveal({ line: wanted, wanted, visit, code });
  // A new name makes a new text, in which the person must not lose their place.
  else if (code !== reveal.code) setReveal({ ...reveal, line: cursor, code });

  function onContextMenu(event: MouseEvent, view: EditorView) {
    const { state } = view;
    const point = { x: event.clientX, y: event.clientY };
    const position =
      event.button === 2 ? view.posAtCoords(point, false) : state.selection.main.head;
    event.preventDefault();
    view.dispatch({ selection: { anchor: position } });
    openMenu(event, menuFor(session, spotAt(code, state, position)));
  }

  function rememberPlace() {
    const address = code.lines[cursor - 1]?.address;
    if (address) trail.pointAt(address);
  }

  return (
    <div
      className="panel-fill"
      onClickCapture={rememberPlace}
      onKeyDownCapture={({ key, target }) => {
        if (!(target as Element).closest('.cm-content')) return;
        if (key === 'Backspace') trail.back?.();
        if (key === 'Enter') rememberPlace();
      }}
    >
      <SourceView file={FILE} {...{ lines, marks, reveal, extensions, effects, onContextMenu }} />
    </div>
  );
}
