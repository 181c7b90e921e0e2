import { Eye } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { WatchPanel } from './WatchPanel';

export default definePanel({
  id: 'watch',
  title: 'Watches',
  icon: Eye,
  component: WatchPanel,
  area: 'rightBottom',
  order: 10,
  needs: 'evaluate',
});
