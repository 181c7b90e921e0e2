import { MAX_TIMER_MS } from '../platform/deadline';

/** Fails a request that is still unanswered after a time, if `cause` then gives an error. */
export interface Alarm {
  afterMs: number;
  cause(): Promise<Error | undefined>;
}

/** One timer for all of a connection's requests, since one for each would slow every step. */
export class Alarms {
  private readonly byId = new Map<number, { since: number; alarms: Alarm[] }>();
  private timer?: NodeJS.Timeout;
  private ringsAt = Infinity;

  constructor(private readonly fail: (id: number, cause: Error) => void) {}

  set(id: number, alarms: Alarm[]): void {
    const since = performance.now();
    this.byId.set(id, { since, alarms });
    for (const { afterMs } of alarms) this.ringBy(since + afterMs);
  }

  clear(id: number): void {
    this.byId.delete(id);
  }

  private ringBy(time: number): void {
    if (time >= this.ringsAt) return;
    clearTimeout(this.timer);
    this.ringsAt = time;
    const delay = Math.min(Math.max(time - performance.now(), 0), MAX_TIMER_MS);
    this.timer = setTimeout(() => this.ring(), delay).unref();
  }

  private ring(): void {
    const now = performance.now();
    this.ringsAt = Infinity;
    for (const [id, request] of this.byId) {
      const due = request.alarms.filter(({ afterMs }) => request.since + afterMs <= now);
      request.alarms = request.alarms.filter((alarm) => !due.includes(alarm));
      for (const { afterMs } of request.alarms) this.ringBy(request.since + afterMs);
      for (const alarm of due) void alarm.cause().then((cause) => cause && this.fail(id, cause));
    }
  }
}
