import { Waypoints } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { ReferencesPanel } from './ReferencesPanel';

export default definePanel({
  id: 'references',
  title: 'References',
  icon: Waypoints,
  component: ReferencesPanel,
  area: 'bottomRight',
  order: 81,
  needs: 'xrefs',
  onDemand: true,
  reveals: 'references',
});
