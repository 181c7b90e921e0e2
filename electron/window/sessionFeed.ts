import { DriverError, type SessionInfo, type SessionState } from '../../protocol';
import type { Push } from '../../protocol/window';
import type { Client } from '../core';
import type { SavedState } from './savedState';
import { SessionWatch } from './sessionWatch';

/** Changes come in bursts: a start writes several files, and a step changes the state twice. */
const BURST_MS = 40;

/** Keeps a window's list of sessions current, and relays the events of each. */
export class SessionFeed {
  private sessions: SessionInfo[] = [];
  private published?: string;
  private readonly watches = new Map<string, SessionWatch>();
  private listing = Promise.resolve();
  private stale = false;
  /** For each launch under way, the sessions that there were before it. */
  private readonly launches = new Set<string[]>();
  private timer?: NodeJS.Timeout;
  private stopWatching?: () => void;
  private disposed = false;

  constructor(
    private readonly core: Client,
    private readonly saved: SavedState,
    private readonly push: Push,
  ) {}

  async start(): Promise<void> {
    try {
      this.stopWatching ??= this.core.watchSessions(() => this.schedule('list'));
    } catch (error) {
      this.report(error);
      return this.publish();
    }
    await this.refresh();
  }

  info(id: string | undefined): SessionInfo | undefined {
    return this.sessions.find((session) => session.id === id);
  }

  /** One listing at a time, so that an old one never lands on a newer. */
  private refresh(): Promise<void> {
    return (this.listing = this.listing.then(() => this.list()).catch((e) => this.report(e)));
  }

  /** A debugger is ready before it has its target, and may still fail to get it. Until then it is `starting`. */
  async launching(launch: () => Promise<SessionInfo>): Promise<SessionInfo> {
    const before = this.sessions.map(({ id }) => id);
    this.launches.add(before);
    try {
      return await launch();
    } finally {
      this.launches.delete(before);
      await this.refresh();
    }
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.stopWatching?.();
    for (const watch of this.watches.values()) watch.dispose();
  }

  private schedule(work: 'list' | 'publish'): void {
    if (this.disposed) return;
    this.stale ||= work === 'list';
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.stale) void this.refresh();
      else this.publish();
    }, BURST_MS);
  }

  private async list(): Promise<void> {
    this.stale = false;
    const { sessions } = await this.core.call('list', {});
    if (this.disposed) return;
    this.sessions = sessions;
    this.publish();
    for (const [id, watch] of this.watches) {
      if (this.info(id)) continue;
      watch.dispose();
      this.watches.delete(id);
      this.core.forget(id);
    }
    for (const info of sessions) this.watchOf(info.id).follow(info);
  }

  private watchOf(id: string): SessionWatch {
    const watch =
      this.watches.get(id) ??
      new SessionWatch(this.core, id, {
        subscribed: () => this.push('subscribed', { session: id }),
        event: (event) => this.push('event', { session: id, event }),
        stateChanged: () => this.schedule('publish'),
        breakpoints: (breakpoints) => {
          const { program, adapter } = this.info(id) ?? {};
          if (program && adapter === 'gdb')
            this.saved.rememberBreakpoints(program, id, breakpoints);
        },
        died: () => this.schedule('list'),
      });
    this.watches.set(id, watch);
    return watch;
  }

  private publish(): void {
    const sessions = this.sessions.map((info) => ({ ...info, state: this.stateOf(info) }));
    const text = JSON.stringify(sessions);
    if (text !== this.published) this.push('sessions', { sessions });
    this.published = text;
  }

  private stateOf({ id, alive, state }: SessionInfo): SessionState {
    if (!alive) return state;
    if ([...this.launches].some((before) => !before.includes(id))) return 'starting';
    return this.watches.get(id)?.state ?? state;
  }

  private report(error: unknown): void {
    const { message, hint, remedy } = DriverError.from(error);
    this.push('notice', { level: 'error', message, hint, remedy });
  }
}
