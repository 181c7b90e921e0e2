// Asks the plugin which change causes the symptom, and turns its addresses into a line.
import { basename, dirname } from 'node:path';
import type { ChangedUnit, Frame, Origin, Symptom } from '../../../protocol';
import { isOwnCode } from '../../../protocol/ownCode';
import type { CallContext } from '../context';
import { each, together, type Pair } from './pair';
import type { SourceTexts } from './sourceTexts';

/** A shorter name is too likely to be an ordinary word. */
const MIN_NAME = 3;
const MAX_LISTED = 20;
const NEARBY = [-2, -1, 1, 2];
const SMALL_PROGRAM = 40;
const NO_TIMEOUT_S = 2_000_000;

export interface Suspect extends Pair<Frame> {
  /** Every line of the right that goes with it. */
  lines: number[];
  isVariable: boolean;
}

export interface Explanation {
  /** Null if the runs behave the same, and absent if that could not be told. */
  symptom?: Symptom | null;
  /** The changes that the symptom comes and goes with. One alone is the confirmed cause. */
  suspects: Suspect[];
  /** The other code that ran and differs. With suspects, it is harmless. */
  changed: Frame[];
  /** Changed callers and callees of the suspects, beside which the experiment may have misled. */
  misfits: Frame[];
  /** The first suspect is only the likeliest, even if it is alone. */
  isRanked: boolean;
  /** So few functions run that a walk from `main` is quick. */
  isSmall: boolean;
  /** The moment at which the first suspect first does harm. */
  origins?: Pair<Origin>;
  /** The code is the same, so the suspects are branches. This is about the first. */
  branch?: { cures: boolean; then: Pair<Frame> };
  obstacle?: string;
  runs: number;
}

export async function explain(
  sessions: Pair<string>,
  programs: Pair<string>,
  limits: { hangAfter: number; seconds: number },
  sources: SourceTexts,
  context: CallContext,
): Promise<Explanation> {
  const { core, signal, progress } = context;
  const launches = each((side) => ({
    ...core.session(sessions[side]).inputs,
    program: programs[side],
  }));
  const synonyms = await synonymsOf(sessions, programs, context);
  const params = {
    session: sessions.right,
    ...launches,
    synonyms,
    ...limits,
    timeout: NO_TIMEOUT_S,
  };
  const found = await core.call('explain', params, { signal, onProgress: progress });
  const placesOf = (side: keyof Pair<unknown>, { module, isCode, ...unit }: ChangedUnit) =>
    core
      .call(
        'linesAt',
        { session: sessions[side], module, addresses: unit[side], isCode },
        { signal },
      )
      .then(({ places }) => places);

  const suspectsIn = async (units: ChangedUnit[] = []) => {
    const all: Suspect[] = [];
    for (const unit of units)
      all.push(...editsIn(await together((side) => placesOf(side, unit)), unit, sources));
    return all;
  };
  // Optimised code may give the instructions that matter the number of a line that is unedited.
  const [narrow, wide] = [await suspectsIn(found.narrowed), await suspectsIn(found.cause)];
  const edited = [narrow, wide].map((all) => all.filter(({ lines }) => lines.length > 0));
  const ranked = (await suspectsIn(found.ranked)).filter(({ lines }) => lines.length > 0);
  const grafted = [...edited, narrow].find((all) => all.length > 0) ?? wide;
  // Turning a branch only ranks. It cannot overrule a graft that has found a single edit.
  const isRanked = ranked.length > 0 && !(grafted.length === 1 && grafted[0]!.lines.length > 0);
  const suspects = distinct(isRanked ? [...ranked, ...edited.flat()] : grafted);
  const listed = async (units: ChangedUnit[] = []) => {
    const frames: Frame[] = [];
    for (const unit of units) {
      if (frames.length >= MAX_LISTED) break;
      frames.push(...(await placesOf('right', unit)).filter(isOwnCode));
    }
    return frames;
  };
  const branch = found.branch && {
    cures: found.branch.cures,
    then: await together(async (side) => (await placesOf(side, found.branch!.then))[0]!),
  };
  // Without a line, it may be code that merely leads to the cause.
  const isPlaced = suspects.every(({ right, isVariable }) => isVariable || right.line);
  return {
    symptom: found.same ? null : found.symptom,
    suspects: isPlaced ? suspects : [],
    changed: await listed(found.changed),
    misfits: await listed(found.misfits),
    isRanked,
    isSmall: (found.functions ?? 0) <= SMALL_PROGRAM,
    origins: found.origins,
    branch,
    obstacle: found.obstacle,
    runs: found.runs,
  };
}

const distinct = (suspects: Suspect[]) =>
  suspects.filter(
    ({ right }, index) =>
      index ===
      suspects.findIndex(
        (each) =>
          each.right.file === right.file &&
          each.right.line === right.line &&
          each.right.function === right.function,
      ),
  );

/** What each side's paths are, since they may end up in its output. */
async function synonymsOf(sessions: Pair<string>, programs: Pair<string>, { core }: CallContext) {
  const listings = await together((side) =>
    core.call('sourceFiles', { session: sessions[side], count: 1 }),
  );
  const mains = each((side) => listings[side].main?.file ?? '');
  return [programs, mains]
    .flatMap(({ left, right }) => [
      [left, right],
      [dirname(left), dirname(right)],
      [basename(left), basename(right)],
    ])
    .filter(
      ([left, right]) => left !== right && left!.length >= MIN_NAME && right!.length >= MIN_NAME,
    );
}

/** One suspect for each edit of the source among these places, or else for each line, with no `lines`. */
function editsIn(places: Pair<Frame[]>, { isCode }: ChangedUnit, sources: SourceTexts): Suspect[] {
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
    // It also gives an edit's instructions to other lines, so those beside an edit are likeliest.
    const isNearEdit = (right: Frame) => {
      const map = sources.map({ left: twinFile('left', right), right: right.file ?? '' });
      return Number(NEARBY.some((by) => map?.changeAt('right', (right.line ?? 0) + by)));
    };
    const likeliest = [...byLine.values()].sort((a, b) => isNearEdit(b) - isNearEdit(a));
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
