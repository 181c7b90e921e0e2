import {
  hasCode,
  type Breakpoint,
  type SessionEvent,
  type SessionInfo,
  type SessionState,
} from '../../protocol';
import type { Client, SessionHandle, Subscription } from '../core';
import { logSwallowed, swallow } from '../platform/log';

/** Output that has paused this long may have ended in a question. */
const QUIET_MS = 150;

export interface WatchListener {
  subscribed(): void;
  event(event: SessionEvent): void;
  stateChanged(): void;
  breakpoints(breakpoints: Breakpoint[]): void;
  died(): void;
}

/** Follows one session through its start, its events, its death and any revival. */
export class SessionWatch {
  /** As its events last told it; fresher than any listing. */
  state?: SessionState;
  private seq = 0;
  private subscribed = false;
  /** The process whose exit is, or was, awaited. One that outlives its pane is not awaited twice. */
  private awaitedPid?: number;
  private quietTimer?: NodeJS.Timeout;
  private readonly life = new AbortController();

  constructor(
    private readonly core: Client,
    private readonly id: string,
    private readonly listener: WatchListener,
  ) {}

  follow(info: SessionInfo): void {
    const session = info.alive ? this.core.findSession(this.id) : undefined;
    if (!session) return;
    if (info.sock && info.ready) void this.subscribe(session);
    else if (session.panes.length > 0) void this.awaitExit(session);
  }

  dispose(): void {
    this.life.abort();
  }

  private async subscribe(session: SessionHandle): Promise<void> {
    if (this.subscribed) return;
    this.subscribed = true;
    try {
      await this.relay(
        session,
        await session.subscribe((e) => this.receive(e), { snapshot: true }),
      );
      this.listener.died();
    } catch (error) {
      // It died since it was listed, which its pane will confirm.
      logSwallowed('window.subscribe', error);
    }
    this.subscribed = false;
    this.state = undefined;
    // The socket closes a moment before the process is gone.
    await this.awaitExit(session);
  }

  private async relay(session: SessionHandle, subscription: Subscription): Promise<void> {
    const { signal } = this.life;
    const close = () => subscription.close();
    if (signal.aborted) return close();
    signal.addEventListener('abort', close);
    this.seq = Math.max(this.seq, subscription.seq);
    this.listener.subscribed();
    const { breakpoints } = session;
    if (breakpoints) this.listener.breakpoints(breakpoints);
    const unwatch = await session.watchOutput('main', () => this.awaitQuiet());
    this.awaitQuiet();
    await subscription.closed;
    signal.removeEventListener('abort', close);
    unwatch();
    clearTimeout(this.quietTimer);
  }

  private async awaitExit(session: SessionHandle): Promise<void> {
    const { pid } = session;
    if (this.awaitedPid === pid || this.life.signal.aborted) return;
    this.awaitedPid = pid;
    try {
      await session.waitForExit(this.life.signal);
    } catch (error) {
      // We were disposed, or the pane is gone or never was. A listing tells which.
      if (!hasCode(error, 'cancelled', 'unsupported', 'ended'))
        logSwallowed('window.awaitExit', error);
    }
    this.listener.died();
  }

  private receive(event: SessionEvent): void {
    this.seq = event.seq;
    this.listener.event(event);
    if (event.event === 'breakpoints') this.listener.breakpoints(event.breakpoints);
    if (event.event === 'gap') this.awaitQuiet();
    if (event.event !== 'state') return;
    this.state = event.state;
    this.listener.stateChanged();
  }

  private awaitQuiet(): void {
    clearTimeout(this.quietTimer);
    this.quietTimer = setTimeout(() => void this.askForQuestion(), QUIET_MS);
  }

  /** gdb has no event for a question, and inside a `python` block it cannot send any. */
  private async askForQuestion(): Promise<void> {
    const { seq, life } = this;
    const status = await this.core
      .call('status', { session: this.id }, { signal: life.signal })
      .catch(swallow('window.status'));
    if (!status || !this.subscribed || seq !== this.seq || status.state === this.state) return;
    if (status.state === 'waiting' || this.state !== undefined)
      this.receive({ event: 'state', seq, state: status.state, question: status.question });
  }
}
