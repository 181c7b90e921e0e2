import { setTimeout as delay } from 'node:timers/promises';
import { DriverError, remedy, type PaneName, type Result } from '../../../../protocol';
import { shellQuote } from '../../../platform/executables';
import { Spool } from '../../output/spool';
import { isAlive } from '../../../platform/processIdentity';
import { endProcesses } from '../endProcesses';
import { commandEnded, noProgramPane, paneGone } from '../errors';
import type * as host from '../host';
import type { TmuxPlacement } from '../placement';
import { signalName } from '../signalName';
import { clientsCommand, parseClients } from './clients';
import { Format, pipeTo } from './formats';
import { PASTE_USAGE, Typist } from './input';
import { Launch } from './launch';
import { removeFiles } from '../launchScript';
import { TmuxMirror } from './mirror';
import { PrivateServer } from './privateServer';
import { parseScreen, screenCommands } from './screen';
import { enclosingPane, TmuxServer, type Command } from './server';
import { resizeCommand } from './size';
import { watchTty } from './ttyWatch';

const STATUS = new Format([
  'session_id',
  'pane_id',
  'pane_pid',
  'pane_tty',
  'pane_pipe',
  'pane_dead',
  'pane_dead_status',
  'pane_dead_signal',
]);
type Status = ReturnType<typeof STATUS.parse>;

export class TmuxTerminal implements host.Terminal {
  private pasteUsage?: string;

  constructor(
    private readonly context: host.HostContext,
    private readonly sessionId: string,
    private placement: TmuxPlacement,
  ) {}

  async screen(pane: PaneName, history = 0): Promise<host.Screen> {
    return parseScreen(await this.inPane(pane, (id) => screenCommands(id, history)));
  }

  async send(pane: PaneName, bytes: Uint8Array): Promise<void> {
    if (bytes.length === 0) return;
    const typist = await this.typist(pane);
    const paste = () => [['load-buffer', '-b', typist.buffer, '-'], typist.pasteCommand()];
    if (await this.server.lock.during('announcing', () => this.inPane(pane, paste, bytes)))
      throw commandEnded();
  }

  async resize(pane: PaneName, size: host.Size): Promise<host.Size> {
    if (this.isPrivate && (await this.clients(pane)).people.length === 0)
      await this.inPane(pane, (id) => [resizeCommand(id, size)]);
    const { cols, rows } = await this.screen(pane);
    return { cols, rows };
  }

  /** An adopted pane is spooled from the first time that somebody asks. */
  async spool(pane: PaneName): Promise<Spool> {
    this.idOf(pane);
    const spool = new Spool(this.context.paths, this.sessionId, pane);
    if (!this.placement.adopted || spool.beingWritten) return spool;
    if ((await this.status(pane))?.pane_pipe === '1') {
      throw new DriverError(
        'unsupported',
        'This pane is already piped elsewhere, and tmux allows a pane one pipe.',
        remedy('end_pipe'),
      );
    }
    await this.inPane(pane, (id) => [pipeTo(id, spool.prepareWriter(this.context.env))]);
    await spool.flushed();
    return spool;
  }

  /** tmux serves its panes and their pipes on each of the turns that it takes to answer. */
  async drain(pane: PaneName, signal: AbortSignal): Promise<void> {
    await this.ask([['has-session', '-t', this.idOf(pane)]], undefined, signal);
  }

  async mirror(pane: PaneName, listener: host.MirrorListener): Promise<host.Mirror> {
    const mirrored = {
      server: this.server,
      id: this.idOf(pane),
      typist: await this.typist(pane),
      spool: new Spool(this.context.paths, this.sessionId, pane),
      resizable: this.isPrivate && !this.placement.adopted,
      locate: async () => (await this.status(pane))?.session_id,
    };
    const session = await mirrored.locate();
    if (!session) throw paneGone(pane);
    return new TmuxMirror(mirrored, session, listener);
  }

  async focus(pane: PaneName): Promise<Result<'focus'>> {
    const inside = enclosingPane(this.context.env)?.socket === this.placement.tmuxSocket;
    await this.server.lock.during('announcing', () =>
      this.inPane(pane, (id) => [
        ['select-window', '-t', id],
        ['select-pane', '-t', id],
      ]),
    );
    const [person] = inside ? await this.peopleAt(this.context.env.TMUX_PANE!) : [];
    if (person) await this.inPane(pane, (id) => [['switch-client', '-c', person, '-t', id]]);
    return {
      shown: (await this.clients(pane)).people.length > 0,
      attachCommand: `tmux -S ${shellQuote(this.placement.tmuxSocket)} attach -t ${this.idOf(pane)}`,
    };
  }

  async exit(): Promise<host.Exit | undefined> {
    return this.exitOf(await this.status('main'));
  }

  async waitForExit(signal?: AbortSignal): Promise<host.Exit> {
    let status = await this.status('main');
    while (status?.pane_dead === '0') {
      signal?.throwIfAborted();
      let wake = () => {};
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const unwatch = watchTty(status.pane_tty, wake);
      signal?.addEventListener('abort', wake);
      // If it died before the watch began, the name may already be another terminal's.
      await (isAlive({ pid: Number(status.pane_pid) }) ? woken : delay(20));
      unwatch();
      signal?.removeEventListener('abort', wake);
      signal?.throwIfAborted();
      status = await this.status('main');
    }
    return (await this.exitOf(status)) ?? {};
  }

  async relaunch(request: host.LaunchRequest): Promise<host.Launched> {
    if (this.placement.adopted) {
      throw new DriverError(
        'unsupported',
        'This pane is your own, so gdb-driver starts nothing in it.',
        remedy('restart_in_own_pane'),
      );
    }
    const launch = new Launch(this.context, this.sessionId, request);
    const [main, program] = await this.statuses();
    if (main && (!request.programPane || program?.pane_dead === '0')) {
      const { mirrors } = await this.clients('main');
      const pid = await launch.respawn(this.server, main.pane_id, mirrors);
      return { pid, placement: this.placement, programTty: program?.pane_tty };
    }
    await this.removePanes('now');
    const launched = await launch.start();
    this.placement = launched.placement as TmuxPlacement;
    this.pasteUsage = undefined;
    return launched;
  }

  async close(how: 'gracefully' | 'now'): Promise<void> {
    const { paths } = this.context;
    if (!this.placement.adopted) await this.removePanes(how);
    else if (new Spool(paths, this.sessionId, 'main').beingWritten)
      await this.ask([['pipe-pane', '-t', this.placement.pane]]);
    removeFiles(paths, this.sessionId);
  }

  private get server(): TmuxServer {
    return new TmuxServer(this.placement.tmuxSocket, this.context);
  }

  private get isPrivate(): boolean {
    return this.placement.tmuxSocket === this.context.paths.socket('tmux');
  }

  private get serverIsGone(): boolean {
    return this.placement.server !== undefined && !isAlive(this.placement.server);
  }

  private idOf(pane: PaneName): string {
    const id = pane === 'main' ? this.placement.pane : this.placement.programPane;
    if (!id) throw noProgramPane();
    return id;
  }

  private async typist(pane: PaneName): Promise<Typist> {
    this.pasteUsage ??= await this.inPane(pane, () => [PASTE_USAGE]);
    return new Typist(this.idOf(pane), this.pasteUsage);
  }

  private async ask(...request: Parameters<TmuxServer['run']>): Promise<string | undefined> {
    return this.serverIsGone ? undefined : this.server.runIfThere(...request);
  }

  private async inPane(
    pane: PaneName,
    commands: (id: string) => Command[],
    input?: Uint8Array,
  ): Promise<string> {
    const output = await this.ask(commands(this.idOf(pane)), input);
    if (output === undefined) throw paneGone(pane);
    return output;
  }

  private async clients(pane: PaneName): Promise<ReturnType<typeof parseClients>> {
    return parseClients(await this.inPane(pane, (id) => [clientsCommand(id)]));
  }

  private async peopleAt(id: string): Promise<string[]> {
    return parseClients((await this.ask([clientsCommand(id)])) ?? '').people;
  }

  private async status(pane: PaneName): Promise<Status | undefined> {
    return (await this.statuses())[pane === 'main' ? 0 : 1];
  }

  private async statuses(): Promise<[main?: Status, program?: Status]> {
    const all = STATUS.parseLines((await this.ask([['list-panes', '-aF', STATUS.text]])) ?? '');
    const find = (id?: string) => all.find(({ pane_id }) => pane_id === id);
    return [find(this.placement.pane), find(this.placement.programPane)];
  }

  private async exitOf(status: Status | undefined): Promise<host.Exit | undefined> {
    if (status?.pane_dead === '0') return undefined;
    // Debian's tmux 3.3a can miss a child's exit. The exit of any other child makes it look again.
    for (let tries = 0; tries < 5 && status && !hasExitStatus(status); tries++) {
      await this.ask([['run-shell', 'true']]);
      status = await this.status('main');
    }
    await new Spool(this.context.paths, this.sessionId, 'main').flushed();
    if (status?.pane_dead_signal) return { signal: signalName(status.pane_dead_signal) };
    return status?.pane_dead_status ? { code: Number(status.pane_dead_status) } : {};
  }

  private async removePanes(how: 'gracefully' | 'now'): Promise<void> {
    const [main, program] = await this.statuses();
    if (main) await endProcesses({ pid: Number(main.pane_pid), exited: hasExitStatus(main) }, how);
    await this.server.lock.during('announcing', async () => {
      for (const pane of [program, main]) {
        if (pane) await this.ask([['kill-pane', '-t', pane.pane_id]]);
      }
    });
    if (this.isPrivate) await new PrivateServer(this.context).sweep();
  }
}

function hasExitStatus(status: Status): boolean {
  return Boolean(status.pane_dead_status || status.pane_dead_signal);
}
