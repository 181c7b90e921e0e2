import type { Question } from '../../protocol';

const CAUSES: [RegExp, Question['cause']][] = [
  [/\(\[?y\]? or \[?n\]?\)\s*$/, 'question'],
  [/--Type <RET> for more|without paging--/, 'pager'],
  [/^ *>/, 'python'],
];

/**
 * Reads the cursor line of a gdb that does not answer at all. The plugin names every other cause
 * itself, but a `python` block holds the interpreter's lock and freezes it.
 */
export function questionOnLine(cursorLine: string): Question | undefined {
  const cause = CAUSES.find(([pattern]) => pattern.test(cursorLine))?.[1];
  return cause && { cause, text: cursorLine };
}
