import { numberIn } from '../../../presentation/views';
import type { Result } from '../../../protocol';

export type Range = readonly [least: number, most: number];

/** Of the finite numbers in all the cells, or in one column. */
export function rangeOf({ rows }: Result<'table'>, column?: number): Range | undefined {
  let [least, most] = [Infinity, -Infinity];
  for (const { cells } of rows) {
    for (const cell of column === undefined ? cells : cells.slice(column, column + 1)) {
      const value = numberIn(cell) ?? NaN;
      if (value < least) least = value;
      if (value > most) most = value;
    }
  }
  return least <= most ? [least, most] : undefined;
}

/** The members of a struct have nothing to do with each other, so each has a range of its own. */
export function rangesOf(table: Result<'table'>): (Range | undefined)[] {
  const shared = isMatrix(table) ? rangeOf(table) : undefined;
  return table.columns.map((_, column) => shared ?? rangeOf(table, column));
}

export const isMatrix = ({ columns }: Result<'table'>): boolean =>
  columns.every((name) => name.startsWith('['));

/** From 0 to 1; NaN for a number that is not finite, and nothing for what is no number. */
export function heatOf(cell: string | undefined, range: Range | undefined): number | undefined {
  const value = numberIn(cell ?? '');
  if (value === undefined || !range) return value;
  return (value - range[0]) / (range[1] - range[0] || 1);
}
