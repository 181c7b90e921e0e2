import { GitCompareArrows } from 'lucide-react';
import { defineFeature } from '../state/contributions';
import { openPage } from '../state/tabs';
import { ComparePage } from './ComparePage';
import { COMPARE_PAGE } from './store';

export default defineFeature({
  page: { id: COMPARE_PAGE, title: 'Compare', icon: GitCompareArrows, component: ComparePage },
  commands: [
    {
      id: 'compare.open',
      title: 'Compare two runs…',
      icon: GitCompareArrows,
      menu: 'File',
      group: 'compare',
      run: () => openPage(COMPARE_PAGE),
    },
  ],
});
