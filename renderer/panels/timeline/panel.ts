import { History } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { TimelinePanel } from './TimelinePanel';

export default definePanel({
  id: 'timeline',
  title: 'Timeline',
  icon: History,
  component: TimelinePanel,
  area: 'leftBottom',
  order: 20,
  needs: 'state',
});
