import { RangeSet, StateEffect, StateField, type Extension, type Text } from '@codemirror/state';
import {
  gutter,
  GutterMarker,
  lineNumbers,
  type BlockInfo,
  type EditorView,
} from '@codemirror/view';
import { settingsOf } from '../../../presentation/breakpoints';
import type { Breakpoint } from '../../../protocol';
import { dotClass } from '../BreakpointDot';

class Dot extends GutterMarker {
  constructor(
    readonly className: string,
    readonly title: string,
    readonly line: number,
  ) {
    super();
  }

  override eq(other: Dot): boolean {
    return (
      this.className === other.className && this.title === other.title && this.line === other.line
    );
  }

  override toDOM(): Node {
    const dot = Object.assign(document.createElement('span'), {
      className: this.className,
      title: this.title,
    });
    dot.dataset.line = String(this.line);
    return dot;
  }
}

export const setBreakpoints = StateEffect.define<{ file: string; breakpoints: Breakpoint[] }>();

/** One dot a line, where the debugger bound the breakpoint; an enabled one wins. */
function dotsOf(doc: Text, file: string, breakpoints: Breakpoint[]): RangeSet<Dot> {
  const byLine = new Map<number, Breakpoint>();
  for (const breakpoint of breakpoints) {
    for (const { file: where, line } of breakpoint.locations) {
      if (where === file && line && line <= doc.lines && !byLine.get(line)?.enabled)
        byLine.set(line, breakpoint);
    }
  }
  const dots = [...byLine].map(([line, breakpoint]) => {
    const title = [`${breakpoint.kind} ${breakpoint.number}`, ...settingsOf(breakpoint)].join('\n');
    return new Dot(dotClass(breakpoint), title, line).range(doc.line(line).from);
  });
  return RangeSet.of(dots, true);
}

const dots = StateField.define<RangeSet<Dot>>({
  create: () => RangeSet.of([]),
  update(value, { effects, newDoc }) {
    for (const effect of effects) {
      if (effect.is(setBreakpoints))
        return dotsOf(newDoc, effect.value.file, effect.value.breakpoints);
    }
    return value;
  },
});

/** A click on the gutter or on a line number calls `toggle`. */
export function breakpointGutter(toggle: (line: number) => void): Extension {
  const domEventHandlers = {
    click(view: EditorView, block: BlockInfo) {
      toggle(view.state.doc.lineAt(block.from).number);
      return true;
    },
  };
  return [
    dots,
    gutter({
      class: 'breakpoint-gutter',
      markers: (view) => view.state.field(dots),
      renderEmptyElements: true,
      domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
  ];
}
