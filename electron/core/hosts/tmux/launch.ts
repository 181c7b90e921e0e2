import type { PaneName } from '../../../../protocol';
import { Spool } from '../../output/spool';
import { identify } from '../../../platform/processIdentity';
import { logSwallowed, swallow } from '../../../platform/log';
import {
  DEFAULT_SIZE,
  panesOf,
  type HostContext,
  type Launched,
  type LaunchRequest,
} from '../host';
import { ttyHolderCommand } from '../ttyHolder';
import { Format, literal, pipeTo } from './formats';
import { launchCommand } from '../launchScript';
import { Linger } from './linger';
import { paneTag } from './lookup';
import { PrivateServer } from './privateServer';
import { enclosingPane, TmuxError, TmuxServer, type Command } from './server';

const NEW_PANE = new Format(['pane_id', 'pane_pid', 'pane_tty', 'pid']);
const PLACEHOLDER = ['/bin/sh', '-c', 'read line'];
/** tmux would go on halving the person's pane down to a single column. */
const MIN_COLUMNS_TO_SPLIT = 60;

/** Opens the panes of one session. */
export class Launch {
  private readonly linger?: Linger;

  constructor(
    private readonly context: HostContext,
    private readonly sessionId: string,
    private readonly request: LaunchRequest,
  ) {
    if (request.linger) this.linger = new Linger(context, sessionId);
  }

  async start(): Promise<Launched> {
    const beside = this.request.detached ? undefined : enclosingPane(this.context.env);
    const panes =
      (beside && (await this.split(beside.socket, beside.pane))) ?? (await this.inPrivate());
    return { ...panes, pid: await this.commandPid(panes.pid) };
  }

  /**
   * Starts the command in the dead pane of an earlier one. `-R` moves its screen to history.
   * Pausing the mirrors makes them forget their place in the old output, and seed again.
   */
  async respawn(server: TmuxServer, pane: string, mirrors: string[]): Promise<number> {
    const output = await server.run([
      ...mirrors.map((client) => ['refresh-client', '-t', client, '-A', `${pane}:pause`]),
      ['send-keys', '-R', '-t', pane],
      ['respawn-pane', '-k', '-t', pane, ...this.command('main')],
      NEW_PANE.of(pane),
    ]);
    return this.commandPid(Number(NEW_PANE.parse(output).pane_pid));
  }

  private async commandPid(panePid: number): Promise<number> {
    return (await this.linger?.commandPid(panePid)) ?? panePid;
  }

  private get tag(): string {
    return paneTag(this.sessionId);
  }

  private get panes(): PaneName[] {
    return panesOf(this.request);
  }

  /** Each pane has a window to itself, so that two mirrors can have two sizes. */
  private async inPrivate(): Promise<Launched> {
    const server = new PrivateServer(this.context);
    const session = `=${this.sessionId}:`;
    const size = ['-x', String(DEFAULT_SIZE.cols), '-y', String(DEFAULT_SIZE.rows)];
    const commands = this.panes.flatMap((pane) => [
      [
        ...(pane === 'main'
          ? ['new-session', '-s', this.sessionId, ...size]
          : ['new-window', '-t', session]),
        ...['-d', '-n', pane, ...this.command(pane)],
      ],
      ...this.setUp(pane, `${session}=${pane}`),
    ]);
    try {
      return launched(server, await server.launch(commands));
    } catch (error) {
      await server.run([['kill-session', '-t', session]]).catch(swallow('tmux: undo launch'));
      await server.sweep();
      throw error;
    }
  }

  /**
   * A pane that does not take the focus has no name until tmux replies, so it starts with a
   * placeholder. Gives undefined if the window has no room, or the server is no longer there.
   */
  private async split(socket: string, beside: string): Promise<Launched | undefined> {
    const server = new TmuxServer(socket, this.context);
    const ids: string[] = [];
    try {
      const width = await server.run([['display-message', '-p', '-t', beside, '#{pane_width}']]);
      if (Number(width) < MIN_COLUMNS_TO_SPLIT) return undefined;
      for (const pane of this.panes) {
        const where = pane === 'main' ? ['-h', '-t', beside] : ['-v', '-l', '30%', '-t', ids[0]!];
        const split = [
          'split-window',
          '-d',
          '-P',
          '-F',
          '#{pane_id}',
          ...where,
          ...PLACEHOLDER,
          this.tag,
        ];
        ids.push((await server.run([split])).trim());
      }
      const commands = this.panes.flatMap((pane, index) => [
        ['respawn-pane', '-k', '-t', ids[index]!, ...this.command(pane)],
        ...this.setUp(pane, ids[index]!),
      ]);
      return launched(server, await server.run(commands));
    } catch (error) {
      for (const id of ids) await server.runIfThere([['kill-pane', '-t', id]]);
      if (error instanceof TmuxError && ids.length < this.panes.length)
        return logSwallowed('tmux: split', error);
      throw error;
    }
  }

  private command(pane: PaneName): string[] {
    if (pane === 'program') return [...ttyHolderCommand(this.context.env), this.tag];
    const command = launchCommand(this.context.paths, this.sessionId, this.request);
    return [...(this.linger?.around(command) ?? command), this.tag];
  }

  /** These follow the pane's start in one list of commands, so they miss no output and no exit. */
  private setUp(pane: PaneName, target: string): Command[] {
    const { env, paths } = this.context;
    const option = (name: string, value: string) => [
      'set-option',
      '-pq',
      '-t',
      target,
      name,
      value,
    ];
    const title = pane === 'main' ? this.request.title : `${this.request.title} (program)`;
    return [
      option('remain-on-exit', 'on'),
      option('remain-on-exit-format', ''),
      option('synchronize-panes', 'off'),
      ['select-pane', '-t', target, '-T', literal(title.slice(0, 200).replace(/\p{Cc}/gu, ' '))],
      pipeTo(target, new Spool(paths, this.sessionId, pane).prepareWriter(env)),
      NEW_PANE.of(target),
    ];
  }
}

function launched(server: TmuxServer, output: string): Launched {
  const [main, program] = NEW_PANE.parseLines(output);
  if (!main) throw new TmuxError('it did not name the new pane.');
  return {
    pid: Number(main.pane_pid),
    programTty: program?.pane_tty,
    placement: {
      host: 'tmux',
      tmuxSocket: server.socket,
      server: identify(Number(main.pid)),
      pane: main.pane_id,
      programPane: program?.pane_id,
    },
  };
}
