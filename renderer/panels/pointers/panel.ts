import { Route } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { PointersPanel } from './PointersPanel';

export default definePanel({
  id: 'pointers',
  title: 'Pointers',
  icon: Route,
  component: PointersPanel,
  area: 'bottom',
  order: 84,
  needs: 'pointers',
  onDemand: true,
  reveals: 'pointers',
});
