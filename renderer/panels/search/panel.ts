import { TextSearch } from 'lucide-react';
import { definePanel } from '../../state/contributions';
import { SearchPanel } from './SearchPanel';

export default definePanel({
  id: 'search',
  title: 'Search',
  icon: TextSearch,
  component: SearchPanel,
  area: 'bottomRight',
  order: 60,
  needs: 'declarations',
  onDemand: true,
  reveals: 'search',
  commands: [
    {
      id: 'search.sources',
      title: "Search the program's sources",
      icon: TextSearch,
      keys: ['Ctrl+Shift+F'],
      menu: 'File',
      group: 'open',
      needs: 'declarations',
      run: (session) => session.reveal('search', {}),
    },
  ],
});
