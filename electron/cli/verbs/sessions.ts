import type { Paint } from '../../../presentation/paint';
import { formatStop, withWarnings } from '../../../presentation/stops';
import { table } from '../../../presentation/text';
import type { Result, SessionInfo } from '../../../protocol';
import { methodVerb, type Verb } from '../verb';
import { stopStatus } from './runControl';

export const SPAWN_SPELLINGS = { inputs: 'input', configuration: false } as const;

const spawnVerb = methodVerb('spawn', {
  usage: 'spawn [program] [args...]',
  group: 'Sessions',
  examples: [
    'drive spawn ./server -- --port 8080',
    'drive spawn --name old --env LOG=debug --init ~/gef.py ./server',
    'drive spawn --pid 4242',
    'drive spawn --core core.4242 ./server',
    'drive spawn --remote localhost:2345 ./server',
    "drive spawn --launch 'Debug server'",
    'drive spawn --build make ./server',
    'drive spawn --qemu ./server-aarch64',
  ],
  rename: SPAWN_SPELLINGS,
  render: ({ id, attachCommand, ...rest }, paint) =>
    withWarnings(
      rest,
      attachCommand ? `${id}  ${paint('dim', `# watch it with: ${attachCommand}`)}` : id,
      paint,
    ),
});

export const sessionVerbs: Verb[] = [
  spawnVerb,
  methodVerb('list', {
    usage: 'list',
    aliases: ['ls'],
    group: 'Sessions',
    examples: ['drive list', 'drive list --prune'],
    render: ({ sessions, pruned = [] }, paint) =>
      [
        ...pruned.map((id) => `pruned ${id}`),
        table(sessions.map((session) => listRow(session, paint))) || 'no sessions',
      ].join('\n'),
  }),
  methodVerb('status', {
    usage: 'status',
    group: 'Sessions',
    examples: ['drive status --session old'],
    render: renderStatus,
  }),
  methodVerb('stop', {
    usage: 'stop',
    group: 'Sessions',
    examples: ['drive stop', 'drive stop --mode detach', 'drive stop --all'],
    render: ({ stopped }) => stopped.map((id) => `stopped ${id}`).join('\n'),
  }),
  methodVerb('restart', {
    usage: 'restart',
    group: 'Sessions',
    examples: ['make && drive restart'],
    render: (result, paint) =>
      result.revived
        ? withWarnings(
            result,
            `gdb is back${result.breakpointsLost ? '' : ', with its breakpoints'}`,
            paint,
          )
        : formatStop(result, paint),
    status: stopStatus,
  }),
  methodVerb('processes', {
    usage: 'ps [name]',
    aliases: ['processes'],
    group: 'Sessions',
    examples: ['drive ps nginx', 'drive ps --library libssl'],
    render: ({ processes }) =>
      table(
        processes.map(({ pid, user, command, traced }) => [
          String(pid),
          user,
          (traced ? '(traced) ' : '') + command.slice(0, 200),
        ]),
      ),
  }),
  methodVerb('configure', {
    usage: 'configure [args...]',
    group: 'Sessions',
    examples: ['drive configure --env LOG=debug --stdin input.txt -- --verbose'],
    params: ({ args, ...rest }) => ({
      ...rest,
      args: (args as string[]).length > 0 ? (args as string[]) : undefined,
    }),
  }),
  methodVerb('loadProgram', {
    usage: 'load-program <path>',
    group: 'Sessions',
    examples: ['drive load-program /srv/build/server'],
  }),
  methodVerb('attach', {
    usage: 'attach <pid>',
    group: 'Sessions',
    examples: ['drive attach 4242'],
    render: formatStop,
  }),
  methodVerb('openCore', {
    usage: 'open-core <path>',
    group: 'Sessions',
    examples: ['drive open-core /tmp/core.4242'],
    render: formatStop,
  }),
  methodVerb('connect', {
    usage: 'connect <address>',
    group: 'Sessions',
    examples: ['drive connect localhost:2345'],
    render: formatStop,
  }),
  methodVerb('detach', {
    usage: 'detach',
    group: 'Sessions',
    examples: ['drive detach'],
    render: formatStop,
  }),
  methodVerb('kill', { usage: 'kill', group: 'Sessions', examples: ['drive kill'] }),
  methodVerb('mapSource', {
    usage: 'map-source <from> <to>',
    group: 'Sessions',
    examples: ['drive map-source /build/src ~/project/src'],
  }),
  methodVerb('source', {
    usage: 'source <file>',
    group: 'Inspection',
    examples: ['drive source main.c --start 40 --count 20'],
    render: ({ start, lines, stale }, paint) =>
      [
        ...(stale ? [paint('yellow', 'warning: this file is newer than the program')] : []),
        ...lines.map(
          (line, index) => `${paint('dim', String(start + index).padStart(5))}  ${line}`,
        ),
      ].join('\n'),
  }),
];

function listRow({ id, name, state, adapter, title, pane }: SessionInfo, paint: Paint): string[] {
  return [
    id,
    name ?? '-',
    state === 'failed' ? paint('red', state) : state,
    adapter,
    pane ?? '-',
    title,
  ];
}

function renderStatus(status: Result<'status'>): string {
  const { question, debuggerExit, holder, clients } = status;
  const rows = Object.entries({
    session: [status.id, status.name].filter(Boolean).join(' '),
    state: status.state + (question ? ` (${question.cause})` : ''),
    target: status.target,
    program: status.program,
    'program pid': status.programPid,
    'program exit': status.target === 'paused' ? undefined : (status.signal ?? status.exitCode),
    'debugger pid': status.debuggerPid,
    'debugger exit': debuggerExit?.signal ?? debuggerExit?.code,
    'last activity': status.lastActivity,
    'last error': status.lastError,
    'in control': holder?.name,
    clients: clients?.map(({ name }) => name).join(', '),
    'watch with': status.attachCommand,
  }).flatMap(([label, value]) => (value === undefined ? [] : [[label, String(value)]]));
  return table(rows) + (status.lastOutput ? `\n\n${status.lastOutput}` : '');
}
