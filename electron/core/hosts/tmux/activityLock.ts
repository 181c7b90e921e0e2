import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pollUntil } from '../../../platform/pollUntil';
import { unlessMissing } from '../../../platform/files';
import type { Paths } from '../../../platform/paths';
import { identify, isAlive } from '../../../platform/processIdentity';

/** A process that is stopped while it holds a ticket delays the others by no more than this. */
const PATIENCE_MS = 20_000;

const RIVALS = {
  // Removing the private server's socket just as a new server starts would cut that one off.
  launching: 'sweeping',
  sweeping: 'launching',
  // tmux 3.3a and 3.6a crash, with every pane, if they have something to announce to control
  // clients while one is still introducing itself. They announce a session, client or buffer that
  // comes or goes, and a change of focus. This keeps only our own actions apart: a person's tmux
  // command in that instant can still cause the crash.
  attaching: 'announcing',
  announcing: 'attaching',
} as const;

type Activity = keyof typeof RIVALS;

/**
 * Keeps rival activities apart, across processes, first come first served. It is Lamport's bakery
 * with files for tickets: Node has no `flock`, and a dead process's ticket can simply be ignored.
 */
export class ActivityLock {
  private readonly folder: string;

  constructor(paths: Paths) {
    this.folder = paths.runtime;
  }

  async during<T>(activity: Activity, work: () => Promise<T>): Promise<T> {
    const { pid, started = '' } = identify(process.pid);
    const fileOf = (ticket: bigint) =>
      join(this.folder, [activity, pid, started, ticket].join('.'));
    // Until the ticket is drawn, 0 makes every rival wait.
    writeFileSync(fileOf(0n), '');
    const ticket = process.hrtime.bigint();
    renameSync(fileOf(0n), fileOf(ticket));
    try {
      await pollUntil(PATIENCE_MS, () => !this.isAhead(RIVALS[activity], ticket));
      return await work();
    } finally {
      rmSync(fileOf(ticket), { force: true });
    }
  }

  private isAhead(rival: Activity, ours: bigint): boolean {
    return (unlessMissing(() => readdirSync(this.folder)) ?? []).some((name) => {
      const [activity, pid, started, ticket = '0'] = name.split('.');
      if (activity !== rival || BigInt(ticket) > ours) return false;
      if (isAlive({ pid: Number(pid), started: started || undefined })) return true;
      rmSync(join(this.folder, name), { force: true });
      return false;
    });
  }
}
