import {
  Columns2,
  FolderOpen,
  LayoutDashboard,
  Monitor,
  SunMoon,
  X,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import type { Command, SessionCommand } from '../state/contributions';
import { DEFAULT_FONT_SIZE, savePreferences, toggleTheme, zoomBy } from '../state/preferences';
import { cycleTabs, toggleSideBySide } from '../state/tabs';
import { showQuickOpen } from '../widgets/QuickOpen';
import { closeSession } from './closeSession';
import { focusNextPanel } from './focus';
import { resetLayouts } from './layouts';

const inMenu = (group: string, commands: Command[]): Command[] =>
  commands.map((command) => ({ ...command, menu: 'View', group }));

export const viewCommands: Command[] = [
  ...inMenu('layout', [
    {
      id: 'view.split',
      title: 'Toggle side by side',
      icon: Columns2,
      keys: ['Ctrl+\\'],
      run: toggleSideBySide,
    },
    {
      id: 'view.nextTab',
      title: 'Next tab',
      keys: ['Ctrl+PageDown', 'Ctrl+Tab'],
      run: () => cycleTabs(1),
    },
    {
      id: 'view.previousTab',
      title: 'Previous tab',
      keys: ['Ctrl+PageUp', 'Ctrl+Shift+Tab'],
      run: () => cycleTabs(-1),
    },
    {
      id: 'view.nextPanel',
      title: 'Focus the next panel',
      keys: ['F6'],
      run: () => focusNextPanel(1),
    },
    {
      id: 'view.previousPanel',
      title: 'Focus the previous panel',
      keys: ['Shift+F6'],
      run: () => focusNextPanel(-1),
    },
    { id: 'view.resetLayout', title: 'Reset layout', icon: LayoutDashboard, run: resetLayouts },
  ]),
  ...inMenu('appearance', [
    {
      id: 'view.zoomIn',
      title: 'Zoom in',
      icon: ZoomIn,
      keys: ['Ctrl+=', 'Ctrl++', 'Ctrl+Shift++'],
      run: () => zoomBy(1),
    },
    {
      id: 'view.zoomOut',
      title: 'Zoom out',
      icon: ZoomOut,
      keys: ['Ctrl+-'],
      run: () => zoomBy(-1),
    },
    {
      id: 'view.zoomReset',
      title: 'Reset zoom',
      keys: ['Ctrl+0'],
      run: () => savePreferences({ fontSize: DEFAULT_FONT_SIZE }),
    },
    { id: 'view.theme', title: 'Switch between light and dark', icon: SunMoon, run: toggleTheme },
    {
      id: 'view.systemTheme',
      title: "Follow the system's theme",
      icon: Monitor,
      run: () => savePreferences({ theme: 'system' }),
    },
  ]),
];

export const fileCommands: SessionCommand[] = [
  {
    id: 'view.quickOpen',
    title: 'Open a file or function…',
    icon: FolderOpen,
    keys: ['Ctrl+P'],
    menu: 'File',
    group: 'open',
    needs: 'sourceFiles',
    run: (session) => showQuickOpen(session),
  },
  {
    id: 'view.goToLine',
    title: 'Go to line…',
    keys: ['Ctrl+G'],
    menu: 'File',
    group: 'open',
    needs: 'state',
    run: (session) => showQuickOpen(session, ':'),
  },
  {
    id: 'session.close',
    title: 'End this session',
    icon: X,
    menu: 'File',
    group: 'close',
    run: closeSession,
  },
];
