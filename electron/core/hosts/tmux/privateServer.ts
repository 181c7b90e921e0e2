import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { briefly } from '../../output/briefly';
import { identify, isAlive } from '../../processIdentity';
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

type Activity = 'launching' | 'sweeping';

/**
 * The server for sessions that are not in the person's own window. tmux exits after its last
 * session but leaves the socket, and removing that just as another process starts a new server
 * would cut the new one off. So each side leaves a mark, and only then looks for the other's.
 */
export class PrivateServer extends TmuxServer {
  constructor(private readonly context: HostContext) {
    super(context.paths.socket('tmux'), context.env);
  }

  /** Runs commands that make a session, starting the server if need be. */
  launch(commands: Command[]): Promise<string> {
    return this.marked('launching', async () => {
      await briefly(30_000, () => !this.anyoneIs('sweeping'));
      for (let attempt = 1; ; attempt++) {
        try {
          return await this.run([...SETTINGS, ...commands]);
        } catch (error) {
          // We reached a server that was on its way out.
          if (!(error instanceof TmuxError && error.gone) || attempt === ATTEMPTS) throw error;
        }
      }
    });
  }

  /** Removes the socket, unless a session needs it. */
  sweep(): Promise<void> {
    return this.marked('sweeping', async () => {
      if (this.anyoneIs('launching')) return;
      if (!(await this.runIfThere([['list-sessions']]))) rmSync(this.socket, { force: true });
    });
  }

  private async marked<T>(activity: Activity, work: () => Promise<T>): Promise<T> {
    const { pid, started = '' } = identify(process.pid);
    const mark = join(this.context.paths.runtime, [activity, pid, started, randomUUID()].join('.'));
    writeFileSync(mark, '');
    try {
      return await work();
    } finally {
      rmSync(mark, { force: true });
    }
  }

  private anyoneIs(activity: Activity): boolean {
    const folder = this.context.paths.runtime;
    return readdirSync(folder).some((name) => {
      const [kind, pid, started] = name.split('.');
      if (kind !== activity) return false;
      if (isAlive({ pid: Number(pid), started: started || undefined })) return true;
      rmSync(join(folder, name), { force: true });
      return false;
    });
  }
}
