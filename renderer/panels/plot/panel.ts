import { ChartLine } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { PlotPanel } from './PlotPanel';

export default definePanel({
  id: 'plot',
  title: 'Plot',
  icon: ChartLine,
  component: PlotPanel,
  area: 'rightBottom',
  order: 20,
  needs: 'children',
  reveals: 'plot',
});
