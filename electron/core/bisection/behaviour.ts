// Tells whether a build behaves like the good one or like the bad one.
import type { Result } from '../../../protocol';

export type Behaviour = Result<'observe'>;
export type Verdict = 'good' | 'bad' | 'skip';

/** Such lines change with every release. */
const VERSION =
  /\d+\.\d+\.\d+|\bv\d|\b(version|release|revision|commit|built?)\b|\b[0-9a-f]{7,40}\b(?<=[a-f].*)/i;
const numbersIn = (line: string) => line.slice(line.indexOf('\0')).match(/\d+/g)?.join() ?? '';

/** Each line, with the stream or file that it is in and which of its kind it is. */
function linesOf({ texts }: Behaviour): string[] {
  return Object.entries(texts).flatMap(([name, text]) =>
    text.split('\n').map((line) => `${name}\0${line}`),
  );
}

function countsOf(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

export class Judge {
  /** The lines that one of the two has more often than the other. */
  private readonly telling: string[];
  private readonly counts: Record<'good' | 'bad', Map<string, number>>;

  /** With `match`, only the lines that it matches count. */
  constructor(
    private readonly good: Behaviour,
    private readonly bad: Behaviour,
    private readonly match?: RegExp,
  ) {
    this.counts = { good: countsOf(this.lines(good)), bad: countsOf(this.lines(bad)) };
    const all = [...new Set([...this.counts.good.keys(), ...this.counts.bad.keys()])];
    const differing = all.filter(
      (line) => this.counts.good.get(line) !== this.counts.bad.get(line),
    );
    // Output also changes for other reasons: prefer results to banners and to new wording.
    const results = differing.filter((line) => !VERSION.test(line.slice(line.indexOf('\0'))));
    const isReworded = (line: string) =>
      results.some(
        (other) =>
          this.counts.good.has(other) !== this.counts.good.has(line) &&
          numbersIn(other) === numbersIn(line),
      );
    const figures =
      results.length > 200 ? [] : results.filter((line) => numbersIn(line) && !isReworded(line));
    this.telling = [figures, results].find((lines) => lines.length > 0) ?? differing;
  }

  get seesDifference(): boolean {
    return this.isAboutEnd || this.lines(this.good).join() !== this.lines(this.bad).join();
  }

  /** One that is as much like both, or like neither, cannot be judged. */
  verdict(behaviour: Behaviour): Verdict {
    const [good, bad] = (['good', 'bad'] as const).map((side) => this.likeness(behaviour, side));
    return good === bad ? 'skip' : good! > bad! ? 'good' : 'bad';
  }

  private get isAboutEnd(): boolean {
    return !this.match && this.good.end !== this.bad.end;
  }

  private likeness(behaviour: Behaviour, side: 'good' | 'bad'): number {
    if (this.isAboutEnd) return Number(behaviour.end === this[side].end);
    const lines = this.lines(behaviour);
    // The same lines may have come in another order.
    if (this.telling.length === 0) return Number(lines.join() === this.lines(this[side]).join());
    const counts = countsOf(lines);
    return this.telling.filter((line) => counts.get(line) === this.counts[side].get(line)).length;
  }

  private lines(behaviour: Behaviour): string[] {
    return linesOf(behaviour).filter(
      (line) => this.match?.test(line.slice(line.indexOf('\0') + 1)) ?? true,
    );
  }
}
