import fc from 'fast-check';

export const SEED = Number(process.env.STRESS_SEED);

/** The full size, or the one that CI has time for. */
export const sized = (full: number, quick: number) => (process.env.STRESS_QUICK ? quick : full);

/** Seeded choices. Each `stream` is independent, so that one actor's pace cannot change another's. */
export function choices<T>(stream: number, count: number, from: fc.Arbitrary<T>): T[] {
  return fc.sample(fc.noBias(from), { seed: SEED + stream, numRuns: count });
}
