import type { JournalEntry, Result, Triage } from '../../protocol';
import { listExcerpt } from '../core/reports/reading';
import { formatFrame, formatStop, formatValue, table } from './format';
import type { Paint } from './verb';

const indent = (text: string) => text.replace(/^(?=.)/gm, '  ');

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

export function formatTriage(triage: Triage, paint: Paint): string {
  const { source, locals, threads, totalThreads, output, session } = triage;
  const section = (heading: string, lines: (string | false)[]) =>
    lines.some(Boolean) && `${paint('bold', heading)}\n${indent(lines.filter(Boolean).join('\n'))}`;
  const unlisted = totalThreads - threads.length;
  return [
    formatStop(triage, paint),
    source &&
      section(formatFrame(source.frame, paint), [
        source.stale && paint('yellow', 'warning: this file is newer than the program'),
        listExcerpt(source),
      ]),
    section(`locals of frame ${source?.frame.level ?? 0}`, [
      ...locals.map((value) => formatValue(value, paint)),
      triage.moreLocals && '...',
    ]),
    ...threads.map(({ id, name, frames, more }) =>
      section(`thread ${id}${name ? ` (${name})` : ''}`, [
        ...frames.map((frame) => `#${frame.level} ${formatFrame(frame, paint)}`),
        more && '...',
      ]),
    ),
    unlisted > 0 && `${unlisted} more threads`,
    output && section('last output', [output.trimEnd()]),
    session && paint('dim', `session ${session}`),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function formatChecks({ checks }: Result<'doctor'>, paint: Paint): string {
  const colours = { ok: 'green', warning: 'yellow', failed: 'red' } as const;
  return table(
    checks.flatMap(({ name, status, detail, remedy }) => [
      [paint(colours[status], status), name, detail],
      ...(remedy ? [['', '', remedy]] : []),
    ]),
  );
}
