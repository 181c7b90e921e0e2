import {
  formatDefinition,
  formatLayout,
  formatMatch,
  searchGap,
} from '../../../presentation/navigation';
import { withMore } from '../paging';
import { methodVerb, type Verb } from '../verb';

const group = 'Inspection';

export const navigationVerbs: Verb[] = [
  methodVerb('definition', {
    usage: 'definition <name>',
    group,
    examples: ['drive definition Node', "drive definition 'n->next' --file list.c --line 40"],
    render: ({ definitions }, paint) =>
      definitions.map((each) => formatDefinition(each, paint)).join('\n'),
  }),
  methodVerb('layout', {
    usage: 'layout <type>',
    group,
    examples: ["drive layout 'struct packet'", 'drive layout cart.items'],
    render: formatLayout,
  }),
  methodVerb('search', {
    usage: 'search <pattern>',
    group,
    examples: ['drive search --word refcount', "drive search --regex 'free\\(.*name'"],
    render(result, paint) {
      const rows = result.matches.map((each) => formatMatch(each, paint)).join('\n');
      const found = withMore(rows || `No match in ${result.searched} files.`, result.more, paint);
      return [found, searchGap(result)].filter(Boolean).join('\n');
    },
  }),
];
