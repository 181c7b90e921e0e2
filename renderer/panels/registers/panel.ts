import { Cpu } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { RegistersPanel } from './RegistersPanel';

export default definePanel({
  id: 'registers',
  title: 'Registers',
  icon: Cpu,
  component: RegistersPanel,
  area: 'rightTop',
  order: 30,
  needs: 'registers',
});
