import { House } from 'lucide-react';
import { defineFeature, type Command } from '../state/contributions';
import { openPage, START_PAGE } from '../state/tabs';
import { transport } from '../transport';
import { DropTarget } from './DropTarget';
import { chooseStartMode, openFolder, type StartMode } from './startMode';
import { StartScreen } from './StartScreen';

const command = (mode: StartMode, title: string, keys?: string[]): Command => ({
  id: `start.${mode}`,
  title,
  keys,
  menu: 'File',
  group: 'start',
  run() {
    chooseStartMode(mode);
    openPage(START_PAGE);
  },
});

transport.on('showFolder', ({ folder }) => openFolder(folder));

export default defineFeature({
  page: { id: START_PAGE, title: 'Start', icon: House, component: StartScreen },
  overlay: DropTarget,
  commands: [
    command('launch', 'Launch a program…', ['Ctrl+O']),
    command('folder', 'Open a project folder…'),
    command('attach', 'Attach to a process…'),
    command('core', 'Open a core file…'),
    command('remote', 'Connect to a gdbserver…'),
    command('terminal', 'New terminal…'),
  ],
});
