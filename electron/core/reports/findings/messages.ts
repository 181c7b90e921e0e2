import { clip } from '../../../../presentation/text';
import type { Finding } from '../../../../protocol';

const LONGEST = 1000;
const THROWN = /after throwing an instance of '(.*)'\n(?: {2}what\(\): {2}([^]*))?/g;
const PANICKED =
  /panicked at (?:'([^]*?)', \S+:\d+|.*:\n([^]*?)(?=\nnote: |\nstack backtrace:|\n\n|\n?$))/g;

/** Adds what the program has printed of an exception, a panic or an assertion of its own. */
export function withMessage(finding: Finding, printed: string): Finding {
  const output = printed.replaceAll('\r\n', '\n');
  const last = (pattern: RegExp) => [...output.matchAll(pattern)].at(-1) ?? [];
  const saying = (kind: string, lead: string, message = '') => ({
    ...finding,
    kind,
    summary: message.trim() ? `${lead}: ${clip(message.trim(), LONGEST)}` : `${lead}.`,
  });
  const { kind, summary } = finding;
  if (kind === 'panic') {
    const [, older, message = older] = last(PANICKED);
    return saying(kind, 'The program panicked', message);
  }
  const [, type, what] = last(THROWN);
  if (type && (kind === 'exception' || summary.includes('std::terminate')))
    return saying('exception', `An exception of type ${type} was not caught`, what);
  const lastLine = output.trimEnd().split('\n').at(-1)!;
  const isUntold = ['The program aborted.', 'An assertion failed.'].includes(summary);
  if (isUntold && /\b(assert\w*|check)\b.*\bfail|\bfailed assert/i.test(lastLine))
    return saying('assertion', 'An assertion failed', lastLine);
  return finding;
}
