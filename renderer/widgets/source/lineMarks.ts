import { RangeSet, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, gutterLineClass, GutterMarker } from '@codemirror/view';
import type { SessionView } from '../../state/sessionView';
import { statusOf } from '../../state/status';

export interface LineMark {
  line: number;
  /** Where the program is or crashed, where a caller is, where it once was, or where two runs part. */
  kind: 'current' | 'crash' | 'caller' | 'past' | 'difference';
}

/** How to mark the line of the frame that is shown. */
export function markOf(view: SessionView): LineMark['kind'] {
  if (view.past) return 'past';
  if (view.frame?.level) return 'caller';
  return statusOf(view) === 'Crashed' && view.thread === view.stop?.thread ? 'crash' : 'current';
}

class GutterClass extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

export const setLineMarks = StateEffect.define<readonly LineMark[]>();

export const lineMarks = StateField.define({
  create: () => ({ lines: Decoration.none, gutter: RangeSet.empty as RangeSet<GutterMarker> }),
  update(value, { effects, newDoc }) {
    const effect = effects.find((each) => each.is(setLineMarks));
    if (!effect) return value;
    const marks = effect.value
      .filter(({ line }) => line >= 1 && line <= newDoc.lines)
      .map(({ line, kind }) => ({ at: newDoc.line(line).from, line, name: `line-${kind}` }));
    return {
      lines: Decoration.set(
        marks.map(({ at, line, name }) =>
          Decoration.line({ class: name, attributes: { 'data-line': String(line) } }).range(at),
        ),
        true,
      ),
      gutter: RangeSet.of(
        marks.map(({ at, name }) => new GutterClass(name).range(at)),
        true,
      ),
    };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ lines }) => lines),
    gutterLineClass.from(field, ({ gutter }) => gutter),
  ],
});
