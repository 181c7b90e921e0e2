import type { Snapshot } from '../../../protocol';
import type { Answer } from './rows';

/** An open array can make a stop's answers large, so fewer are kept than the timeline has stops. */
const KEPT_STOPS = 200;
const NOTHING: ReadonlyMap<string, Answer> = new Map();

/** What a tree read at each stop, so that its open rows can be shown again in the past. */
export class Captures {
  private readonly byStop = new Map<Snapshot, ReadonlyMap<string, Answer>>();

  at(stop: Snapshot | undefined): ReadonlyMap<string, Answer> {
    return (stop && this.byStop.get(stop)) ?? NOTHING;
  }

  add(stop: Snapshot, answers: readonly (readonly [string, Answer])[]): void {
    this.byStop.set(stop, new Map([...this.at(stop), ...answers]));
    if (this.byStop.size > KEPT_STOPS) this.byStop.delete(this.byStop.keys().next().value!);
  }
}
