import { ShieldCheck } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { ProtectionsPanel } from './ProtectionsPanel';

export default definePanel({
  id: 'protections',
  title: 'Protections',
  icon: ShieldCheck,
  component: ProtectionsPanel,
  area: 'bottomRight',
  order: 86,
  needs: 'protections',
  onDemand: true,
});
