import { Globe } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { GlobalsPanel } from './GlobalsPanel';

export default definePanel({
  id: 'globals',
  title: 'Globals',
  icon: Globe,
  component: GlobalsPanel,
  area: 'rightTop',
  order: 20,
  needs: 'globals',
});
