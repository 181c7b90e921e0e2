import { SIDES, type Pair } from './pair';
import type { Mark } from './side';
import type { Stride, Tandem } from './tandem';

/** How far back one statement's moves are sought. */
const MAX_STRIDES = 12;
const MAX_LINES = 30;
const ENDS_STATEMENT =
  /(^(#.*|else|do)?|[;{}:]|^(\} *)?(else +)?(if|for|while) *\(.*\))\s*(\/[/*].*)?$|^\*/;

const placeOf = (stride: Stride) => (stride.last.right ?? stride.from.right).position;

/**
 * The strides of the statement behind a mismatch, latest first.
 *
 * A value can wait in a register, unseen, from one line of a statement to another, or from a
 * `return` to the brace that ends the function.
 */
export function stridesOfStatement(stride: Stride, { trail, sources }: Tandem): Stride[] {
  const place = placeOf(stride);
  if (!place) return [stride];
  const text = (line: number) => sources.line({ file: place.file, line }) ?? '';
  const inCall = [stride];
  for (const earlier of [...trail].reverse()) {
    const depth = placeOf(earlier)?.depth ?? 0;
    if (depth < place.depth || inCall.length > MAX_STRIDES) break;
    if (depth === place.depth && earlier !== stride) inCall.push(earlier);
  }
  const lineOf = (each: Stride) => placeOf(each)!.line;
  const isReturned = stride.differences.some((found) => found.scope === 'result');
  const isAtBrace = isReturned && /^\}?[;)]*$/.test(text(place.line));
  const isReturn = (each: Stride) => /\breturn\b/.test(text(spanOf(lineOf(each), text)[0]));
  const anchor = !isAtBrace
    ? stride
    : (inCall.find(isReturn) ?? inCall.find((each) => lineOf(each) !== place.line) ?? stride);

  const [first, last] = spanOf(lineOf(anchor), text);
  if (first === last && !isReturned) return [stride];
  const candidates = inCall.slice(inCall.indexOf(anchor));
  const end = candidates.findIndex((each) => lineOf(each) < first || lineOf(each) > last);
  return end < 0 ? candidates : candidates.slice(0, end);
}

/** The strides since the line of this one began, those in its calls included; oldest first. */
export function stridesOfLine(stride: Stride, { trail }: Tandem): Stride[] {
  const place = placeOf(stride);
  if (!place) return [];
  const isElsewhere = (each: Stride) => {
    const { depth = 0, line } = placeOf(each) ?? {};
    return depth < place.depth || (depth === place.depth && line !== place.line);
  };
  return trail.slice(trail.findLastIndex(isElsewhere) + 1);
}

/** Where the line to blame begins: the statement's edited line if it has one. */
export function culpritOf(stride: Stride, tandem: Tandem): Stride {
  const strides = stridesOfStatement(stride, tandem);
  return strides.find((each) => isEdited(each, tandem)) ?? strides[0]!;
}

export function isEdited({ last }: Stride, { sources }: Tandem): boolean {
  return SIDES.some((side) => sources.isChanged(side, last[side]?.position));
}

export function marksBefore(stride: Stride): Pair<Mark> {
  return {
    left: stride.last.left ?? stride.from.left,
    right: stride.last.right ?? stride.from.right,
  };
}

function spanOf(line: number, text: (line: number) => string): [first: number, last: number] {
  let [first, last] = [line, line];
  while (first > line - MAX_LINES && !ENDS_STATEMENT.test(text(first - 1))) first--;
  while (last < line + MAX_LINES && !ENDS_STATEMENT.test(text(last))) last++;
  return [first, last];
}
