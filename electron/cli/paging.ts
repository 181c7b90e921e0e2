import type { Paint } from '../../presentation/paint';

/** Ends a page with a line that says so, if it is not the last. */
export function withMore(page: string, more: boolean, paint: Paint, total?: number): string {
  if (!more) return page;
  const rest = total === undefined ? 'more' : `${total} in all`;
  return `${page}\n${paint('dim', `... ${rest}; use --start and --count`)}`;
}
