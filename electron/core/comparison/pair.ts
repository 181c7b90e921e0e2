export type SideName = 'left' | 'right';
export type Pair<T> = Record<SideName, T>;

export const SIDES = ['left', 'right'] as const;

export const other = (side: SideName): SideName => (side === 'left' ? 'right' : 'left');

export function each<T>(make: (side: SideName) => T): Pair<T> {
  return { left: make('left'), right: make('right') };
}

/** Waits for both even if one fails, so that nothing is still in flight afterwards. */
export async function together<T>(make: (side: SideName) => Promise<T>): Promise<Pair<T>> {
  const started = each(make);
  await Promise.allSettled([started.left, started.right]);
  return { left: await started.left, right: await started.right };
}

export function mapPair<T, U>(pair: Pair<T>, change: (value: T, side: SideName) => U): Pair<U> {
  return { left: change(pair.left, 'left'), right: change(pair.right, 'right') };
}

/** The pair, if it has both. */
export function whole<T>({ left, right }: Pair<T | undefined>): Pair<T> | undefined {
  return left === undefined || right === undefined ? undefined : { left, right };
}
