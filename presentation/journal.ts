import type { Author, JournalEntry } from '../protocol';
import type { Paint } from './paint';
import { formatStop } from './stops';

export const nameOf = ({ kind, name }: Author): string => name || kind;

/** One command of the journal: when, who, what, and how it ended. */
export function formatEntry(entry: JournalEntry, paint: Paint): string {
  const { index, time, author, command, outcome, error, stop } = entry;
  const result = [
    outcome !== 'done' && paint(outcome === 'error' ? 'red' : 'dim', error ?? outcome),
    stop && formatStop(stop, paint).replaceAll('\n', ', '),
  ].filter(Boolean);
  return [
    paint('dim', `${String(index).padStart(4)} ${new Date(time).toTimeString().slice(0, 8)}`),
    paint('cyan', `${author.name}:`),
    command.replaceAll('\n', '\n     > '),
    ...(result.length > 0 ? [' ->', result.join('; ')] : []),
  ].join(' ');
}

export function controlTakenBy({ kind, name }: Author): string {
  const who = name && name !== kind ? `${name} (${kind})` : `The ${kind}`;
  return `${who} has taken control of this session.`;
}
