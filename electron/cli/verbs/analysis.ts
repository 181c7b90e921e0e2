import * as show from '../../../presentation/binaries';
import type { Paint } from '../../../presentation/paint';
import { withMore } from '../paging';
import { methodVerb, type Verb } from '../verb';

const group = 'Binary';

function page(rows: string[], more: boolean, paint: Paint, notes: (string | undefined)[] = []) {
  const listing = withMore(rows.join('\n') || 'none', more, paint);
  return [listing, ...notes].filter(Boolean).join('\n');
}

export const analysisVerbs: Verb[] = [
  methodVerb('strings', {
    usage: 'strings [filter]',
    group,
    examples: ['drive strings password', 'drive strings --library libcrypto --min-length 20'],
    render: (result, paint) => page(show.stringRows(result, paint), result.more, paint),
  }),
  methodVerb('xrefs', {
    usage: 'xrefs <location>',
    group,
    examples: ['drive xrefs 0x2019', 'drive xrefs strlen'],
    render: (result, paint) =>
      page(show.referenceRows(result, paint), result.more, paint, [result.warning]),
  }),
  methodVerb('cfg', {
    usage: 'cfg [location]',
    group,
    examples: ['drive cfg main', 'drive cfg --instructions'],
    render: (result, paint) => show.blockRows(result, paint).join('\n'),
  }),
  methodVerb('decompile', {
    usage: 'decompile [location]',
    group,
    examples: ['drive decompile main'],
    render: (result, paint) =>
      page(show.decompiledRows(result, paint), false, paint, [result.warning]),
  }),
  methodVerb('nameVariable', {
    usage: 'name-variable <location> <variable> <name>',
    group,
    examples: ['drive name-variable check_licence a0 key'],
    render: ({ name, warning }) => [name, warning].filter(Boolean).join('\n'),
  }),
  methodVerb('installDecompiler', {
    usage: 'install-decompiler',
    group,
    examples: ['drive install-decompiler', 'drive install-decompiler --python python3.12'],
    render: ({ folder }) => `The decompiler is installed in ${folder}.`,
  }),
  methodVerb('protections', {
    usage: 'protections',
    group,
    examples: ['drive protections', 'drive protections --library libc.so'],
    render: (result, paint) => show.protectionRows(result, paint).join('\n'),
  }),
  methodVerb('heap', {
    usage: 'heap [holding]',
    group,
    examples: ['drive heap --state free', "drive heap 'node->name'"],
    render: (result, paint) =>
      page(show.chunkRows(result, paint), result.more, paint, show.heapNotes(result, paint)),
  }),
  methodVerb('pointers', {
    usage: 'pointers [address]',
    group,
    examples: ['drive pointers', 'drive pointers --registers', 'drive pointers argv --count 4'],
    render: (result, paint) => page(show.chainRows(result, paint), result.more, paint),
  }),
  methodVerb('searchMemory', {
    usage: 'search-memory <pattern>',
    group,
    examples: [
      'drive search-memory hunter2 --region heap',
      "drive search-memory --kind bytes 'de ad ?? ef'",
      'drive search-memory --kind pointer node',
    ],
    render: (result, paint) =>
      page(show.matchRows(result, paint), result.more, paint, result.warnings),
  }),
];
