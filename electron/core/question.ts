import type { Question } from '../../protocol';
import { QUESTION_PROMPTS } from '../../protocol/questions';

/**
 * What gdb is asking, going by its cursor line. Every block has the prompt `>`, but only a `python`
 * block holds the interpreter's lock, and so freezes the plugin.
 */
export function questionOnLine(cursorLine: string, pluginIsFrozen = false): Question | undefined {
  const causes = Object.keys(QUESTION_PROMPTS) as (keyof typeof QUESTION_PROMPTS)[];
  const cause = causes.find((each) => new RegExp(QUESTION_PROMPTS[each]).test(cursorLine));
  if (!cause) return undefined;
  return { cause: cause === 'block' && pluginIsFrozen ? 'python' : cause, text: cursorLine };
}
