import { table } from '../../../presentation/text';
import { hasCode, type OutputPage, type Params, type Result } from '../../../protocol';
import { parseNumber } from '../flags';
import { EXIT, methodVerb, type Invocation, type Verb } from '../verb';

const group = 'Terminal';
/** How long one call of `output --follow` waits before the next is made. */
const FOLLOW_WAIT_S = 86_400;

export const terminalVerbs: Verb[] = [
  methodVerb('term', {
    usage: 'term <command...>',
    rename: { options: 'option' },
    group,
    examples: [
      'drive term --name build -- make -j8',
      'drive term --host pty -- bash',
      'drive term --adapter pdb -- python3 -m pdb script.py',
    ],
    render: ({ id }) => id,
  }),
  methodVerb('keys', {
    usage: 'keys <keys...>',
    group,
    examples: ['drive keys C-c', 'drive keys Up Enter'],
  }),
  methodVerb('type', {
    usage: 'type <text>',
    group,
    examples: ["drive type --enter 'info frame'", "drive type --pane program --enter '3 4'"],
  }),
  methodVerb('sendBytes', {
    usage: 'send-bytes <hex>',
    group,
    examples: ["drive send-bytes --pane program '41 00 ff 0a'"],
  }),
  methodVerb('screen', {
    usage: 'screen',
    group,
    examples: ['drive screen', 'drive screen --pane program --history 200'],
    render: ({ text }) => text,
  }),
  methodVerb('snapshot', {
    usage: 'snapshot',
    group,
    examples: ['drive snapshot --session build'],
    render: ({ command, cwd, cols, rows, text, ...exit }) => {
      const facts = { command: command.join(' '), directory: cwd, size: `${cols}x${rows}` };
      return `${table(Object.entries({ ...facts, state: describeExit(exit) }))}\n\n${text}`;
    },
  }),
  methodVerb('resize', {
    usage: 'resize <cols> <rows>',
    group,
    examples: ['drive resize 200 50'],
    render: ({ cols, rows }) => `${cols}x${rows}`,
  }),
  {
    usage: 'output',
    group,
    method: 'output',
    flags: { '-f, --follow': 'Go on reading until the command exits' },
    examples: [
      'drive output --pane program --tail --max 2000',
      'drive output --drain --no-echo',
      'drive output --follow --format raw > build.log',
    ],
    run: printOutput,
  },
  methodVerb('outputStats', {
    usage: 'output-stats',
    group,
    examples: ['drive output-stats --pane program'],
    render: (stats) => table(Object.entries(stats).map(([name, value]) => [name, String(value)])),
  }),
  methodVerb('expect', {
    usage: 'expect <pattern>',
    group,
    examples: ["drive expect 'listening on port \\d+' --timeout 10"],
    render: ({ outcome, match }) =>
      match ?? (outcome === 'ended' ? 'no match, and the command has exited' : 'no match yet'),
    status: ({ outcome }) =>
      ({ matched: EXIT.done, ended: EXIT.failed, timeout: EXIT.stillRunning })[outcome],
  }),
  methodVerb('waitExit', {
    usage: 'wait-exit',
    group,
    examples: ['drive wait-exit --session build --timeout 600'],
    render: describeExit,
    status: ({ running }) => (running ? EXIT.stillRunning : EXIT.done),
  }),
  methodVerb('paneOf', {
    usage: 'pane-of <pids...>',
    group,
    examples: ['drive pane-of 4242 4243', 'drive pane-of --socket /tmp/tmux-1000/work 4242'],
    params: ({ pids, ...rest }) => ({ ...rest, pids: (pids as string[]).map(parseNumber) }),
    render: ({ panes, sockets }) =>
      table(Object.entries(panes).map(([pid, pane]) => [pid, pane, sockets[pid] ?? ''])) ||
      'in no tmux pane',
  }),
  { usage: 'focus', group, method: 'focus', examples: ['drive focus --session old'], run: focus },
  {
    usage: 'sync [folder]',
    group,
    method: 'sync',
    examples: ['drive sync logs && grep -rn error logs', 'drive sync --watch logs'],
    async run({ core, input, options, json, print }) {
      try {
        const result = await core.call('sync', input, options);
        print(json ? JSON.stringify(result) : result.index);
      } catch (error) {
        if (!input.watch || !hasCode(error, 'cancelled')) throw error;
      }
    },
  },
];

function describeExit({ running, exitCode, signal }: Result<'waitExit'>): string {
  if (running) return 'still running';
  if (signal) return `died of ${signal}`;
  return exitCode === undefined ? 'its pane has been closed' : `exited with code ${exitCode}`;
}

async function printOutput(invocation: Invocation): Promise<void> {
  const { core, options, json, print } = invocation;
  const { follow, ...input } = invocation.input as Params<'output'> & { follow?: boolean };
  const session = core.session(invocation.session).id;
  let params: Params<'output'> = { ...input, session };
  try {
    for (let first = true; ; first = false) {
      const page = await core.call('output', params, options);
      if (json) print(JSON.stringify(page));
      else await writePage(page, input.format, invocation);
      if (!json) warnOfLoss(page, first);
      if (!follow && !json && page.more && !input.drain)
        process.stderr.write(`[more follows: --since ${page.nextOffset}]\n`);
      if (!follow || page.ended) return;
      const place = input.drain ? {} : { since: page.nextOffset, tail: false, peek: false };
      params = { ...params, ...place, wait: FOLLOW_WAIT_S };
    }
  } catch (error) {
    if (!follow || !hasCode(error, 'cancelled', 'no_session')) throw error;
  }
}

/** Exactly the page, with no line end added; but a terminal never gets a program's escapes. */
async function writePage(
  { text }: OutputPage,
  format: Params<'output'>['format'],
  { print }: Invocation,
): Promise<void> {
  if (!text) return;
  if (format === 'base64' || (format === 'raw' && process.stdout.isTTY)) return print(text);
  await new Promise((resolve) => process.stdout.write(text, resolve));
}

function warnOfLoss({ truncated, offset, writeFailed }: OutputPage, first: boolean): void {
  if (truncated) process.stderr.write(`warning: output before offset ${offset} was dropped\n`);
  if (writeFailed && first)
    process.stderr.write('warning: some output could not be written; is the disk full?\n');
}

/** Outside tmux, on a terminal, showing the pane means attaching to it. */
async function focus({ core, input, options, session, json, print }: Invocation): Promise<number> {
  const result = await core.call('focus', { ...input, session }, options);
  if (json) print(JSON.stringify(result));
  if (json || result.shown) return EXIT.done;
  if (!process.stdin.isTTY || !process.stdout.isTTY || core.env.TMUX) {
    print(`Nobody is attached. Run: ${result.attachCommand}`);
    return EXIT.done;
  }
  const { spawnSync } = await import('node:child_process');
  return spawnSync(result.attachCommand, { shell: true, stdio: 'inherit' }).status ?? EXIT.failed;
}
