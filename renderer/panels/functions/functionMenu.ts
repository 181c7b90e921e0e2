import { Copy, MessageSquareText, Network, Pencil } from 'lucide-react';
import type { FunctionInfo } from '../../../protocol';
import type { Session } from '../../state/session';
import { copyText } from '../../state/toasts';
import { askForComment, askForName } from '../../widgets/annotationForms';
import { codeViewItems, referencesItem } from '../../widgets/code/codeViews';
import type { MenuItem } from '../../widgets/Menu';

/** Opens a function's source if it has any, and else its machine code. */
export async function goTo(session: Session, address: string): Promise<void> {
  const symbol = await session.act('lookup', { location: address });
  if (symbol?.file) session.reveal('source', { file: symbol.file, line: symbol.line });
  else if (symbol) session.revealCode(address);
}

async function breakAt(session: Session, { address }: FunctionInfo): Promise<void> {
  const symbol = await session.act('lookup', { location: address });
  if (!symbol) return;
  // At a line gdb stops past the prologue, where the arguments can be read.
  await session.act('break', {
    location: symbol.file ? `${symbol.file}:${symbol.line}` : `*${address}`,
  });
}

export function functionMenu(session: Session, info: FunctionInfo): MenuItem[] {
  const location = info.address;
  return [
    { label: 'Show calls', icon: Network, run: () => session.reveal('function', { location }) },
    referencesItem(session, location),
    ...codeViewItems(session, location),
    { label: 'Add breakpoint', run: () => breakAt(session, info) },
    'separator',
    { label: 'Rename…', icon: Pencil, run: () => askForName(session, info) },
    { label: 'Comment…', icon: MessageSquareText, run: () => askForComment(session, location) },
    'separator',
    { label: 'Copy name', icon: Copy, run: () => copyText(info.name) },
    { label: 'Copy address', run: () => copyText(location) },
  ];
}
