import { AppWindow, SquareTerminal } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { copyText } from '../../state/toasts';
import { MainPanel, ProgramPanel } from './TerminalPanel';

export default [
  definePanel({
    id: 'main',
    title: 'Console',
    icon: SquareTerminal,
    component: MainPanel,
    area: 'bottom',
    order: 0,
    available: ({ info }) => info.panes.includes('main'),
    commands: [
      {
        id: 'terminal.copyAttachCommand',
        title: 'Copy the command that attaches from a terminal',
        when: ({ info }) => info.attachCommand !== undefined,
        run: ({ view }) => copyText(view.info.attachCommand ?? ''),
      },
    ],
  }),
  definePanel({
    id: 'program',
    title: 'Program',
    icon: AppWindow,
    component: ProgramPanel,
    area: 'bottomRight',
    order: 0,
    available: ({ info }) => info.panes.includes('program'),
  }),
];
