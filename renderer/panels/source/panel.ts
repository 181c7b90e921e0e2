import { FileCode } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { navigationCommands } from './navigation';
import { SourcePanel } from './SourcePanel';

export default definePanel({
  id: 'source',
  title: 'Source',
  icon: FileCode,
  component: SourcePanel,
  area: 'center',
  order: 10,
  needs: 'state',
  reveals: 'source',
  commands: navigationCommands,
});
