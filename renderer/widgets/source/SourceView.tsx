import { standardKeymap } from '@codemirror/commands';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, Text } from '@codemirror/state';
import type { Extension, StateEffect, TransactionSpec } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { useImperativeHandle, useLayoutEffect, useRef, type MouseEvent, type Ref } from 'react';
import { highlighting } from './highlighting';
import { lineMarks, setLineMarks, type LineMark } from './lineMarks';
import './source.css';

export type { LineMark };

interface SourceViewProps {
  /** Chooses the highlighting, and names the view. */
  file: string;
  /** Keep the array: a new one is a new document. */
  lines: readonly string[];
  marks?: readonly LineMark[];
  /** Each new object brings its line into view and puts the cursor there. */
  reveal?: { line: number };
  /** More behaviour, such as gutters. Keep the value: a new one is a new document. */
  extensions?: Extension;
  /** For the state fields of `extensions`; sent with the marks whenever either changes. */
  effects?: readonly StateEffect<unknown>[];
  onContextMenu?: (event: MouseEvent, view: EditorView) => void;
  ref?: Ref<() => EditorView>;
}

/** Lines closer than this to an edge count as out of view, so that a stop always has context. */
const CONTEXT_LINES = 2;
const LINES_SAMPLED = 500;

const documents = new WeakMap<readonly string[], Text>();

function documentOf(lines: readonly string[]): Text {
  const doc = documents.get(lines) ?? Text.of(lines.length > 0 ? lines : ['']);
  documents.set(lines, doc);
  return doc;
}

/** GNU sources, such as libstdc++, indent by 2, 4 and 6 spaces and then by a tab that stands for 8. */
function tabSizeOf(lines: readonly string[]): number {
  return lines.slice(0, LINES_SAMPLED).some((line) => /^ {6}[^\s*]/.test(line)) ? 8 : 4;
}

function createState(file: string, lines: readonly string[], extensions: Extension = []) {
  return EditorState.create({
    doc: documentOf(lines),
    extensions: [
      extensions,
      EditorState.readOnly.of(true),
      EditorState.tabSize.of(tabSizeOf(lines)),
      EditorView.contentAttributes.of({ 'aria-label': `Source of ${file}`, tabindex: '0' }),
      lineNumbers(),
      lineMarks,
      highlighting(file),
      highlightActiveLine(),
      highlightSpecialChars(),
      highlightSelectionMatches({ minSelectionLength: 2 }),
      search({
        top: true,
        scrollToMatch: (range) => EditorView.scrollIntoView(range, { y: 'center' }),
      }),
      keymap.of([...searchKeymap, ...standardKeymap]),
    ],
  });
}

/** Scrolls unless the line is well inside `box`, which is as last measured: asking the DOM is slow. */
function goToLine(
  view: EditorView,
  line: number,
  box?: { top: number; height: number },
): TransactionSpec {
  const { doc } = view.state;
  const { from } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  const { top, bottom } = view.lineBlockAt(from);
  const margin = CONTEXT_LINES * view.defaultLineHeight;
  const inView =
    box && top >= box.top + (box.top > 0 ? margin : 0) && bottom <= box.top + box.height - margin;
  return {
    selection: { anchor: from },
    effects: inView ? [] : EditorView.scrollIntoView(from, { y: 'center' }),
  };
}

/** A read-only, highlighted and searchable source file of any size. */
export function SourceView({ ref, ...props }: SourceViewProps) {
  const { file, lines, marks, reveal, extensions, effects, onContextMenu } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const box = useRef({ top: 0, height: 0 });
  const revealed = useRef<typeof reveal>(undefined);

  useLayoutEffect(() => {
    const created = new EditorView({ parent: parent.current! });
    const { scrollDOM } = created;
    const measure = () =>
      (box.current = { top: scrollDOM.scrollTop, height: scrollDOM.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(scrollDOM);
    scrollDOM.addEventListener('scroll', measure, { passive: true });
    view.current = created;
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, []);

  useImperativeHandle(ref, () => () => view.current!, []);

  useLayoutEffect(() => {
    view.current!.setState(createState(file, lines, extensions));
    revealed.current = undefined;
  }, [file, lines, extensions]);

  // One transaction, because each makes CodeMirror lay the page out.
  useLayoutEffect(() => {
    const editor = view.current!;
    const specs: TransactionSpec[] = [
      { effects: [setLineMarks.of(marks ?? []), ...(effects ?? [])] },
    ];
    if (reveal && reveal !== revealed.current) {
      specs.push(goToLine(editor, reveal.line, revealed.current && box.current));
      revealed.current = reveal;
    }
    editor.dispatch(...specs);
  }, [file, lines, extensions, marks, effects, reveal]);

  return (
    <div
      ref={parent}
      className="source-view"
      onContextMenu={(event) => onContextMenu?.(event, view.current!)}
    />
  );
}
