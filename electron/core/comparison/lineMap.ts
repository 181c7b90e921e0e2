import { diffArrays } from 'diff';
import { firstMismatch } from './cells';
import { each, other, SIDES, type Pair, type SideName } from './pair';

const DIFF_TIMEOUT_MS = 10_000;
const CONTEXT_LINES = 200;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\/\/.*|\/\*[^]*?\*\//g;

/** A line's number, and whatever stands for its content. */
export type NumberedLine = [line: number, content: string | number, indent?: number];

/** Lines that differ between the versions. One side may have none. */
export type Change = Pair<number[]>;

/** Which line of one version is which line of the other. */
export class LineMap {
  readonly changes: Change[] = [];
  private readonly partners = each(() => new Map<number, number>());
  private readonly changed = each(() => new Map<number, Change>());

  /** The last line of the beginning that both share, and the first of the end. */
  private margins = { head: 0, tail: each(() => Infinity) };

  /** Only the stretch in which two files differ is parsed, since they may be very long. */
  static ofTexts({ left, right }: Pair<string[]>): LineMap | undefined {
    const most = Math.min(left.length, right.length);
    let [head, tail] = [0, 0];
    while (head < most && left[head] === right[head]) head++;
    while (head + tail < most && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
    [head, tail] = [Math.max(head - CONTEXT_LINES, 0), Math.max(tail - CONTEXT_LINES, 0)];
    // The end of a function is not within a comment.
    while (head > 0 && left[head - 1] !== '}') head--;
    while (tail > 0 && left.at(-1 - tail) !== '}') tail--;
    const texts = { left, right };
    const ends = each((side) => texts[side].length - tail);
    const map = LineMap.between(
      each((side) => codeLines(texts[side].slice(head, ends[side]).join('\n'), head + 1)),
    );
    if (map) map.margins = { head, tail: each((side) => (tail ? ends[side] + 1 : Infinity)) };
    return map;
  }

  /** Undefined if the two have too little in common to be matched in good time. */
  static between(lines: Pair<NumberedLine[]>): LineMap | undefined {
    const contents = each((side) => lines[side].map(([, content]) => content));
    const parts = diffArrays(contents.left, contents.right, { timeout: DIFF_TIMEOUT_MS });
    if (!parts) return undefined;
    const matches: Pair<number>[] = [];
    const next = { left: 0, right: 0 };
    for (const { added, removed, count } of parts) {
      if (added || removed) next[added ? 'right' : 'left'] += count;
      else for (let left = count; left > 0; left--) matches.push(each((side) => next[side]++));
    }
    for (let index = matches.length - 1; index >= 0; index--)
      keepWithBody(matches[index]!, matches[index + 1] ?? next, lines);

    const map = new LineMap();
    const numbers = (from: Pair<number>, to: Pair<number>) =>
      each((side) => lines[side].slice(from[side], to[side]).map(([line]) => line));
    let done = { left: 0, right: 0 };
    for (const match of matches) {
      map.addChange(numbers(done, match));
      map.pair(numbers(match, (done = each((side) => match[side] + 1))));
    }
    map.addChange(numbers(done, next));
    return map;
  }

  partner(side: SideName, line: number): number | undefined {
    const { head, tail } = this.margins;
    if (line <= head) return line;
    if (line >= tail[side]) return line - tail[side] + tail[other(side)];
    return this.partners[side].get(line);
  }

  changeAt(side: SideName, line: number): Change | undefined {
    return this.changed[side].get(line);
  }

  /** The best stand-in on the other side, even for a line that has no partner. */
  nearest(side: SideName, line: number): number {
    const exact = this.partner(side, line) ?? this.changeAt(side, line)?.[other(side)][0];
    if (exact !== undefined) return exact;
    for (const [from, to] of this.partners[side]) if (from > line) return to;
    return line;
  }

  /** Pairs of partners at which the distance between the two versions changes. */
  anchors(): [number, number][] {
    const pairs = [...this.partners.left];
    if (this.margins.head > 0) pairs.unshift([1, 1]);
    const gap = (pair?: [number, number]) => pair && pair[1] - pair[0];
    return pairs.filter((pair, index) => gap(pair) !== gap(pairs[index - 1]));
  }

  private pair({ left, right }: Pair<number[]>): void {
    left.forEach((line, index) => {
      this.partners.left.set(line, right[index]!);
      this.partners.right.set(right[index]!, line);
    });
  }

  private addChange(change: Change): void {
    if (change.left.length + change.right.length === 0) return;
    this.changes.push(change);
    for (const side of SIDES) for (const line of change[side]) this.changed[side].set(line, change);
    if (change.left.length === change.right.length) this.pair(change);
  }
}

/**
 * When a loop is added above one with the same first line, a diff matches the wrong two. This moves
 * such a match down, as far as `limit`, to the copy that has the body.
 */
function keepWithBody(match: Pair<number>, limit: Pair<number>, lines: Pair<NumberedLine[]>): void {
  for (const side of SIDES) {
    if (limit[side] === match[side] + 1) continue;
    const [own, at] = [lines[side], match[other(side)]];
    const [head, body] = [own[match[side]]!, lines[other(side)][at + 1]];
    if (!body || (body[2] ?? 0) <= (lines[other(side)][at]![2] ?? 0)) continue;
    const isBodyMatched = limit[other(side)] === at + 1;
    const likeness = (index: number) => firstMismatch(`${body[1]}`, `${own[index + 1]?.[1]}`);
    for (let copy = match[side] + 1; copy < limit[side]; copy++) {
      const isCopy = own[copy]![1] === head[1] && own[copy]![2] === head[2];
      if (isCopy && (isBodyMatched || likeness(copy) > likeness(match[side]))) match[side] = copy;
    }
  }
}

/** Comments, blank lines and spacing make no difference to a program. */
export function codeLines(source: string, firstLine = 1): NumberedLine[] {
  return source
    .replace(STRING_OR_COMMENT, (token) => (token[0] === '/' ? token.replace(/[^\n]/g, '') : token))
    .split('\n')
    .map((text, index): NumberedLine => [
      index + firstLine,
      text.trim().replace(/\s\s+|[^\S ]/g, ' '),
      text.search(/\S/),
    ])
    .filter(([, text]) => text !== '');
}
