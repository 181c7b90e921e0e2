/** Lets tasks wait for a condition, which they test again whenever somebody calls `notify`. */
export class Changes {
  private readonly waiters = new Set<() => void>();

  notify(): void {
    for (const waiter of [...this.waiters]) waiter();
  }

  /** Tells whether the condition held within `ms`. An abort rejects with the signal's reason. */
  async until(holds: () => boolean, ms?: number, signal?: AbortSignal): Promise<boolean> {
    signal?.throwIfAborted();
    if (holds()) return true;
    let settle: (held: boolean) => void = () => {};
    const outcome = new Promise<boolean>((resolve) => (settle = resolve));
    const test = () => holds() && settle(true);
    const giveUp = () => settle(false);
    const timer = ms === undefined ? undefined : setTimeout(giveUp, ms);
    this.waiters.add(test);
    signal?.addEventListener('abort', giveUp);

    const held = await outcome;
    clearTimeout(timer);
    this.waiters.delete(test);
    signal?.removeEventListener('abort', giveUp);
    signal?.throwIfAborted();
    return held;
  }
}
