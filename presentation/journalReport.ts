import type { JournalEntry, Stop, Triage } from '../protocol';
import { listExcerpt, functionAndPlace } from './frames';
import { code, fenced } from './markdown';
import { joinTypedBlocks } from './typedBlocks';

export function markdownReport(title: string, entries: JournalEntry[], ending?: Triage): string {
  const rows = joinTypedBlocks(entries).map((entry) => {
    const { time, author, command } = entry;
    const cells = [time.slice(11, 19), code(author.name), code(command), outcomeOf(entry)];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  const sections = [
    `# Debugging ${code(title)}`,
    ...(entries[0] ? [`Started on ${entries[0].time.slice(0, 10)}. Times are UTC.`] : []),
    '## Commands',
    ['| Time | Author | Command | Outcome |', '|---|---|---|---|', ...rows].join('\n'),
    ...(ending ? describeEnding(ending) : []),
  ];
  return sections.join('\n\n') + '\n';
}

function describeEnding(ending: Triage): string[] {
  const { source, locals, threads, output } = ending;
  const section = (heading: string, body: string | undefined) =>
    body ? [`### ${heading}`, fenced(body)] : [];
  return [
    '## Last stop',
    describeStop(ending),
    ...section('Source', source && listExcerpt(source)),
    ...section('Locals', locals.map(({ name, value }) => `${name} = ${value}`).join('\n')),
    ...threads.flatMap(({ id, frames, more }) =>
      section(
        `Stack of thread ${id}`,
        [
          ...frames.map((frame) => `#${frame.level} ${functionAndPlace(frame)}`),
          more ? '...' : '',
        ].join('\n'),
      ),
    ),
    ...section('Output', output),
  ];
}

function outcomeOf({ outcome, error, stop }: JournalEntry): string {
  if (error) return `${outcome}: ${code(error)}`;
  return stop ? describeStop(stop) : outcome;
}

function describeStop({ target, reason, signal, exitCode, frame }: Stop): string {
  if (target === 'exited') return signal ? `died of ${signal}` : `exited with code ${exitCode}`;
  if (!frame) return 'no program';
  return `${signal ?? reason ?? target} in ${code(functionAndPlace(frame))}`;
}
