import { Variable } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { LocalsPanel } from './LocalsPanel';

export default definePanel({
  id: 'locals',
  title: 'Locals',
  icon: Variable,
  component: LocalsPanel,
  area: 'rightTop',
  order: 10,
  needs: 'locals',
});
