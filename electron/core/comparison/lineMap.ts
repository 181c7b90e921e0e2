import { diffArrays } from 'diff';
import { each, other, SIDES, type Pair, type SideName } from './pair';

const DIFF_TIMEOUT_MS = 10_000;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\/\/.*|\/\*[^]*?\*\//g;

/** A line's number, and whatever stands for its content. */
export type NumberedLine = [line: number, content: string | number];

/** Lines that differ between the versions. One side may have none. */
export type Change = Pair<number[]>;

/** Which line of one version is which line of the other. */
export class LineMap {
  readonly changes: Change[] = [];
  private readonly partners = each(() => new Map<number, number>());
  private readonly changed = each(() => new Map<number, Change>());

  /** Undefined if the two have too little in common to be matched in good time. */
  static between(lines: Pair<NumberedLine[]>): LineMap | undefined {
    const contents = each((side) => lines[side].map(([, content]) => content));
    const parts = diffArrays(contents.left, contents.right, { timeout: DIFF_TIMEOUT_MS });
    if (!parts) return undefined;
    const map = new LineMap();
    const next = { left: 0, right: 0 };
    const take = (side: SideName, count: number) =>
      lines[side].slice(next[side], (next[side] += count)).map(([line]) => line);
    let change: Change = { left: [], right: [] };
    for (const { added, removed, count } of parts) {
      if (added || removed) {
        const side = added ? 'right' : 'left';
        change[side] = change[side].concat(take(side, count));
        continue;
      }
      map.addChange(change);
      map.pair(each((side) => take(side, count)));
      change = { left: [], right: [] };
    }
    map.addChange(change);
    return map;
  }

  partner(side: SideName, line: number): number | undefined {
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

/** Comments, blank lines and spacing make no difference to a program. */
export function codeLines(source: string): NumberedLine[] {
  return source
    .replace(STRING_OR_COMMENT, (token) => (token[0] === '/' ? token.replace(/[^\n]/g, '') : token))
    .split('\n')
    .map((text, index): NumberedLine => [index + 1, text.trim().replace(/\s+/g, ' ')])
    .filter(([, text]) => text !== '');
}
