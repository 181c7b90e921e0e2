import {
  Binary,
  CircleDot,
  CircleEllipsis,
  Copy,
  Eye,
  MessageSquareText,
  SquarePen,
  TextCursor,
} from 'lucide-react';
import { breakpointsAt, locationOf, toggleBreakpoint } from '../../state/breakpoints';
import { openInEditor } from '../../state/editor';
import { canResume, runTo } from '../../state/runControl';
import type { Session } from '../../state/session';
import { copyText } from '../../state/toasts';
import { addWatch } from '../../state/watches';
import { askForBreakpoint, breakpointMenu } from '../../widgets/breakpointForms';
import { nameMenu } from '../../widgets/Definitions';
import type { MenuItem } from '../../widgets/Menu';
import { whoWroteItem } from '../../widgets/whoWroteItem';

interface Target {
  file: string;
  line: number;
  expression?: string;
  name?: string;
  selection: string;
}

export function sourceMenu(
  session: Session,
  { file, line, expression, name, selection }: Target,
): MenuItem[] {
  const place = { file, line };
  const location = locationOf(place);
  const [existing] = breakpointsAt(session.view.breakpoints, place);
  const adding: MenuItem[] = [
    {
      label: 'Add breakpoint',
      icon: CircleDot,
      keys: 'F9',
      run: () => toggleBreakpoint(session, place),
    },
    {
      label: 'Add condition or hit count…',
      icon: CircleEllipsis,
      run: () => askForBreakpoint(session, 'breakpoint', location),
    },
    session.supports('trace') && {
      label: 'Add logpoint…',
      icon: MessageSquareText,
      run: () => askForBreakpoint(session, 'logpoint', location),
    },
  ];
  return [
    ...(existing ? breakpointMenu(session, existing) : session.supports('break') ? adding : []),
    'separator',
    session.supports('runTo') && {
      label: 'Run to this line',
      icon: TextCursor,
      keys: 'Ctrl+F10',
      disabled: !canResume(session.view),
      run: () => runTo(session, place),
    },
    !!expression &&
      session.supports('evaluate') && {
        label: `Watch ${expression}`,
        icon: Eye,
        run: () => addWatch(session, expression),
      },
    !!expression && whoWroteItem(session, { expression }, `Who wrote ${expression}?`),
    ...(name && session.supports('declarations') ? nameMenu(session, name, place) : []),
    session.supports('disassemble') && {
      label: 'Show in disassembly',
      icon: Binary,
      run: () => session.reveal('code', { location }),
    },
    'separator',
    !!selection && { label: 'Copy', icon: Copy, keys: 'Ctrl+C', run: () => copyText(selection) },
    { label: 'Open in editor', icon: SquarePen, run: () => openInEditor(place) },
    { label: 'Copy path and line', run: () => copyText(location) },
  ];
}
