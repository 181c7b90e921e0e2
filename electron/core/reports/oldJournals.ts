import type { JournalEntry } from '../../../protocol';

/**
 * Adds the details to an entry from the plugin of 0.1.0, which gave them only in `command`.
 * Its sessions outlive an upgrade. These patterns describe that release, so they never change.
 */
export function withDetails(entry: JournalEntry): JournalEntry {
  const logpoint = /^drive logpoint (.+?) -- (.*)/.exec(entry.command);
  const trace = /^drive trace (\d+) (.+?)(?: if (.+?))? -- /.exec(entry.command);
  return {
    ...(logpoint && { logpoint: { location: logpoint[1]!, message: logpoint[2]! } }),
    ...(trace && { trace: { location: trace[2]!, count: Number(trace[1]), condition: trace[3] } }),
    ...(entry.command === '# gdb was started again' && { revived: true }),
    ...entry,
  };
}
