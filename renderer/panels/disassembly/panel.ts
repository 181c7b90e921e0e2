import { Binary } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { DisassemblyPanel } from './DisassemblyPanel';

export default definePanel({
  id: 'disassembly',
  title: 'Disassembly',
  icon: Binary,
  component: DisassemblyPanel,
  area: 'center',
  order: 20,
  needs: 'disassemble',
  reveals: 'code',
});
