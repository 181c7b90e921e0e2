// From the places of the machine code that matters to the edits of the source.
import { basename } from 'node:path';
import type { ChangedUnit, Frame } from '../../../protocol';
import { each, type Pair } from './pair';
import type { SourceTexts } from './sourceTexts';

const NEARBY = [1, -1, 2, -2];

export interface Suspect extends Pair<Frame> {
  /** Every line of the right that goes with it. */
  lines: number[];
  isVariable: boolean;
}

/** One suspect for each edit of the source among these places, or else for each line, with no `lines`. */
export function editsIn(
  places: Pair<Frame[]>,
  { isCode }: ChangedUnit,
  sources: SourceTexts,
): Suspect[] {
  const isVariable = !isCode;
  const firsts = each((side) => places[side][0]!);
  // Files of different names are versions of each other only if they hold the same function.
  const isRenamed = isVariable || firsts.left.function === firsts.right.function;
  const twinFile = (side: keyof Pair<unknown>, { file = '' }: Frame) =>
    places[side].find((each) => basename(each.file ?? '') === basename(file))?.file ??
    (isRenamed && [firsts.left.file, firsts.right.file].includes(file)
      ? firsts[side].file
      : file) ??
    '';
  const edits = new Map<object, Partial<Pair<Frame>> & { lines: number[] }>();
  for (const side of ['right', 'left'] as const) {
    for (const place of places[side]) {
      const files = {
        left: twinFile('left', place),
        right: twinFile('right', place),
        [side]: place.file,
      };
      const edit = place.line && sources.map(files)?.changeAt(side, place.line);
      if (!edit) continue;
      const known = edits.get(edit) ?? { lines: edit.right };
      edits.set(edit, { [side]: place, ...known });
    }
  }
  if (edits.size === 0) {
    // An optimiser has given the two sides unrelated places, so neither can be trusted.
    const functions = new Set(places.left.map((place) => place.function));
    if (isCode && !places.right.some((place) => functions.has(place.function))) return [];
    const byLine = new Map(places.right.map((right) => [`${right.file}:${right.line}`, right]));
    const left = (right: Frame) =>
      places.left.toSorted((a, b) => distance(a, right) - distance(b, right))[0]!;
    // It may also give an edit's instructions to the lines beside it.
    const nearEdits = (isCode ? [...byLine.values()] : []).flatMap((right) => {
      const map = sources.map({ left: twinFile('left', right), right: right.file ?? '' });
      const line = NEARBY.map((by) => (right.line ?? 0) + by).find((each) =>
        map?.changeAt('right', each),
      );
      return line && !sources.line({ ...right, line })?.startsWith('#') ? [{ ...right, line }] : [];
    });
    const likeliest = [...nearEdits, ...byLine.values()];
    return likeliest.map((right) => ({
      left: left(right),
      right,
      lines: [],
      isVariable,
    }));
  }
  return [...edits.values()].map((edit) => {
    // A side that lacks the code has the place at which it would be.
    const nearest = (side: keyof Pair<unknown>, to?: Frame) =>
      places[side].toSorted((a, b) => distance(a, to) - distance(b, to))[0]!;
    const right = edit.right ?? nearest('right', edit.left);
    return {
      left: edit.left ?? nearest('left', right),
      right,
      lines: [right.line!, ...edit.lines],
      isVariable,
    };
  });
}

const distance = (one: Frame, other?: Frame) => Math.abs((one.line ?? 0) - (other?.line ?? 0));
