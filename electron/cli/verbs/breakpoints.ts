import { formatBreakpoint } from '../../../presentation/breakpoints';
import { methodVerb, type Verb } from '../verb';

const common = { group: 'Breakpoints', render: formatBreakpoint } as const;
const rename = { condition: 'if', ignoreCount: 'ignore', logMessage: 'log' };

const toggle = (name: string, enabled: boolean) =>
  methodVerb('editBreakpoint', {
    ...common,
    usage: `${name} <number>`,
    summary: `${enabled ? 'Enable' : 'Disable'} a breakpoint`,
    rename: { enabled: false, condition: false, ignoreCount: false, logMessage: false },
    examples: [`drive ${name} 2`],
    params: ({ number }) => ({ number: number as number, enabled }),
  });

export const breakpointVerbs: Verb[] = [
  methodVerb('break', {
    ...common,
    usage: 'break <location>',
    rename: { ...rename, seen: false },
    examples: [
      'drive break main',
      "drive break parser.c:120 --if 'depth > 3'",
      "drive break parser.c:120 --log 'depth is {depth}'",
    ],
  }),
  methodVerb('watch', {
    ...common,
    usage: 'watch <expression>',
    rename,
    examples: ['drive watch total', "drive watch 'node->key' --by-address --access any"],
  }),
  methodVerb('catch', {
    ...common,
    usage: 'catch <event> [filter]',
    rename,
    examples: ['drive catch throw', 'drive catch syscall write'],
  }),
  methodVerb('breakpoints', {
    usage: 'breakpoints',
    group: 'Breakpoints',
    examples: ['drive breakpoints'],
    render: ({ breakpoints }) => breakpoints.map(formatBreakpoint).join('\n') || 'no breakpoints',
  }),
  toggle('enable', true),
  toggle('disable', false),
  methodVerb('editBreakpoint', {
    ...common,
    usage: 'edit-breakpoint <number>',
    rename: { ...rename, enabled: false },
    examples: [
      "drive edit-breakpoint 2 --if 'i == 7'",
      "drive edit-breakpoint 2 --if '' --ignore 100",
    ],
  }),
  methodVerb('deleteBreakpoint', {
    usage: 'delete [number]',
    group: 'Breakpoints',
    examples: ['drive delete 2', 'drive delete --all'],
  }),
];
