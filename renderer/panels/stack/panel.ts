import { Layers } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { StackPanel } from './StackPanel';

export default definePanel({
  id: 'stack',
  title: 'Stack',
  icon: Layers,
  component: StackPanel,
  area: 'leftTop',
  order: 10,
  needs: 'backtrace',
});
