import { existsSync } from 'node:fs';
import type { Host, HostContext, Launched, LaunchRequest, Terminal } from '../host';
import type { Placement, TmuxPlacement } from '../placement';
import { Launch } from './launch';
import { removeFiles } from '../launchScript';
import { knownSockets, panesOfSession } from './lookup';
import { PrivateServer } from './privateServer';
import { TmuxTerminal } from './terminal';

export class TmuxHost implements Host {
  readonly name = 'tmux';

  constructor(private readonly context: HostContext) {}

  async launch(sessionId: string, request: LaunchRequest): Promise<Launched> {
    try {
      return await new Launch(this.context, sessionId, request).start();
    } catch (error) {
      removeFiles(this.context.paths, sessionId);
      throw error;
    }
  }

  async abandon(sessionId: string): Promise<void> {
    for (const tmuxSocket of new Set(knownSockets(this.context))) {
      for (const pane of await panesOfSession(this.context, tmuxSocket, sessionId))
        await this.open(sessionId, { host: 'tmux', tmuxSocket, pane }).close('now');
    }
    const server = new PrivateServer(this.context);
    if (existsSync(server.socket)) await server.sweep();
    removeFiles(this.context.paths, sessionId);
  }

  open(sessionId: string, placement: Placement): Terminal {
    return new TmuxTerminal(this.context, sessionId, placement as TmuxPlacement);
  }
}
