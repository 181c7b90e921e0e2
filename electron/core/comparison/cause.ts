// Joins what the experiments show to the values and the stacks that the debuggers show.
import {
  describePlace,
  describeSymptom,
  withoutParameters,
} from '../../../presentation/comparison';
import { hasCode, type Divergence, type LoopFrame, type Origin } from '../../../protocol';
import { logSwallowed } from '../../platform/log';
import type { CallContext } from '../context';
import type { Explanation } from './experiments';
import type { Suspect } from './suspects';
import type { Focus } from './investigation';
import { operandsOf } from './operands';
import { each, SIDES, together, type Pair } from './pair';
import type { SourceTexts } from './sourceTexts';
import type { Verdict } from './verdict';

const PAUSE_SECONDS = 20;
const CANDIDATES_NAMED = 8;
const UNEDITED =
  'The line reads the same on both sides. Look for a changed type, constant, macro or compiler flag that it depends on.';
const [IS_CAUSE, MAY_BE_CAUSE] = ['The cause is', 'The cause may be'];
const BISECT = 'With the source in git, bisecting would settle it.';

/** The two debuggers, as far as a known cause needs them. */
export interface Debuggers {
  sessions: Pair<string>;
  texts: SourceTexts;
  /** An answer with nothing in it as yet. */
  blank: Divergence;
  search(focus: Focus): Promise<Divergence>;
  /** Gives the stacks, if both got there. */
  pauseAt(origins: Pair<Origin>): Promise<Pair<LoopFrame[]> | undefined>;
}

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
  const noted = withNote(
    { ...found, candidates: changed },
    `Not confirmed: ${obstacle ?? 'the time ran out'}. ${changed.length > 0 ? BISECT : ''}`.trim(),
  );
  if (first.outcome === 'diverged') return noted;
  const summary = 'The runs behave differently, but no line could be found at which they part.';
  return { ...noted, diverged: true, outcome: 'diverged', summary };
}

const withNote = (found: Divergence, note: string) => ({ ...found, notes: [...found.notes, note] });

/** For a symptom that comes and goes with `explanation.suspects`. */
export async function withCause(
  explanation: Explanation,
  debuggers: Debuggers,
  context: CallContext,
): Promise<Divergence> {
  const { symptom, suspects, changed, misfits, branch, isRanked, remaining } = explanation;
  const found = branch
    ? await atBranch(explanation, debuggers, context)
    : ((await withValues(explanation, debuggers)) ??
      (await paused(explanation, debuggers, context)));
  const rivals = suspects.filter((suspect) => !isAt(suspect, found)).map(({ right }) => right);
  const others = [...rivals, ...misfits];
  const confirmed = others.length === 0 && !isRanked && (!branch || branch.cures);
  const candidates = confirmed ? undefined : [found.right!, ...others];
  const operands = found.stacks && (await operandsOf(found, debuggers.sessions, context));
  const harmless =
    remaining || (explanation.obstacle && isRanked)
      ? []
      : changed.filter((each) => !misfits.some((misfit) => misfit.function === each.function));
  const { left, right } = found.source ?? {};
  const isUnedited =
    !branch &&
    !!left &&
    left === right &&
    suspects.every(({ lines, isVariable }) => lines.length === 0 && !isVariable);
  const notes = [...found.notes, ...(isUnedited ? [UNEDITED] : []), ...noteOnRest(explanation)];
  const summary = confirmed ? found.summary : found.summary.replace(IS_CAUSE, MAY_BE_CAUSE);
  const answer = { ...found, summary, notes, symptom, confirmed, candidates, harmless, operands };
  if (confirmed) return answer;
  const named = [...new Set(others.map(describePlace))];
  return withNote(
    answer,
    branch
      ? "Not confirmed: going the left's way here changes what the right does, but does not make the two agree. Inputs that differ in less would settle it."
      : isRanked
        ? `Not confirmed: the two builds differ too much to try this edit alone, but a branch in it decides the symptom. ${BISECT}`
        : `Not confirmed: the experiments could not choose between this and ${named.slice(0, CANDIDATES_NAMED).join(', ')}. ${BISECT}`,
  );
}

function noteOnRest({ remaining, changed }: Explanation): string[] {
  if (!remaining) return [];
  const named = changed.slice(0, CANDIDATES_NAMED).map(describePlace).join(', ');
  const others = named && ` Other code that changed: ${named}.`;
  return [`With this undone, the runs still differ. ${describeSymptom(remaining)}${others}`];
}

/** The first difference from the moment at which the cause acts, or else of all, if at a suspect. */
async function withValues(explanation: Explanation, debuggers: Debuggers) {
  const { suspects, origins, isSmall, isRanked } = explanation;
  const variables = suspects.filter((each) => each.isVariable).map(variableOf);
  const fits = (verdict: Verdict) =>
    suspects.slice(0, isRanked ? 1 : undefined).some((suspect) => isAt(suspect, verdict));
  const scopes = origins || variables.length > 0 ? [{ origins, variables }] : [];
  for (const scope of isSmall ? [...scopes, undefined] : scopes) {
    const found = await debuggers.search({ scope, fits }).catch((error) => {
      if (hasCode(error, 'cancelled', 'controlled')) throw error;
      return logSwallowed('diff: search for values', error);
    });
    if (found?.stacks) return found;
  }
  return undefined;
}

const variableOf = ({ right }: Suspect) =>
  withoutParameters(right.function)
    .split('::')
    .at(-1)!
    .replace(/\.\d+$/, '');

function isAt(suspect: Suspect, found: Pick<Verdict, 'right' | 'differences'>): boolean {
  const { right, lines, isVariable } = suspect;
  if (right.file === found.right?.file && [right.line, ...lines].includes(found.right?.line))
    return true;
  const [first] = found.differences;
  return isVariable && !!first?.path.split(/\W+/).includes(variableOf(suspect));
}

/** The values are those that the line names, and that differ before it runs. */
async function atBranch(explanation: Explanation, debuggers: Debuggers, context: CallContext) {
  const found = await paused(explanation, debuggers, context);
  const names: string[] = found.source?.right?.match(/\w+/g) ?? [];
  const { differences } = found.stacks
    ? await context.core.call('compare', debuggers.sessions, { signal: context.signal })
    : found;
  const then = each((side) => `goes on to ${describePlace(explanation.branch!.then[side])}`);
  return {
    ...found,
    kind: 'control' as const,
    summary: `The runs take different paths at ${describePlace(found.right)}.`,
    differences: differences.filter(({ path }) => names.includes(/\w+/.exec(path)?.[0] ?? '')),
    then: then.left === then.right ? undefined : then,
  };
}

/** Leaves both sides at the moment that matters, or else at the first run of the line. */
async function paused(
  { suspects, origins }: Explanation,
  debuggers: Debuggers,
  context: CallContext,
): Promise<Divergence> {
  const suspect = suspects[0]!;
  const exact = origins && (await debuggers.pauseAt(origins));
  const stacks = exact ?? (await firstRunOf(suspect, debuggers.sessions, context));
  const frames = each((side) => {
    const top = suspect.isVariable ? undefined : stacks?.[side][0];
    return { ...top, ...suspect[side] };
  });
  const isEarly = exact && exact.right[0]?.line !== suspect.right.line;
  return {
    ...debuggers.blank,
    diverged: true,
    outcome: 'diverged',
    kind: 'data',
    summary: `${IS_CAUSE} the change at ${describePlace(suspect.right)}.`,
    ...frames,
    source: each((side) => debuggers.texts.line(suspect[side])),
    stacks,
    notes: [
      isEarly && `That line is still ahead: the right stands at ${describePlace(exact.right[0])}.`,
      !exact &&
        stacks &&
        !suspect.isVariable &&
        'That is the first time that the line runs, which need not be the one that matters.',
    ].filter((note) => typeof note === 'string'),
  };
}

async function firstRunOf(suspect: Suspect, sessions: Pair<string>, { core, signal }: CallContext) {
  const stacks = await together(async (side) => {
    const [session, { file, line }] = [sessions[side], suspect[side]];
    if ((await core.call('interrupt', { session })).target === 'paused')
      await core.call('kill', { session });
    const location = suspect.isVariable || !file ? 'main' : `${file}:${line}`;
    const params = { session, location, timeout: PAUSE_SECONDS };
    if ((await core.call('runTo', params, { signal })).reason !== 'breakpoint') return undefined;
    return (await core.call('backtrace', { session, count: 40 })).frames;
  }).catch((error) => {
    if (!hasCode(error, 'debugger_error')) throw error;
    return undefined;
  });
  return stacks && SIDES.every((side) => stacks[side]) ? each((side) => stacks[side]!) : undefined;
}
