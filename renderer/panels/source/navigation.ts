import { openSearchPanel } from '@codemirror/search';
import type { EditorState, Extension } from '@codemirror/state';
import { EditorView, ViewPlugin } from '@codemirror/view';
import { ArrowLeft, Search, SquareFunction } from 'lucide-react';
import type { SessionCommand } from '../../state/contributions';
import type { Session } from '../../state/session';
import { toast } from '../../state/toasts';
import { goBack, jumpTo } from '../../state/trail';
import { showQuickOpen } from '../../widgets/QuickOpen';

const editors = new WeakMap<Session, EditorView>();

/** The name at a position, if it is being called there. */
export function calleeAt(state: EditorState, position: number): string | undefined {
  const word = state.wordAt(position);
  if (!word || !/^\s*\(/.test(state.sliceDoc(word.to, word.to + 4))) return undefined;
  const name = state.sliceDoc(word.from, word.to);
  return /^(if|for|while|switch|return|sizeof)$/.test(name) ? undefined : name;
}

/** Where gdb cannot place the name alone, as with overloads, the candidates are listed. */
export async function goToDefinition(session: Session, name: string): Promise<void> {
  const symbol = await session.call('lookup', { location: name }).catch(() => undefined);
  if (symbol?.file) jumpTo(session, symbol.file, symbol.line);
  else showQuickOpen(session, name);
}

export function findInFile(session: Session): void {
  session.showPanel('source');
  const editor = editors.get(session);
  if (editor) openSearchPanel(editor);
}

/** Lets the commands below reach the editor, and Ctrl+click follow a call. */
export function navigation(session: Session): Extension {
  return [
    ViewPlugin.define((view) => {
      editors.set(session, view);
      return { destroy: () => editors.delete(session) };
    }),
    EditorView.domEventHandlers({
      click({ ctrlKey, metaKey }, { state }) {
        const name = (ctrlKey || metaKey) && calleeAt(state, state.selection.main.head);
        if (name && session.supports('lookup')) void goToDefinition(session, name);
      },
    }),
  ];
}

const inMenu = { menu: 'File', group: 'open' } as const;

export const navigationCommands: SessionCommand[] = [
  {
    ...inMenu,
    id: 'source.find',
    title: 'Find in this file',
    icon: Search,
    keys: ['Ctrl+F'],
    run: findInFile,
  },
  {
    ...inMenu,
    id: 'source.definition',
    title: 'Go to definition',
    icon: SquareFunction,
    keys: ['F12'],
    needs: 'lookup',
    run(session) {
      const state = editors.get(session)?.state;
      const name = state && calleeAt(state, state.selection.main.head);
      return name ? goToDefinition(session, name) : toast('Put the cursor on a call first.');
    },
  },
  {
    ...inMenu,
    id: 'source.back',
    title: 'Go back',
    icon: ArrowLeft,
    keys: ['Ctrl+Alt+-'],
    when: ({ trail }) => trail.length > 0,
    run: goBack,
  },
];
