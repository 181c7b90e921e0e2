// Asks the plugin which change causes the symptom, and turns its addresses into a line.
import { basename, dirname } from 'node:path';
import type { ChangedUnit, Frame, Origin, Symptom } from '../../../protocol';
import { isOwnCode } from '../../../protocol/ownCode';
import type { CallContext } from '../context';
import { each, together, type Pair } from './pair';
import { inHelper } from './helpers';
import { editsIn, type Suspect } from './suspects';
import type { SourceTexts } from './sourceTexts';

/** A shorter name is too likely to be an ordinary word. */
const MIN_NAME = 3;
const MAX_LISTED = 20;
const SMALL_PROGRAM = 40;
const NO_TIMEOUT_S = 2_000_000;

export interface Explanation {
  /** Null if the runs behave the same, and absent if that could not be told. */
  symptom?: Symptom | null;
  /** The changes that the symptom comes and goes with. One alone is the confirmed cause. */
  suspects: Suspect[];
  /** What still differs with the suspects undone. */
  remaining?: Symptom;
  /** The other code that ran and differs. With suspects and nothing remaining, it is harmless. */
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
  const folders = each((side) => launches[side].cwd);
  if (folders.left && folders.right && folders.left !== folders.right)
    synonyms.push([folders.left, folders.right]);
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
  const resized = await suspectsIn(found.resized);
  let grafted = [...edited, resized, narrow].find((all) => all.length > 0) ?? wide;
  // But an edit that is not even beside those instructions has not been shown to matter.
  const isBeside = ({ right }: Suspect) =>
    grafted.some((edit) => edit.right.file === right.file && edit.lines.includes(right.line!));
  if (grafted === edited[1] && !narrow.some(isBeside)) grafted = [...grafted, ...narrow];
  for (const unit of found.helpers ?? []) {
    const within = inHelper(await together((side) => placesOf(side, unit)), sources);
    if (within.length === 0) continue;
    // The caller's edits are that move.
    const isCaller = ({ left, right }: Suspect) =>
      left.function === within[0]!.left.function && right.function === left.function;
    grafted = [...within, ...grafted.filter((each) => !isCaller(each))];
  }
  // Turning a branch only ranks. It cannot overrule a graft that has found a single edit.
  const isRanked = ranked.length > 0 && !(grafted.length === 1 && grafted[0]!.lines.length > 0);
  // Inlined code of a system header differs only because the line that uses it does.
  const suspects = distinct(isRanked ? [...ranked, ...edited.flat()] : grafted).toSorted(
    (a, b) => Number(isOwnCode(b.right)) - Number(isOwnCode(a.right)),
  );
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
  // A changed type alters all the code that uses it, and then no one use is the cause.
  const isEdited = suspects.some(({ lines }) => lines.length > 0);
  return {
    symptom: found.same ? null : found.symptom,
    remaining: found.remaining,
    suspects: isPlaced ? suspects : [],
    changed: await listed(found.changed),
    misfits: await listed([...(found.misfits ?? []), ...((!isEdited && found.companions) || [])]),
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
