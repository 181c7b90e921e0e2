import { formatFrame } from '../../../presentation/frames';
import type { Paint } from '../../../presentation/paint';
import { table } from '../../../presentation/text';
import { formatValue } from '../../../presentation/values';
import type { Register, Result, Value } from '../../../protocol';
import { hexDump } from '../../../presentation/hexDump';
import { withMore } from '../paging';
import { methodVerb, type Verb } from '../verb';

const group = 'Inspection';

function renderVariables({ variables, more }: Result<'locals'>, paint: Paint): string {
  const lines = variables.map((value) => formatValue(value, paint));
  return withMore(lines.join('\n') || 'none', more, paint);
}

const renderValue = (value: Value) => value.value;

function renderRegisters(registers: Register[], paint: Paint): string {
  return table(registers.map(({ name, value }) => [paint('cyan', name), value]));
}

const range = ({ start, end }: { start?: string; end?: string }) =>
  start ? `${start}-${end}` : '';

export const inspectionVerbs: Verb[] = [
  methodVerb('backtrace', {
    usage: 'bt',
    aliases: ['backtrace'],
    group,
    examples: ['drive bt', 'drive bt --start 50 --count 10', 'drive bt --thread 2'],
    render: ({ frames, more }, paint) =>
      withMore(table(frames.map((f) => [`#${f.level}`, formatFrame(f, paint)])), more, paint),
  }),
  methodVerb('locals', {
    usage: 'locals',
    group,
    examples: ['drive locals', 'drive locals --frame 1 --format hex'],
    render: renderVariables,
  }),
  methodVerb('arguments', {
    usage: 'args',
    group,
    examples: ['drive args --frame 1'],
    render: renderVariables,
  }),
  methodVerb('globals', {
    usage: 'globals [filter]',
    group,
    examples: ['drive globals', 'drive globals --all config'],
    render: renderVariables,
  }),
  methodVerb('evaluate', {
    usage: 'print <expression>',
    aliases: ['p'],
    group,
    examples: [
      "drive print 'node->key'",
      'drive print flags --format binary',
      'drive print buffer --length 16',
    ],
    render: renderValue,
  }),
  methodVerb('children', {
    usage: 'children [expression]',
    group,
    examples: ['drive children node', 'drive children samples --start 999990'],
    render: ({ children, more }, paint) => renderVariables({ variables: children, more }, paint),
  }),
  methodVerb('setValue', {
    usage: 'set <expression> <value>',
    group,
    rename: { ref: false, index: false },
    examples: ['drive set total 0', 'drive set --frame 1 -- limit -1'],
    render: formatValue,
  }),
  methodVerb('registers', {
    usage: 'regs',
    aliases: ['registers'],
    group,
    examples: ['drive regs', 'drive regs --group vector'],
    render: ({ registers }, paint) => renderRegisters(registers, paint),
  }),
  methodVerb('setRegister', {
    usage: 'set-reg <name> <value>',
    group,
    examples: ['drive set-reg rax 0x10'],
    render: (register, paint) => renderRegisters([register], paint),
  }),
  methodVerb('readMemory', {
    usage: 'memory <address>',
    group,
    examples: ["drive memory '$sp'", "drive memory '&header' --length 64"],
    render: hexDump,
  }),
  methodVerb('writeMemory', {
    usage: 'write-memory <address> <hex>',
    group,
    examples: ['drive write-memory buffer 414200'],
    render: ({ address, length }) => `wrote ${length} byte${length === 1 ? '' : 's'} at ${address}`,
  }),
  methodVerb('memoryMap', {
    usage: 'maps',
    group,
    examples: ['drive maps'],
    render: ({ regions }) =>
      table(regions.map((r) => [range(r), r.permissions ?? '', r.section ?? r.path ?? ''])),
  }),
  methodVerb('waits', {
    usage: 'waits',
    group,
    examples: ['drive waits'],
    render: ({ waits }) =>
      waits.map(({ thread, summary }) => `thread ${thread} ${summary}`).join('\n') || 'none',
  }),
  methodVerb('threads', {
    usage: 'threads',
    group,
    examples: ['drive threads'],
    render: ({ threads, more }, paint) => {
      const rows = threads.map(({ selected, id, tid, name, running, frame }) => [
        `${selected ? '*' : ' '} ${id}`,
        `tid ${tid}`,
        name ?? '',
        frame ? formatFrame(frame, paint) : running ? 'running' : '',
      ]);
      return withMore(table(rows) || 'none', more, paint);
    },
  }),
  methodVerb('inferiors', {
    usage: 'inferiors',
    group,
    examples: ['drive inferiors'],
    render: ({ processes }) =>
      table(
        processes.map(({ selected, id, pid, program }) => [
          `${selected ? '*' : ' '} ${id}`,
          pid ? `pid ${pid}` : 'not running',
          program ?? '',
        ]),
      ),
  }),
  methodVerb('libraries', {
    usage: 'libraries',
    group,
    examples: ['drive libraries'],
    render: ({ libraries }, paint) =>
      table(
        libraries.map((library) => [
          range(library),
          library.path,
          library.debugInfo ? '' : paint('dim', 'no debug information'),
        ]),
      ) || 'none',
  }),
  methodVerb('sourceFiles', {
    usage: 'sources [filter]',
    group,
    examples: ['drive sources', 'drive sources --all malloc'],
    render: ({ files, more }, paint) => withMore(files.join('\n') || 'none', more, paint),
  }),
];
