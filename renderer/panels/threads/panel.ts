import { Split } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { ThreadsPanel } from './ThreadsPanel';

export default definePanel({
  id: 'threads',
  title: 'Threads',
  icon: Split,
  component: ThreadsPanel,
  area: 'leftTop',
  order: 20,
  needs: 'threads',
});
