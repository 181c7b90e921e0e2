import type { Frame } from '../../../protocol';
import { isOwnCode } from '../../../protocol/ownCode';
import type { Rows } from '../../state/paged';

/** Frames that are shown as one row. */
export interface Fold {
  of: 'library' | 'repeats';
  first: Frame;
  count: number;
}

/** Deeper frames are paged in and out of view one by one, so they stay as they are. */
const DEEPEST = 100;

export const isFold = (row: Frame | Fold): row is Fold => 'first' in row;

/**
 * Folds each run of library frames and, given their `period`, the calls of a runaway recursion.
 * The `selected` frame stays in view, as do the folds that start at an `open` level.
 */
export function folded(all: Rows<Frame>, selected: number, open: number[], period?: number) {
  const frames: Frame[] = [];
  while (frames.length < DEEPEST && all.at(frames.length)) frames.push(all.at(frames.length)!);
  const hasOwn = frames.some(isOwnCode);
  const repeats = (level: number) =>
    !!period && level >= 2 * period && frames[level]!.pc === frames[level - period]!.pc;
  const kindOf = (level: number): Fold['of'] | undefined => {
    if (level === selected || level >= frames.length) return undefined;
    if (repeats(level)) return 'repeats';
    return hasOwn && !isOwnCode(frames[level]!) ? 'library' : undefined;
  };

  const head: (Frame | Fold)[] = [];
  for (let level = 0, end = 1; level < frames.length; level = end++) {
    const of = kindOf(level);
    while (of && kindOf(end) === of) end++;
    const run = frames.slice(level, end);
    const folds = of && run.length > 1 && !open.includes(level);
    head.push(...(folds ? [{ of, first: run[0]!, count: run.length }] : run));
  }

  const hidden = frames.length - head.length;
  const last = head.at(-1);
  // There may be a million more, which opening the fold pages in.
  const isCut = !!last && isFold(last) && last.of === 'repeats' && selected < frames.length;
  const levelAt = (index: number) => {
    const row = head[index];
    return row ? (isFold(row) ? row.first : row).level : index + hidden;
  };
  const rows: Rows<Frame | Fold> = {
    count: isCut ? head.length : all.count - hidden,
    complete: all.complete,
    at: (index) => head[index] ?? all.at(index + hidden),
  };
  const indexOf = (level: number) =>
    level < frames.length ? head.indexOf(frames[level]!) : level - hidden;
  return { rows, levelAt, indexOf };
}
