/** One line of the report: our figure beside a peer's, from the same run. */
export interface Row {
  work: string;
  ours: number;
  peer: string;
  theirs: number;
  unit: string;
  /** The bound on ours ÷ theirs, if there is one. */
  atMost?: number;
  atLeast?: number;
}

export const ROUNDS = Number(process.env.ROUNDS ?? 5);

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** Milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function medianOf(
  count: number,
  sample: (index: number) => Promise<number>,
): Promise<number> {
  const samples = [];
  for (let index = 0; index < count; index++) samples.push(await sample(index));
  return median(samples);
}

/** Lets contenders take turns, so that the machine's other load falls on all of them alike. */
export async function interleave<Name extends string>(
  contenders: Record<Name, () => Promise<number>>,
  rounds = ROUNDS,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contenders);
  const samples = entries.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, measure]] of entries.entries()) samples[index]!.push(await measure());
  }
  return Object.fromEntries(
    entries.map(([name], index) => [name, median(samples[index]!)]),
  ) as Record<Name, number>;
}

export function formatRow({ work, ours, peer, theirs, unit, atMost, atLeast }: Row): string {
  const show = (value: number) => `${Number(value.toPrecision(3))} ${unit}`;
  const ratio = ours / theirs;
  const met = ratio <= (atMost ?? Infinity) && ratio >= (atLeast ?? 0);
  const bound = atMost
    ? `at most ${Number(atMost.toPrecision(3))}x`
    : atLeast && `at least ${atLeast}x`;
  const goal = bound ? `${bound}: ${met ? 'met' : 'MISSED'}` : '';
  return `| ${work} | ${show(ours)} | ${peer} | ${show(theirs)} | ${Number(ratio.toPrecision(3))}x | ${goal} |`;
}
