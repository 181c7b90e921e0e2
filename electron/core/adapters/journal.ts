import type { Author, JournalEntry, Result } from '../../../protocol';
import type { EventLog } from './wire/events';

const RETAINED = 10_000;

/** The latest commands, with their authors, times and outcomes. */
export class Journal {
  private readonly entries: JournalEntry[] = [];
  private total = 0;

  constructor(private readonly events: EventLog) {}

  add(command: string, author: Author): JournalEntry {
    const time = new Date().toISOString();
    const entry: JournalEntry = { index: this.total++, time, author, command, outcome: 'pending' };
    if (this.entries.push(entry) > RETAINED) this.entries.shift();
    this.events.publish('command', { entry: { ...entry } });
    return entry;
  }

  finish(entry: JournalEntry, end: Pick<JournalEntry, 'outcome' | 'error' | 'stop'>): void {
    this.events.publish('command', { entry: Object.assign(entry, end) });
  }

  page(start: number, count: number): Result<'journal'> {
    const entries = this.entries.filter(({ index }) => index >= start && index < start + count);
    return { entries, more: start + count < this.total, total: this.total };
  }
}
