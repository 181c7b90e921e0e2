import { existsSync, rmSync } from 'node:fs';
import { DriverError, hasCode, type PaneName } from '../../../../protocol';
import { Disconnected } from '../../connection';
import { Spool } from '../../output/spool';
import { isAlive } from '../../../platform/processIdentity';
import { logSwallowed } from '../../../platform/log';
import { noProgramPane, paneGone } from '../errors';
import type * as host from '../host';
import { launchCommand, removeFiles } from '../launchScript';
import type { PtyPlacement } from '../placement';
import { HolderClient } from './holderClient';
import type { HolderMethod, HolderParams, HolderResult } from './holderProtocol';
import { launchInHolder } from './launch';

export class PtyTerminal implements host.Terminal {
  constructor(
    private readonly context: host.HostContext,
    private readonly sessionId: string,
    private placement: PtyPlacement,
  ) {}

  screen(pane: PaneName, history = 0): Promise<host.Screen> {
    return this.inPane('screen', { pane, history });
  }

  async send(pane: PaneName, bytes: Uint8Array): Promise<void> {
    await this.inPane('send', { pane, bytes: base64(bytes) });
  }

  async resize(pane: PaneName, size: host.Size): Promise<host.Size> {
    await this.inPane('resize', { pane, ...size });
    return size;
  }

  spool(pane: PaneName): Promise<Spool> {
    if (pane === 'program' && !this.placement.programPane) return Promise.reject(noProgramPane());
    return Promise.resolve(new Spool(this.context.paths, this.sessionId, pane));
  }

  async drain(pane: PaneName, signal: AbortSignal): Promise<void> {
    await this.ask('drain', { pane }, signal);
  }

  async mirror(pane: PaneName, listener: host.MirrorListener): Promise<host.Mirror> {
    await this.screen(pane);
    const client = new HolderClient(this.placement.holderSocket);
    let open = true;
    // After a pause, what was already on its way is dropped until the next seed.
    let state: 'live' | 'paused' | 'awaiting seed' = 'awaiting seed';
    client.listen((event) => {
      if (!open || state === 'paused') return;
      const bytes = Buffer.from(event.bytes, 'base64');
      if (event.event === 'data') return state === 'live' ? listener.data(bytes) : undefined;
      state = 'live';
      listener.reset(bytes, event.cols, event.rows);
    });
    void client.closed.then(() => open && listener.closed());
    client.tell('mirror', { pane });
    return {
      write: (bytes) => client.tell('send', { pane, bytes: base64(bytes) }),
      resize: (cols, rows) => client.tell('resize', { pane, cols, rows }),
      pause() {
        state = 'paused';
        client.tell('flow', { paused: true });
      },
      resume() {
        if (state === 'paused') state = 'awaiting seed';
        client.tell('flow', { paused: false });
      },
      close() {
        open = false;
        client.close();
      },
    };
  }

  focus(): Promise<never> {
    const message = 'This session is not in tmux, so it has no pane to show there.';
    return Promise.reject(
      new DriverError('unsupported', message, 'The app shows it: `gdb-driver`.'),
    );
  }

  exit(): Promise<host.Exit | undefined> {
    return this.askExit(false);
  }

  async waitForExit(signal: AbortSignal = new AbortController().signal): Promise<host.Exit> {
    return (await this.askExit(true, signal)) ?? {};
  }

  async relaunch(request: host.LaunchRequest): Promise<host.Launched> {
    const command = launchCommand(this.context.paths, this.sessionId, request);
    const running = await this.ask('start', { command });
    if (running) return { ...running, placement: this.placement };
    const launched = await launchInHolder(this.context, this.sessionId, request);
    this.placement = launched.placement as PtyPlacement;
    return launched;
  }

  /** The holder answers by exiting. */
  async close(how: 'gracefully' | 'now'): Promise<void> {
    const { holder, holderSocket } = this.placement;
    try {
      // Its socket may have gone with the runtime folder. At this signal its terminals hang up.
      if (!existsSync(holderSocket) && holder && isAlive(holder))
        process.kill(holder.pid, 'SIGKILL');
      await this.ask('close', { how });
    } catch (error) {
      if (!hasCode(error, 'timeout')) throw error;
      logSwallowed('close terminal holder', error);
      if (holder && isAlive(holder)) process.kill(holder.pid, 'SIGKILL');
    }
    rmSync(holderSocket, { force: true });
    removeFiles(this.context.paths, this.sessionId);
  }

  private async askExit(wait: boolean, signal?: AbortSignal): Promise<host.Exit | undefined> {
    const { exit } = (await this.ask('exit', { wait }, signal)) ?? { exit: {} };
    if (exit) await (await this.spool('main')).flushed();
    return exit;
  }

  /** Gives undefined if the holder is gone. */
  private async ask<M extends HolderMethod>(
    method: M,
    params: HolderParams<M>,
    signal?: AbortSignal,
  ): Promise<HolderResult<M> | undefined> {
    const client = new HolderClient(this.placement.holderSocket);
    try {
      return await client.call(method, params, signal);
    } catch (error) {
      if (error instanceof Disconnected) return undefined;
      throw error;
    } finally {
      client.close();
    }
  }

  private async inPane<M extends 'screen' | 'send' | 'resize'>(
    method: M,
    params: HolderParams<M>,
  ): Promise<HolderResult<M>> {
    const result = await this.ask(method, params);
    if (!result) throw paneGone(params.pane);
    return result;
  }
}

function base64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('base64');
}
