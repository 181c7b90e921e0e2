import type { Host, HostContext, Launched, LaunchRequest, Terminal } from '../host';
import type { Placement, TmuxPlacement } from '../placement';
import { Launch } from './launch';
import { removeFiles } from '../launchScript';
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

  open(sessionId: string, placement: Placement): Terminal {
    return new TmuxTerminal(this.context, sessionId, placement as TmuxPlacement);
  }
}
