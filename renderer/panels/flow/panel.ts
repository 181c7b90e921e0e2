import { Workflow } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { FlowPanel } from './FlowPanel';

export default definePanel({
  id: 'flow',
  title: 'Control flow',
  icon: Workflow,
  component: FlowPanel,
  area: 'aside',
  order: 82,
  needs: 'cfg',
  onDemand: true,
  reveals: 'flow',
});
