import type { EventName, EventOf, Snapshot } from '../../../../protocol';
import { log } from '../../../platform/log';
import type { Client } from './client';

const RETAINED = 4096;

/** Numbers the events, and sends each subscriber what it has room for. */
export class EventLog {
  private seq = 0;
  private readonly ring: object[] = [];
  /** `cursor` is the number of the last event that the subscriber was sent. */
  private readonly subscribers = new Map<Client, { cursor: number; snapshots: boolean }>();

  get wantsSnapshots(): boolean {
    return [...this.subscribers.values()].some(({ snapshots }) => snapshots);
  }

  /** A snapshot goes only to those who want one, and is not kept for replay. */
  publish<E extends EventName>(
    event: E,
    fields: Omit<EventOf<E>, 'event' | 'seq'>,
    snapshot?: Snapshot,
  ): void {
    const message = { event, seq: ++this.seq, ...fields };
    log({ kind: 'event', name: event, data: message });
    if (this.ring.push(message) > RETAINED) this.ring.shift();
    for (const [client, subscriber] of this.subscribers) {
      if (subscriber.cursor !== this.seq - 1 || client.isBehind) continue;
      client.send(subscriber.snapshots ? { ...message, snapshot } : message);
      subscriber.cursor = this.seq;
    }
  }

  subscribe(client: Client, since: number | undefined, snapshots: boolean): number {
    client.subscribed = true;
    this.subscribers.set(client, { cursor: since ?? this.seq, snapshots });
    return this.seq;
  }

  unsubscribe(client: Client): void {
    this.subscribers.delete(client);
  }

  /** Sends a subscriber what it has missed, or tells it of the gap. */
  catchUp(client: Client): void {
    const subscriber = this.subscribers.get(client);
    if (!subscriber || client.isBehind) return;
    const dropped = this.seq - this.ring.length;
    if (subscriber.cursor < dropped || subscriber.cursor > this.seq) {
      client.send({ event: 'gap', seq: dropped, missed: Math.max(dropped - subscriber.cursor, 0) });
      subscriber.cursor = dropped;
    }
    while (subscriber.cursor < this.seq && !client.isBehind)
      client.send(this.ring[subscriber.cursor++ - dropped]!);
  }
}
