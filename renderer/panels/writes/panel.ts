import { Footprints } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { WritesPanel } from './WritesPanel';

export default definePanel({
  id: 'writes',
  title: 'Writes',
  icon: Footprints,
  component: WritesPanel,
  area: 'bottom',
  order: 60,
  needs: 'why',
  onDemand: true,
});
