import { createContext, Script } from 'node:vm';
import { DriverError, type Match } from '../../../protocol';
import type { Handler } from '../context';
import { programSources } from './sources';

const SHOWN_CHARS = 300;
const FILE_LIMIT_MS = 3000;

export const search: Handler<'search'> = async (params, context) => {
  const { session, all = false, start, count } = params;
  const matchesIn = matcher(params);
  const matches: Match[] = [];
  const unreadable: string[] = [];
  let searched = 0;
  for await (const { file, lines } of programSources(session, all, context)) {
    if (!lines) {
      unreadable.push(file);
      continue;
    }
    searched++;
    for (const [index, at] of matchesIn(lines).slice(0, start + count + 1)) {
      const from = at < SHOWN_CHARS / 2 ? 0 : at - SHOWN_CHARS / 4;
      const text = lines[index]!.slice(from, from + SHOWN_CHARS);
      matches.push({ file, line: index + 1, column: at + 1, text });
    }
    if (matches.length > start + count) break;
  }
  const more = matches.length > start + count;
  return { matches: matches.slice(start, start + count), more, searched, unreadable };
};

interface Query {
  pattern: string;
  regex?: boolean;
  ignoreCase?: boolean;
  word?: boolean;
}

/** Gives the index of each line that matches, and of the match in it. */
function matcher({ pattern, regex, ignoreCase, word }: Query) {
  const source = regex ? pattern : pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  let expression: RegExp;
  try {
    const checked = new RegExp(source).source;
    expression = new RegExp(
      word ? `(?<!\\w)(?:${checked})(?!\\w)` : checked,
      ignoreCase ? 'i' : '',
    );
  } catch (error) {
    const hint = 'Correct it, or search for it as plain text.';
    throw new DriverError('invalid_params', `${(error as Error).message}.`, hint);
  }
  // Only a script's timeout can interrupt an expression that backtracks without end.
  const [script, sandbox] = [new Script('scan()'), createContext()];
  return (lines: string[]): [number, number][] => {
    const found: [number, number][] = [];
    sandbox.scan = () =>
      lines.forEach((line, index) => {
        const at = line.search(expression);
        if (at >= 0) found.push([index, at]);
      });
    try {
      script.runInContext(sandbox, { timeout: FILE_LIMIT_MS });
    } catch {
      const message = `The pattern took over ${FILE_LIMIT_MS / 1000} s on one file.`;
      throw new DriverError(
        'limit',
        message,
        'Simplify it: nested repeats, as in (a+)+, are slow.',
      );
    }
    return found;
  };
}
