/** About 3,000 tokens: the most that one listing or one page of text takes. */
export const REPLY_CHARS = 12_000;

/** The leading items that fit, and always at least one. */
export function fitting<T>(items: T[], budget = REPLY_CHARS): T[] {
  let used = 0;
  const over = items.findIndex((item) => (used += JSON.stringify(item).length) > budget);
  return over < 0 ? items : items.slice(0, Math.max(over, 1));
}
