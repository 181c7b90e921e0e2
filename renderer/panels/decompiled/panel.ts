import { Braces } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { DecompiledPanel } from './DecompiledPanel';

export default definePanel({
  id: 'decompiled',
  title: 'Decompiled',
  icon: Braces,
  component: DecompiledPanel,
  area: 'center',
  order: 25,
  needs: 'decompiled',
  onDemand: true,
  reveals: 'decompiled',
});
