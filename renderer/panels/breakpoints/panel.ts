import { CircleDot } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { BreakpointsPanel } from './BreakpointsPanel';

export default definePanel({
  id: 'breakpoints',
  title: 'Breakpoints',
  icon: CircleDot,
  component: BreakpointsPanel,
  area: 'leftBottom',
  order: 10,
  needs: 'break',
});
