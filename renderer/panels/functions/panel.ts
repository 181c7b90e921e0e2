import { SquareFunction } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { FunctionsPanel } from './FunctionsPanel';

export default definePanel({
  id: 'functions',
  title: 'Functions',
  icon: SquareFunction,
  component: FunctionsPanel,
  area: 'leftTop',
  order: 30,
  needs: 'functions',
  reveals: 'function',
});
