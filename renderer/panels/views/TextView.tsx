import { standardKeymap } from '@codemirror/commands';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { ChevronLeft, ChevronRight, Search } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { countOf } from '../../../presentation/text';
import { wholeText } from '../../../presentation/views';
import type { Result } from '../../../protocol';
import { useSession } from '../../state/context';
import { useQuery } from '../../state/query';
import { IconButton } from '../../widgets/Button';
import { QueryView } from '../../widgets/QueryView';
import { ViewBar, ViewFooter, type ViewProps } from './ViewPanel';
import '../../widgets/source/source.css';

const PAGE = 1 << 22;

interface EditorProps {
  label: string;
  text: string;
  editorRef: RefObject<EditorView | null>;
}

/** Only what differs is replaced, so that the place and the search outlast a step. */
function replaceText(editor: EditorView, text: string): void {
  const old = editor.state.doc.toString();
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const insert = text.slice(from, text.length - tail);
  editor.dispatch({ changes: { from, to: old.length - tail, insert } });
}

function Editor({ label, text, editorRef }: EditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const extensions = [
      EditorState.readOnly.of(true),
      // A carriage return is data, and so is shown.
      EditorState.lineSeparator.of('\n'),
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.lineWrapping,
      lineNumbers(),
      highlightSpecialChars(),
      search({
        top: true,
        scrollToMatch: (range) => EditorView.scrollIntoView(range, { y: 'center' }),
      }),
      keymap.of([...searchKeymap, ...standardKeymap]),
    ];
    const editor = (editorRef.current = new EditorView({ parent: parent.current!, extensions }));
    return () => editor.destroy();
  }, [label, editorRef]);
  useLayoutEffect(() => replaceText(editorRef.current!, text), [label, text, editorRef]);
  return <div ref={parent} className="source-view text-view" />;
}

function summaryOf({ total, next, more, error }: Result<'text'>, start: number): string {
  if (error) return `cut short at ${next.toLocaleString('en')}: ${error}`;
  if (!more && start === 0) return `length ${next.toLocaleString('en')}`;
  const whole = total === undefined ? 'more' : countOf(total, 'character');
  return `${start.toLocaleString('en')} to ${next.toLocaleString('en')} of ${whole}`;
}

export function TextView({ view }: ViewProps) {
  const session = useSession();
  const editor = useRef<EditorView>(null);
  const [starts, setStarts] = useState([0]);
  const { expression, within, length } = view;
  const subject = { expression, within, length, count: PAGE };
  const query = useQuery('text', { ...subject, start: starts[0] }, { follows: 'values' });
  const content = () => wholeText((start) => session.call('text', { ...subject, start }));
  return (
    <>
      <ViewBar view={view} file={query.data && { type: 'txt', content }}>
        <IconButton
          icon={Search}
          label="Search the text"
          keys="Ctrl+F"
          disabled={!query.data}
          onClick={() => openSearchPanel(editor.current!)}
        />
      </ViewBar>
      <QueryView query={query}>
        {(page) => (
          <>
            <Editor label={`Text of ${expression}`} text={page.text} editorRef={editor} />
            <ViewFooter summary={summaryOf(page, starts[0]!)}>
              {(page.more || starts.length > 1) && (
                <>
                  <IconButton
                    icon={ChevronLeft}
                    label="Earlier text"
                    disabled={starts.length === 1}
                    onClick={() => setStarts(starts.slice(1))}
                  />
                  <IconButton
                    icon={ChevronRight}
                    label="Later text"
                    disabled={!page.more || query.stale}
                    onClick={() => setStarts([page.next, ...starts])}
                  />
                </>
              )}
            </ViewFooter>
          </>
        )}
      </QueryView>
    </>
  );
}
