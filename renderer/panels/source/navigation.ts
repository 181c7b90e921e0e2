import { openSearchPanel } from '@codemirror/search';
import type { EditorState, Extension } from '@codemirror/state';
import { EditorView, ViewPlugin } from '@codemirror/view';
import { ArrowLeft, Search, SquareFunction } from 'lucide-react';
import type { SessionCommand } from '../../state/contributions';
import type { Session } from '../../state/session';
import { toast } from '../../state/toasts';
import { goBack } from '../../state/trail';
import { goToDefinition } from '../../widgets/Definitions';

const editors = new WeakMap<Session, EditorView>();

const KEYWORDS =
  /^(\d.*|if|else|for|while|do|switch|case|break|return|sizeof|const|static|struct|void|int|char|let|fn)$/;
const OWNERS = /(\b(struct|union|enum) +|(\w+(\[\w+\])*(\.|->|::))*)$/;

/** The name at a position, with whatever it is a member of. */
export function nameAt(state: EditorState, position: number): string | undefined {
  const word = state.wordAt(position);
  const name = word && state.sliceDoc(word.from, word.to);
  if (!word || !name || KEYWORDS.test(name)) return undefined;
  const from = Math.max(state.doc.lineAt(position).from, word.from - 200);
  const before = state.sliceDoc(from, word.from);
  const owners = OWNERS.exec(before)![0];
  // A member of what a call returns is not the variable of that name.
  const isOrphan = /(?<!\.)\.$|->$/.test(before.slice(0, before.length - owners.length));
  return (isOrphan ? '().' : '') + owners + name;
}

function followNameAtCursor(session: Session, state: EditorState): boolean {
  const name = nameAt(state, state.selection.main.head);
  const { cursor } = session;
  if (name) void goToDefinition(session, name, cursor && 'file' in cursor ? cursor : undefined);
  return !!name;
}

export function findInFile(session: Session): void {
  session.showPanel('source');
  const editor = editors.get(session);
  if (editor) openSearchPanel(editor);
}

/** Lets the commands below reach the editor, and Ctrl+click follow a name. */
export function navigation(session: Session): Extension {
  return [
    ViewPlugin.define((view) => {
      editors.set(session, view);
      return { destroy: () => editors.delete(session) };
    }),
    EditorView.domEventHandlers({
      click({ ctrlKey, metaKey }, { state }) {
        if ((ctrlKey || metaKey) && session.supports('declarations'))
          followNameAtCursor(session, state);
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
    needs: 'declarations',
    run(session) {
      const state = editors.get(session)?.state;
      if (!state || !followNameAtCursor(session, state)) toast('Put the cursor on a name first.');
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
