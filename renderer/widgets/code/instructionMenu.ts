import { Copy, MessageSquareText, Network, Pencil } from 'lucide-react';
import type { FunctionInfo, Instruction } from '../../../protocol';
import { breakpointsAt, toggleBreakpoint } from '../../state/breakpoints';
import type { Session } from '../../state/session';
import { copyText } from '../../state/toasts';
import { askForComment, askForName } from '../annotationForms';
import type { MenuItem } from '../Menu';
import { codeViewItems, referencesItem, type CodeView } from './codeViews';

export function instructionMenu(
  session: Session,
  instruction?: Instruction,
  info?: FunctionInfo,
  from: CodeView = 'code',
): MenuItem[] {
  if (!instruction) return [];
  const { address, target, file, line, text, refers } = instruction;
  const hasBreakpoint = breakpointsAt(session.view.breakpoints, { address }).length > 0;
  return [
    {
      label: hasBreakpoint ? 'Remove breakpoint' : 'Add breakpoint',
      keys: 'F9',
      run: () => toggleBreakpoint(session, { address }),
    },
    {
      label: 'Run to here',
      disabled: session.view.target !== 'paused',
      run: () => session.act('runTo', { location: `*${address}` }),
    },
    'separator',
    !!target && {
      label: 'Follow the branch',
      keys: 'Enter',
      run: () => session.reveal(from, { location: target }),
    },
    ...codeViewItems(session, address, from),
    !!file && { label: 'Show the source', run: () => session.reveal('source', { file, line }) },
    { label: 'Show in memory', run: () => session.reveal('memory', { address }) },
    refers && referencesItem(session, refers.address, refers.text),
    info && {
      label: 'Show calls',
      icon: Network,
      run: () => session.reveal('function', { location: info.address }),
    },
    'separator',
    {
      label: 'Comment…',
      icon: MessageSquareText,
      keys: ';',
      run: () => askForComment(session, address),
    },
    info && {
      label: 'Rename function…',
      icon: Pencil,
      keys: 'F2',
      run: () => askForName(session, info),
    },
    'separator',
    { label: 'Copy address', icon: Copy, run: () => copyText(address) },
    { label: 'Copy instruction', run: () => copyText(text) },
  ];
}
