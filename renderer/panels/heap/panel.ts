import { Blocks } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { HeapPanel } from './HeapPanel';

export default definePanel({
  id: 'heap',
  title: 'Heap',
  icon: Blocks,
  component: HeapPanel,
  area: 'center',
  order: 83,
  needs: 'heap',
  onDemand: true,
  reveals: 'heap',
});
