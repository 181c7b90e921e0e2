import { DriverError, type Value } from '../../protocol';

export interface Scope {
  thread?: number;
  frame: number;
}

/** What the editor can expand: a scope of a frame, or a value. */
export interface Container {
  kind: 'locals' | 'globals' | 'registers' | 'value';
  scope: Partial<Scope>;
  value?: Value;
  /** Where its rows begin, for the row that stands for the rest of a long list. */
  offset?: number;
  /** The rows that the editor has been given, by name, since that is all it sends to set one. */
  rows?: Map<string, { value: Value; index: number }>;
}

/** Numbers for the editor. None is used twice, so a stale one never names something else. */
export class Handles<T> {
  private readonly items = new Map<number, T>();
  private last = 0;

  add(item: T): number {
    this.items.set(++this.last, item);
    return this.last;
  }

  get(handle: number): T {
    const item = this.items.get(handle);
    if (item) return item;
    throw new DriverError('stale_ref', 'The program has moved on since that was shown.');
  }

  clear(): void {
    this.items.clear();
  }
}
