import { Decoration, EditorView } from '@codemirror/view';
import { useEffect, useState } from 'react';
import type { Result } from '../../protocol';
import { transport } from '../transport';
import type { Side } from './store';

export type Alignment = Result<'alignSources'>;

const SAME: Alignment = { changes: [], anchors: [] };
const EDITED = Decoration.line({ class: 'compare-edited' });

/** How the lines of two files correspond. It is read again with each new `revision`. */
export function useAlignment(revision: number, left?: string, right?: string): Alignment {
  const [known, setKnown] = useState<{ key: string; alignment: Alignment }>();
  const key = `${left}\n${right}`;
  useEffect(() => {
    if (!left || !right || left === right) return undefined;
    const request = new AbortController();
    // Without an alignment the two still scroll together, line for line.
    transport.call('alignSources', { left, right }, { signal: request.signal }).then(
      (alignment) => setKnown({ key, alignment }),
      () => {},
    );
    return () => request.abort();
  }, [left, right, key, revision]);
  return known?.key === key ? known.alignment : SAME;
}

export function editedLines(lines: number[]) {
  return EditorView.decorations.compute([], ({ doc }) =>
    Decoration.set(
      lines.filter((line) => line <= doc.lines).map((line) => EDITED.range(doc.line(line).from)),
    ),
  );
}

/** Brings the line in the middle of `from` level with its counterpart in `to`. */
export function scrollAlong(
  side: Side,
  from: EditorView,
  to: EditorView,
  { anchors }: Alignment,
): void {
  const [own, theirs] = side === 'left' ? [0, 1] : [1, 0];
  const { scrollTop, scrollLeft, clientHeight } = from.scrollDOM;
  const block = from.lineBlockAtHeight(scrollTop + clientHeight / 2);
  const line = from.state.doc.lineAt(block.from).number;
  const anchor = anchors.findLast((each) => each[own]! <= line);
  const wanted = line + (anchor ? anchor[theirs]! - anchor[own]! : 0);
  const counterpart = to.state.doc.line(Math.max(1, Math.min(wanted, to.state.doc.lines)));
  to.scrollDOM.scrollTo(scrollLeft, scrollTop + to.lineBlockAt(counterpart.from).top - block.top);
}
