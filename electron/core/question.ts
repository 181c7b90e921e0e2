import type { Question } from '../../protocol';

/**
 * What gdb is asking, going by its cursor line. Every block has the prompt `>`, but only a `python`
 * block holds the interpreter's lock, and so freezes the plugin.
 */
export function questionOnLine(cursorLine: string, pluginIsFrozen = false): Question | undefined {
  const causes: [RegExp, Question['cause']][] = [
    [/\(\[?y\]? or \[?n\]?\)\s*$/, 'question'],
    [/--Type <RET> for more|without paging--/, 'pager'],
    [/^>>>/, 'python'],
    [/^ *>/, pluginIsFrozen ? 'python' : 'block'],
  ];
  const cause = causes.find(([pattern]) => pattern.test(cursorLine))?.[1];
  return cause && { cause, text: cursorLine };
}
