import type { Check } from '../protocol';
import { fenced } from './markdown';
import { unpainted, type Paint } from './paint';
import { clip, table } from './text';

const MAX_LOG_LINE = 2000;

export function formatChecks(checks: Check[], paint: Paint): string {
  const colours = { ok: 'green', warning: 'yellow', failed: 'red' } as const;
  return table(
    checks.flatMap(({ name, status, detail, remedy }) => [
      [paint(colours[status], status), name, detail],
      ...(remedy ? [['', '', remedy]] : []),
    ]),
  );
}

interface BugReport {
  withData: boolean;
  system: Record<string, string>;
  checks: Check[];
  /** A line for each. */
  sessions: string[];
  /** The last lines of the diagnostic log, if it is on. */
  log?: string[];
}

/** The report in Markdown, ready to paste into an issue. */
export function bugReportText({ withData, system, checks, sessions, log }: BugReport): string {
  const sections = [
    '# gdb-driver bug report',
    withData
      ? "This holds the program's data, such as arguments, values and output. Read it before you share it."
      : "The program's data is left out: its name, arguments, environment, values and output.",
    fenced(table(Object.entries(system))),
    '## Checks',
    fenced(formatChecks(checks, unpainted)),
    '## Sessions',
    sessions.length > 0 ? fenced(sessions.join('\n')) : 'None.',
    '## End of the log',
    log
      ? fenced(log.map((line) => clip(line, MAX_LOG_LINE)).join('\n'))
      : 'There is no log. Set GDB_DRIVER_LOG to a file, start afresh and repeat the fault.',
  ];
  return sections.join('\n\n') + '\n';
}
