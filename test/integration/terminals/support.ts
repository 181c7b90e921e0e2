import { existsSync } from 'node:fs';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import type { Mirror } from '../../../electron/core/hosts/host';
import { screenText } from '../../../electron/core/hosts/screenText';
import { isAlive } from '../../../electron/platform/processIdentity';
import type { Params, SessionClient } from '../../../electron/entries/library';
import type { PaneName } from '../../../protocol';
import { expect, type Sandbox } from '../../harness';

export const HOSTS = ['tmux', 'pty'] as const;

export function shell(box: Sandbox, script: string, params: Partial<Params<'term'>> = {}) {
  return box.term({ command: ['sh', '-c', script], ...params });
}

/** Waits for a pattern anywhere in the output, and gives its groups. */
export async function printed(session: SessionClient, pattern: string, pane?: PaneName) {
  const { outcome, groups } = await session.expect({ pattern, since: 0, pane });
  if (outcome !== 'matched')
    throw new Error(`No ${pattern} (${outcome}) in: ${(await session.screen({ pane })).text}`);
  return groups!;
}

export const running = (pid: string | number) => isAlive({ pid: Number(pid) });

export async function tmux(box: Sandbox, socket: string, ...args: string[]) {
  const { status, stdout, stderr } = await box.run('tmux', ['-u', '-S', socket, ...args]);
  if (status !== 0) throw new Error(`tmux ${args.join(' ')}: ${stderr}`);
  return stdout.trim();
}

/** Runs `body` with a tmux server that stands for the person's own. */
export async function withOwnServer(
  box: Sandbox,
  body: (own: {
    socket: string;
    pane: string;
    env: Record<string, string>;
    run: (...args: string[]) => Promise<string>;
  }) => Promise<void>,
) {
  const socket = `${box.dir}/own,1.sock`;
  const run = (...args: string[]) => tmux(box, socket, ...args);
  const size = ['-x', '200', '-y', '50'];
  const pane = await run('-f', '/dev/null', 'new', '-d', '-P', '-F', '#{pane_id}', ...size, 'sh');
  try {
    await body({ socket, pane, run, env: { ...box.env, TMUX: `${socket},1,0`, TMUX_PANE: pane } });
  } finally {
    await run('kill-server');
  }
}

export async function expectServerGone(box: Sandbox) {
  expect(existsSync(box.core.paths.socket('tmux'))).toBe(false);
  await expect.poll(() => box.processes()).toEqual([]);
}

/** A mirror, shown in the emulator that the window uses. */
export class View {
  readonly terminal = new xterm.Terminal({ scrollback: 20_000, allowProposedApi: true });
  mirror!: Mirror;
  resets = 0;
  bytes = 0;
  closed = false;

  static async open(box: Sandbox, { id }: { id: string }, pane: PaneName = 'main') {
    const view = new View();
    const { terminal } = view;
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = '11';
    view.mirror = await (
      await box.core.session(id).terminal()
    ).mirror(pane, {
      reset(seed, cols, rows) {
        view.resets++;
        terminal.write('\x1bc', () => terminal.resize(cols, rows));
        terminal.write(seed);
      },
      data(bytes) {
        view.bytes += bytes.length;
        terminal.write(bytes);
      },
      closed: () => (view.closed = true),
    });
    await expect.poll(() => view.resets).toBeGreaterThan(0);
    return view;
  }

  type(text: string) {
    this.mirror.write(Buffer.from(text));
  }

  /** Scrollback and screen, with wrapped lines joined. */
  get text() {
    const buffer = this.terminal.buffer.active;
    const lines: string[] = [];
    for (let y = 0; y < buffer.length; y++) {
      const row = buffer.getLine(y)!;
      lines.push((row.isWrapped ? (lines.pop() ?? '') : '') + row.translateToString(true));
    }
    return screenText(lines);
  }

  async shows(text: string) {
    await expect.poll(() => this.text).toContain(text);
  }
}
