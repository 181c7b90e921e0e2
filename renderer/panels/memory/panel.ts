import { MemoryStick } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { MemoryPanel } from './MemoryPanel';

export default definePanel({
  id: 'memory',
  title: 'Memory',
  icon: MemoryStick,
  component: MemoryPanel,
  area: 'center',
  order: 30,
  needs: 'readMemory',
  reveals: 'memory',
});
