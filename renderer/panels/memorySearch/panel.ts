import { ScanSearch } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { MemorySearchPanel } from './MemorySearchPanel';

export default definePanel({
  id: 'memorySearch',
  title: 'Search memory',
  icon: ScanSearch,
  component: MemorySearchPanel,
  area: 'bottomRight',
  order: 85,
  needs: 'searchMemory',
  onDemand: true,
  reveals: 'memorySearch',
});
