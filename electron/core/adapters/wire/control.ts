import { controlTakenBy } from '../../../../presentation/journal';
import { isDeepStrictEqual } from 'node:util';
import { DriverError, type Author } from '../../../../protocol';
import type { Client } from './client';
import type { EventLog } from './events';

/** Who is connected, and who may act. */
export class Control {
  holder?: Author;
  private readonly named = new Set<Client>();

  constructor(
    private readonly events: EventLog,
    private readonly record: (holder: Author | undefined) => void,
  ) {}

  /** A client may have several connections, and is listed once. */
  get clients(): Author[] {
    const authors = [...this.named].map(({ author }) => author);
    return [...new Map(authors.map((each) => [`${each.kind} ${each.name}`, each])).values()];
  }

  name(client: Client, author: Author): void {
    this.announcing(() => this.named.add(Object.assign(client, { author })));
  }

  leave(client: Client): void {
    this.announcing(() => this.named.delete(client));
  }

  requireWritable(client: Client, method: string): void {
    if (!client.readOnly) return;
    throw new DriverError(
      'read_only',
      `This ${method} would change the program or the debugger, and the client is read-only.`,
      'Inspect instead, or ask the person to do it.',
    );
  }

  requireControl(author: Author): void {
    const { holder } = this;
    if (!holder || isDeepStrictEqual(holder, author)) return;
    throw new DriverError(
      'controlled',
      controlTakenBy(holder),
      'Reads still work. Act again once control is released.',
      { holder },
    );
  }

  /** A person can always override the holder, a script on request, and an agent never. */
  hand(to: Author | undefined, by: Author, force = false): void {
    if (by.kind === 'agent' || (by.kind === 'script' && !force)) this.requireControl(by);
    if (isDeepStrictEqual(this.holder, to)) return;
    this.record((this.holder = to));
    this.events.publish('control', { holder: to });
  }

  private announcing(change: () => void): void {
    const before = this.clients;
    change();
    const { clients } = this;
    if (!isDeepStrictEqual(clients, before)) this.events.publish('clients', { clients });
  }
}
