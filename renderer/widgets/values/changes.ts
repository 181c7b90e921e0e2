interface Seen {
  stopId: number | undefined;
  /** What it was before this stop. */
  base: string;
  latest: string;
}

/** Remembers what each value was when it was last shown, in order to mark those that change. */
export class Changes {
  private readonly seen = new Map<string, Seen>();

  /** Notes a value, and returns the earlier one if it differs. Asking twice gives the same answer. */
  observe(key: string, stopId: number | undefined, value: string): string | undefined {
    const old = this.seen.get(key);
    const base = !old ? value : old.stopId === stopId ? old.base : old.latest;
    this.seen.set(key, { stopId, base, latest: value });
    return this.recall(key);
  }

  /** What `observe` last returned. */
  recall(key: string): string | undefined {
    const seen = this.seen.get(key);
    return seen?.base === seen?.latest ? undefined : seen?.base;
  }
}
