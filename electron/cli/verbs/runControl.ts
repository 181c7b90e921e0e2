import { formatStop } from '../../../presentation/stops';
import { formatHistory } from '../../../presentation/writes';
import type { Stop } from '../../../protocol';
import { parseNumber } from '../flags';
import { EXIT, methodVerb, type Verb } from '../verb';

export const stopStatus = ({ reason }: Stop): number =>
  reason === 'timeout' ? EXIT.stillRunning : EXIT.done;

const settles = { group: 'Run control', render: formatStop, status: stopStatus } as const;

/** `drive next 3` and `drive next --count 3` both work. */
const timesAsCount = ({ times, ...rest }: Record<string, unknown>) =>
  times === undefined ? rest : { ...rest, count: parseNumber(times as string) };

const counted = (method: 'continue' | 'next' | 'step' | 'nexti' | 'stepi', ...examples: string[]) =>
  methodVerb(method, {
    ...settles,
    usage: `${method} [times]`,
    examples: [`drive ${method}`, ...examples],
    params: timesAsCount,
  });

export const runControlVerbs: Verb[] = [
  methodVerb('run', { ...settles, usage: 'run', examples: ['drive run', 'drive run --timeout 0'] }),
  methodVerb('start', { ...settles, usage: 'start', examples: ['drive start'] }),
  counted('continue', 'drive continue --timeout 5 || drive interrupt'),
  counted('next', 'drive next 3 --snapshot', 'drive next --reverse --rerun'),
  counted('step'),
  counted('nexti'),
  counted('stepi'),
  methodVerb('finish', { ...settles, usage: 'finish', examples: ['drive finish'] }),
  methodVerb('until', {
    ...settles,
    usage: 'until [location]',
    examples: ['drive until', 'drive until 42'],
  }),
  methodVerb('runTo', {
    ...settles,
    usage: 'run-to <location>',
    examples: ['drive run-to parser.c:120', 'drive run-to parse_line --hit 1000000'],
  }),
  methodVerb('why', {
    usage: 'why <expression>',
    group: 'Run control',
    examples: ['drive why g.limit', "drive why 'node->next' --count 1 --go"],
    render: formatHistory,
  }),
  methodVerb('rewind', {
    ...settles,
    usage: 'rewind [times]',
    examples: ['drive rewind', 'drive rewind 3'],
    params: timesAsCount,
  }),
  methodVerb('interrupt', { ...settles, usage: 'interrupt', examples: ['drive interrupt'] }),
  methodVerb('wait', { ...settles, usage: 'wait', examples: ['drive wait --timeout 600'] }),
  methodVerb('state', {
    usage: 'where',
    group: 'Run control',
    examples: ['drive where', 'drive where --json --snapshot'],
    render: (result, paint) =>
      formatStop(result, paint) +
      (['idle', 'running'].includes(result.state)
        ? ''
        : `\nthe debugger is ${result.state}${result.question ? `: ${result.question.cause}` : ''}`),
  }),
  methodVerb('select', {
    ...settles,
    usage: 'select',
    examples: ['drive select --frame 1', 'drive select --thread 3'],
  }),
  methodVerb('record', {
    usage: 'record',
    group: 'Run control',
    rename: { enabled: false },
    flags: { '--stop': 'Stop recording' },
    examples: ['drive record && drive next 5 && drive next --reverse', 'drive record --stop'],
    params: ({ stop }) => ({ enabled: !stop }),
    render: ({ recording }) => (recording ? 'recording' : 'not recording'),
  }),
  methodVerb('skip', {
    usage: 'skip',
    group: 'Run control',
    examples: ['drive skip --libraries', "drive skip --function '^log_'"],
    render: ({ output }) => output.trimEnd(),
  }),
  methodVerb('trace', {
    usage: 'trace <location> <expressions...>',
    group: 'Run control',
    rename: { condition: 'if' },
    examples: ["drive trace parser.c:120 depth 'token->text' --count 50"],
    render: ({ hits, stop }, paint) =>
      [
        ...(hits.length > 0 ? [] : ['no hits']),
        ...hits.map(
          ({ hit, values }) =>
            `#${hit} ${Object.entries(values)
              .map(([name, value]) => `${paint('cyan', name)} = ${value}`)
              .join(', ')}`,
        ),
        formatStop(stop, paint),
      ].join('\n'),
    status: ({ timedOut }) => (timedOut ? EXIT.stillRunning : EXIT.done),
  }),
];
