// Joins what the experiments show to what the search for a first difference shows.
import { describePlace, withoutParameters } from '../../../presentation/comparison';
import { hasCode, type Divergence, type Frame } from '../../../protocol';
import { logSwallowed } from '../../platform/log';
import type { CallContext } from '../context';
import type { Explanation, Suspect } from './experiments';
import { each, SIDES, together, type Pair } from './pair';
import { Sources } from './sources';

/** Once the cause is known, the search only adds its values and the very turn at which it acts. */
const SEARCH_FOR_VALUES = { tries: 4, seconds: 60, retrySeconds: 5 };
const PAUSE_SECONDS = 20;
const CANDIDATES_NAMED = 8;

export type FirstDifference = (ignore: string[], seconds?: number) => Promise<Divergence>;
type Harmless = NonNullable<Divergence['harmless']>;

/** For a symptom whose cause no experiment has shown. */
export function unconfirmed(first: Divergence, explanation: Explanation): Divergence {
  const { symptom, obstacle, changed } = explanation;
  const found = { ...first, symptom, confirmed: false, harmless: [] };
  if (symptom === null) {
    const summary = `The runs behave the same. ${first.summary}`;
    return first.diverged ? { ...found, summary } : found;
  }
  if (!symptom)
    return obstacle && first.diverged ? withNote(found, `Not confirmed: ${obstacle}.`) : found;
  const settled = 'With the source in git, bisecting would settle it.';
  const noted = withNote(
    { ...found, candidates: changed },
    `Not confirmed: ${obstacle ?? 'the time ran out'}. ${changed.length > 0 ? settled : ''}`.trim(),
  );
  if (first.outcome !== 'agreed') return noted;
  const summary = 'The runs behave differently, but no line could be found at which they part.';
  return { ...noted, diverged: true, outcome: 'diverged', summary };
}

const withNote = (found: Divergence, note: string) => ({ ...found, notes: [...found.notes, note] });

/** For a symptom that comes and goes with `explanation.suspects`. */
export async function withCause(
  explanation: Explanation,
  search: FirstDifference,
  sessions: Pair<string>,
  blank: Divergence,
  context: CallContext,
): Promise<Divergence> {
  const { symptom, suspects, changed } = explanation;
  const harmless: Harmless = [];
  const ignore: string[] = [];
  let found: Divergence | undefined;
  for (let tries = 0; !found && tries < SEARCH_FOR_VALUES.tries; tries++) {
    const first = await search(ignore, SEARCH_FOR_VALUES.seconds).catch((error) => {
      if (hasCode(error, 'cancelled', 'controlled')) throw error;
      logSwallowed('diff: search for values', error);
    });
    if (!first?.diverged || !first.right) break;
    if (suspects.some((suspect) => isAt(suspect, first)))
      found = {
        ...first,
        summary: tries > 0 ? first.summary.replace('first differ', 'differ') : first.summary,
      };
    const unit = changed.find((each) => isIn(each, first.right!));
    if (found || !unit || first.kind !== 'data') break;
    harmless.push({ ...first.right, path: first.differences[0]?.path });
    ignore.push(
      ...first.differences.map(({ path }) => path.split(/\.|->/).at(-1)!.replace(/\W.*/, '')),
    );
    if (first.seconds - blank.seconds > SEARCH_FOR_VALUES.retrySeconds * (tries + 1)) break;
  }
  found ??= await pausedAt(suspects[0]!, sessions, blank, context);
  const others = suspects.filter((suspect) => !isAt(suspect, found));
  const named = [...new Set(others.map(({ right }) => describePlace(right)))].slice(
    0,
    CANDIDATES_NAMED,
  );
  const answer = {
    ...found,
    symptom,
    confirmed: others.length === 0,
    candidates: others.length > 0 ? [found.right!, ...others.map(({ right }) => right)] : undefined,
    harmless: [
      ...harmless,
      ...changed.filter((each) => !harmless.some((known) => isIn(each, known))),
    ],
  };
  if (others.length === 0) return answer;
  const note = `Not confirmed: the experiments could not choose between this and ${named.join(', ')}. Bisecting would settle it.`;
  return withNote(answer, note);
}

const isIn = (unit: Frame, place: Frame) =>
  withoutParameters(unit.function) === withoutParameters(place.function);

function isAt({ right, lines, isVariable }: Suspect, { right: place, differences }: Divergence) {
  if (!isVariable)
    return right.file === place?.file && [right.line, ...lines].includes(place?.line);
  const name = right.function.split('::').at(-1)!;
  return isIn(right, place!) || differences.some(({ path }) => path.split(/\W+/).includes(name));
}

/** Leaves both sides at the first run of the line, if they get there. */
async function pausedAt(
  suspect: Suspect,
  sessions: Pair<string>,
  blank: Divergence,
  { core, signal }: CallContext,
): Promise<Divergence> {
  const stacks = await together(async (side) => {
    const [session, { file, line }] = [sessions[side], suspect[side]];
    if ((await core.call('interrupt', { session })).target === 'paused')
      await core.call('kill', { session });
    const location = suspect.isVariable || !file ? 'main' : `${file}:${line}`;
    const stop = await core.call(
      'runTo',
      { session, location, timeout: PAUSE_SECONDS },
      { signal },
    );
    if (stop.reason !== 'breakpoint') return undefined;
    return (await core.call('backtrace', { session, count: 40 })).frames;
  }).catch((error) => {
    if (!hasCode(error, 'debugger_error')) throw error;
    return undefined;
  });
  const isPaused = stacks && SIDES.every((side) => stacks[side]);
  const sources = new Sources();
  const pc = (side: keyof Pair<unknown>) =>
    isPaused && !suspect.isVariable ? stacks[side]![0]?.pc : undefined;
  return {
    ...blank,
    diverged: true,
    outcome: 'diverged',
    kind: 'data',
    summary: `The cause is the change at ${describePlace(suspect.right)}.`,
    ...each((side) => ({ ...suspect[side], pc: pc(side) })),
    source: each((side) => sources.line(suspect[side])),
    stacks: isPaused ? each((side) => stacks[side]!) : undefined,
    notes: isPaused
      ? ['That is the first time that the line runs, which need not be the one that matters.']
      : [],
  };
}
