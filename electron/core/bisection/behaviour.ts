// Tells whether a build behaves like the good one or like the bad one.
import type { Result } from '../../../protocol';

export type Behaviour = Result<'observe'>;
export type Verdict = 'good' | 'bad' | 'skip';

/** Such lines change with every release. */
const VERSION = /\d+\.\d+\.\d+|\bv\d|\b(version|release|revision|commit|built?)\b/i;

/**
 * Output also changes for other reasons, so we judge by the first of these in which the two ends
 * differ: the figures in it, then its lines, and only then its banners.
 */
const VIEWS: ((line: string) => string | undefined)[] = [
  (line) => (VERSION.test(line) ? undefined : line.match(/-?\d+/g)?.join()),
  (line) => (VERSION.test(line) ? undefined : line),
  (line) => line,
];

function countsOf(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

export class Judge {
  private readonly view?: (typeof VIEWS)[number];

  /** With `match`, only the lines that it matches count. */
  constructor(
    private readonly good: Behaviour,
    private readonly bad: Behaviour,
    private readonly match?: RegExp,
  ) {
    const views = match ? VIEWS.slice(-1) : VIEWS;
    this.view = views.find((view) => this.seen(good, view).join() !== this.seen(bad, view).join());
  }

  get seesDifference(): boolean {
    return this.isAboutEnd || !!this.view;
  }

  /** One that is as much like both, or like neither, cannot be judged. */
  verdict(behaviour: Behaviour): Verdict {
    const [good, bad] = [this.distance(behaviour, this.good), this.distance(behaviour, this.bad)];
    return good === bad ? 'skip' : good < bad ? 'good' : 'bad';
  }

  private get isAboutEnd(): boolean {
    return !this.match && this.good.end !== this.bad.end;
  }

  private distance(one: Behaviour, other: Behaviour): number {
    if (this.isAboutEnd) return Number(one.end !== other.end);
    const lines = [this.seen(one, this.view!), this.seen(other, this.view!)] as const;
    const [ours, theirs] = [countsOf(lines[0]), countsOf(lines[1])];
    const all = [...new Set([...ours.keys(), ...theirs.keys()])];
    const differing = all.filter((line) => ours.get(line) !== theirs.get(line)).length;
    // The same lines may have come in another order.
    return differing || Number(lines[0].join() !== lines[1].join()) / 2;
  }

  /** Each line with the stream or file that it is in. */
  private seen({ texts }: Behaviour, view: (typeof VIEWS)[number]): string[] {
    return Object.entries(texts).flatMap(([name, text]) =>
      text
        .split('\n')
        .filter((line) => this.match?.test(line) ?? true)
        .flatMap((line) => view(line) ?? [])
        .map((line) => `${name}\0${line}`),
    );
  }
}
