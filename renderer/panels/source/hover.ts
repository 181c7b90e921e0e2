import type { EditorState, Extension, Text } from '@codemirror/state';
import { hoverTooltip, tooltips } from '@codemirror/view';
import type { Value } from '../../../protocol';
import type { Session } from '../../state/session';
import { inOneFunction } from './inlineValues';

export interface Hovered {
  element: HTMLElement;
  value: Value;
  revision: number;
}

const LOOK_BACK = 200;
/** What a name is a member of: `items[i].` or `node->next->`. */
const OWNERS = /([A-Za-z_]\w*(\[[\w\s+*.>-]*\])*(\.|->|::))*$/;

/** The selection if the position is in it, else the name there with whatever it is a member of. */
export function expressionAt(state: EditorState, position: number) {
  const span = (from: number, to: number) => ({ from, to, text: state.sliceDoc(from, to) });
  const line = state.doc.lineAt(position);
  const { from, to, empty } = state.selection.main;
  if (!empty && from <= position && position <= to && from >= line.from && to <= line.to)
    return span(from, to);
  const word = state.wordAt(position);
  if (!word || /\d/.test(state.sliceDoc(word.from, word.from + 1))) return undefined;
  const before = state.sliceDoc(Math.max(line.from, word.from - LOOK_BACK), word.from);
  return span(word.from - OWNERS.exec(before)![0].length, word.to);
}

/** A debugger that knows only the selected frame's names is asked only within its function. */
async function evaluateAt(
  session: Session,
  expression: string,
  file: string,
  doc: Text,
  at: number,
) {
  const line = doc.lineAt(at).number;
  if (session.supports('hover')) return session.call('hover', { expression, file, line });
  const { frame } = session.view;
  if (frame?.file !== file || !frame.line || !inOneFunction(doc, line, frame.line))
    return undefined;
  return session.call('evaluate', { expression, pure: true });
}

/** Evaluates what the pointer rests on, with no side effects, and gives `show` a place to draw it. */
export function valueHover(
  session: Session,
  file: string,
  show: (hovered?: Hovered) => void,
): Extension {
  const source: Parameters<typeof hoverTooltip>[0] = async (view, position, side) => {
    const found = expressionAt(view.state, position);
    const { target, past, revision } = session.view;
    if (!found || target !== 'paused' || past || !session.supports('evaluate')) return null;
    if (position === (side < 0 ? found.from : found.to)) return null;
    const answer = await evaluateAt(session, found.text, file, view.state.doc, position).catch(
      () => undefined,
    );
    if (!answer) return null;
    return {
      pos: found.from,
      end: found.to,
      create() {
        const element = Object.assign(document.createElement('div'), { className: 'value-hover' });
        return {
          dom: element,
          mount: () => show({ element, value: { ...answer, name: found.text }, revision }),
          destroy: () => show(undefined),
        };
      },
    };
  };
  // Outside the panel, which would clip it.
  const parent = document.getElementById('root')!;
  return [
    hoverTooltip(source, { hideOn: ({ effects }) => effects.length > 0 }),
    tooltips({ parent }),
  ];
}
