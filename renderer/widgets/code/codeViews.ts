// The ways from an address to each view of it.
import { Binary, Braces, Workflow, Waypoints } from 'lucide-react';
import { clip } from '../../../presentation/text';
import type { Session } from '../../state/session';
import type { MenuItem } from '../Menu';

export const CODE_VIEWS = {
  code: { label: 'Disassemble', icon: Binary, needs: 'disassemble' },
  decompiled: { label: 'Decompile', icon: Braces, needs: 'decompiled' },
  flow: { label: 'Show control flow', icon: Workflow, needs: 'cfg' },
} as const;
export type CodeView = keyof typeof CODE_VIEWS;

/** Those that a session has, but for the one that the person is in. */
export const codeViewsOf = (session: Session, from?: CodeView): CodeView[] =>
  (Object.keys(CODE_VIEWS) as CodeView[]).filter(
    (kind) => kind !== from && session.supports(CODE_VIEWS[kind].needs),
  );

export const codeViewItems = (session: Session, location: string, from?: CodeView): MenuItem[] =>
  codeViewsOf(session, from).map((kind) => {
    const { label, icon } = CODE_VIEWS[kind];
    return { label, icon, run: () => session.reveal(kind, { location }) };
  });

export const referencesItem = (session: Session, location: string, name?: string): MenuItem =>
  session.supports('xrefs') && {
    label: name ? `References to ${clip(name, 30)}` : 'Show references',
    icon: Waypoints,
    run: () => session.reveal('references', { location }),
  };

/** For an address in the running program's memory. */
export const addressItems = (session: Session, address: string): MenuItem[] => [
  session.supports('pointers') && {
    label: 'Follow the pointers there',
    run: () => session.reveal('pointers', { address }),
  },
  session.supports('searchMemory') && {
    label: 'Find pointers to it',
    run: () => session.reveal('memorySearch', { pattern: address, kind: 'pointer' }),
  },
  session.supports('heap') && {
    label: 'Find its heap chunk',
    run: () => session.reveal('heap', { holding: address }),
  },
];
