import { MapIcon } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { MemoryMapPanel } from './MemoryMapPanel';

export default definePanel({
  id: 'memoryMap',
  title: 'Memory map',
  icon: MapIcon,
  component: MemoryMapPanel,
  area: 'center',
  order: 40,
  needs: 'memoryMap',
});
