import { rmSync } from 'node:fs';
import { logSwallowed } from '../../../platform/log';
import type { HostContext } from '../host';
import { TmuxError, TmuxServer, type Command } from './server';

const ATTEMPTS = 5;

const SETTINGS: Command[] = [
  ['start-server'],
  ['set-option', '-g', 'history-limit', '20000'],
  ['set-option', '-g', 'status-interval', '0'],
  ['set-option', '-g', 'status-right', ''],
  ['set-option', '-s', 'escape-time', '10'],
];

/** For sessions that are not in the person's own window. It exits after the last one. */
export class PrivateServer extends TmuxServer {
  constructor(context: HostContext) {
    super(context.paths.socket('tmux'), context);
  }

  /** Runs commands that make a session, starting the server if need be. */
  launch(commands: Command[]): Promise<string> {
    const { lock } = this;
    return lock.during('launching', async () => {
      for (let attempt = 1; ; attempt++) {
        try {
          return await lock.during('announcing', () => this.run([...SETTINGS, ...commands]));
        } catch (error) {
          // We reached a server that was on its way out.
          if (!(error instanceof TmuxError && error.gone) || attempt === ATTEMPTS) throw error;
          logSwallowed('tmux: launch again', error);
        }
      }
    });
  }

  /** Removes the socket, which tmux leaves behind, unless a session needs it. */
  sweep(): Promise<void> {
    return this.lock.during('sweeping', async () => {
      if (!(await this.runIfThere([['list-sessions']]))) rmSync(this.socket, { force: true });
    });
  }
}
