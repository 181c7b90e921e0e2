import type { Host, HostContext, Launched, LaunchRequest, Terminal } from '../host';
import { removeFiles } from '../launchScript';
import type { Placement, PtyPlacement } from '../placement';
import { holderSocketOf, launchInHolder } from './launch';
import { PtyTerminal } from './terminal';

export class PtyHost implements Host {
  readonly name = 'pty';

  constructor(private readonly context: HostContext) {}

  async launch(sessionId: string, request: LaunchRequest): Promise<Launched> {
    try {
      return await launchInHolder(this.context, sessionId, request);
    } catch (error) {
      removeFiles(this.context.paths, sessionId);
      throw error;
    }
  }

  abandon(sessionId: string): Promise<void> {
    const holderSocket = holderSocketOf(this.context.paths, sessionId);
    return this.open(sessionId, { host: 'pty', holderSocket }).close('now');
  }

  open(sessionId: string, placement: Placement): Terminal {
    return new PtyTerminal(this.context, sessionId, placement as PtyPlacement);
  }
}
