import { Quote } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { StringsPanel } from './StringsPanel';

export default definePanel({
  id: 'strings',
  title: 'Strings',
  icon: Quote,
  component: StringsPanel,
  area: 'bottom',
  order: 80,
  needs: 'strings',
  onDemand: true,
});
