import { SIDES, type Pair } from './pair';
import type { ReplayPoint } from './walker';
import type { Interval, PairWalker } from './pairWalker';

/** How far back one statement's moves are sought. */
const MAX_INTERVALS = 12;
const MAX_LINES = 30;
const ENDS_STATEMENT =
  /(^(#.*|else|do)?|[;{}:]|^(\} *)?(else +)?(if|for|while) *\(.*\))\s*(\/[/*].*)?$|^\*/;

const placeOf = (interval: Interval) => (interval.last.right ?? interval.from.right).position;

/**
 * The intervals of the statement behind a mismatch, latest first.
 *
 * A value can wait in a register, unseen, from one line of a statement to another, or from a
 * `return` to the brace that ends the function.
 */
export function intervalsOfStatement(
  interval: Interval,
  { history, sources }: PairWalker,
): Interval[] {
  const place = placeOf(interval);
  if (!place) return [interval];
  const text = (line: number) => sources.line({ file: place.file, line }) ?? '';
  const inCall = [interval];
  for (const earlier of [...history].reverse()) {
    const depth = placeOf(earlier)?.depth ?? 0;
    if (depth < place.depth || inCall.length > MAX_INTERVALS) break;
    if (depth === place.depth && earlier !== interval) inCall.push(earlier);
  }
  const lineOf = (each: Interval) => placeOf(each)!.line;
  const isReturned = interval.differences.some((found) => found.scope === 'result');
  const isAtBrace = isReturned && /^\}?[;)]*$/.test(text(place.line));
  const isReturn = (each: Interval) => /\breturn\b/.test(text(spanOf(lineOf(each), text)[0]));
  const anchor = !isAtBrace
    ? interval
    : (inCall.find(isReturn) ?? inCall.find((each) => lineOf(each) !== place.line) ?? interval);

  const [first, last] = spanOf(lineOf(anchor), text);
  if (first === last && !isReturned) return [interval];
  const candidates = inCall.slice(inCall.indexOf(anchor));
  const end = candidates.findIndex((each) => lineOf(each) < first || lineOf(each) > last);
  return end < 0 ? candidates : candidates.slice(0, end);
}

/** The intervals since the line of this one began, those in its calls included; oldest first. */
export function intervalsOfLine(interval: Interval, { history }: PairWalker): Interval[] {
  const place = placeOf(interval);
  if (!place) return [];
  const isElsewhere = (each: Interval) => {
    const { depth = 0, line } = placeOf(each) ?? {};
    return depth < place.depth || (depth === place.depth && line !== place.line);
  };
  return history.slice(history.findLastIndex(isElsewhere) + 1);
}

/** Where the line to blame begins: the statement's edited line if it has one. */
export function culpritOf(interval: Interval, pairWalker: PairWalker): Interval {
  const intervals = intervalsOfStatement(interval, pairWalker);
  return intervals.find((each) => isEdited(each, pairWalker)) ?? intervals[0]!;
}

export function isEdited({ last }: Interval, { sources }: PairWalker): boolean {
  return SIDES.some((side) => sources.isChanged(side, last[side]?.position));
}

export function pointsBefore(interval: Interval): Pair<ReplayPoint> {
  return {
    left: interval.last.left ?? interval.from.left,
    right: interval.last.right ?? interval.from.right,
  };
}

function spanOf(line: number, text: (line: number) => string): [first: number, last: number] {
  let [first, last] = [line, line];
  while (first > line - MAX_LINES && !ENDS_STATEMENT.test(text(first - 1))) first--;
  while (last < line + MAX_LINES && !ENDS_STATEMENT.test(text(last))) last++;
  return [first, last];
}
