import { Ruler } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { LayoutPanel } from './LayoutPanel';

export default definePanel({
  id: 'typeLayout',
  title: 'Type layout',
  icon: Ruler,
  component: LayoutPanel,
  area: 'bottomRight',
  order: 70,
  needs: 'layout',
  onDemand: true,
  reveals: 'layout',
});
