import type { Triage } from '../protocol';
import { formatFinding } from './findings';
import { formatFrame, listExcerpt } from './frames';
import type { Paint } from './paint';
import { formatStop } from './stops';
import { formatValue } from './values';

const indent = (text: string) => text.replace(/^(?=.)/gm, '  ');

export function formatTriage(triage: Triage, paint: Paint): string {
  const { finding, source, locals, threads, totalThreads, output, session } = triage;
  const section = (heading: string, lines: (string | false)[]) =>
    lines.some(Boolean) && `${paint('bold', heading)}\n${indent(lines.filter(Boolean).join('\n'))}`;
  const unlisted = totalThreads - threads.length;
  return [
    formatStop(triage, paint),
    finding && paint('bold', formatFinding(finding)),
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
        ...frames
          .slice(0, id === triage.thread && finding?.period ? 2 * finding.period + 1 : undefined)
          .map((frame) => `#${frame.level} ${formatFrame(frame, paint)}`),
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
