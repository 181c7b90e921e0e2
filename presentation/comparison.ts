import type { Bisection, Divergence, Frame, Hunk, LoopFrame, Symptom, WalkEnd } from '../protocol';
import { isOwnCode } from '../protocol/ownCode';
import { baseName } from './text';

const PLACES_LISTED = 6;
const VALUE_WIDTH = 60;

export const withoutParameters = (name: string) => name.replace(/(?<!^|operator|::)\(.*/s, '');

export function describePlace(place?: Pick<Frame, 'function' | 'file' | 'line'>): string {
  if (!place) return 'the end of main';
  const name = withoutParameters(place.function);
  return place.file ? `${baseName(place.file)}:${place.line} in ${name}` : name;
}

export function describeEnd({ exitCode, signal, frames }: WalkEnd): string {
  if (exitCode !== undefined) return `exits with status ${exitCode}`;
  const frame = frames?.find(isOwnCode) ?? frames?.[0];
  const where = frame ? ` at ${describePlace(frame)}` : '';
  return signal ? `crashes with ${signal}${where}` : `hangs${where}`;
}

export function describeLoops({ loops = [] }: LoopFrame): string {
  const described = loops.map(({ iteration, line, counters = {} }) => {
    const values = Object.entries(counters).map(([name, value]) => `${name} = ${value}`);
    return `iteration ${iteration} of the loop at line ${line}${values.length > 0 ? ` (${values.join(', ')})` : ''}`;
  });
  return described.join(', ');
}

/** What a user sees differ, in a sentence. */
export function describeSymptom({ kind, name = '', line, left, right }: Symptom): string {
  if (kind === 'exit') return `The left ${left}, and the right ${right}.`;
  const [one, other] = [left, right].map((text) =>
    text ? JSON.stringify(text.replace(/\n$/, '')) : 'nothing',
  );
  const where =
    kind === 'file' ? baseName(name) : name === 'stderr' ? 'the error output' : 'the output';
  return `Line ${line} of ${where} is ${one} on the left, and ${other} on the right.`;
}

function describeOperands({ operands }: Divergence): string[] {
  const listed = (values: Record<string, string> = {}) =>
    Object.entries(values)
      .map(
        ([name, value]) =>
          `${name} = ${value.length > VALUE_WIDTH ? `${value.slice(0, VALUE_WIDTH)}…` : value}`,
      )
      .join(', ');
  const [left, right] = [listed(operands?.left), listed(operands?.right)];
  if (left === right) return left ? [`The line reads ${left}.`] : [];
  return [left && `The left reads ${left}.`, right && `The right reads ${right}.`].filter(Boolean);
}

/** Where the difference goes from its cause, a line each. */
function describeChain({ chain = [] }: Divergence): string[] {
  return chain.map(({ difference, ...place }) => {
    const where = describePlace(place);
    if (!difference) return `Then the paths part, at ${where}.`;
    const { path, left, right } = difference;
    const what = { $output: 'the output', $_exitcode: 'the exit status' }[path] ?? path;
    return `Then ${what} is ${left} on the left and ${right} on the right, at ${where}.`;
  });
}

function listPlaces(frames: Frame[] = []): string {
  const more = frames.length > PLACES_LISTED ? ' and more' : '';
  return frames.slice(0, PLACES_LISTED).map(describePlace).join(', ') + more;
}

/** What the cause reads, how it leads to the symptom, how sure that is, and what else differs. */
export function evidenceOf(divergence: Divergence) {
  const [candidates, harmless] = [divergence.candidates, divergence.harmless].map(listPlaces);
  return {
    operands: describeOperands(divergence),
    chain: describeChain(divergence),
    certainty: divergence.confirmed
      ? 'Confirmed by experiment: the symptom comes and goes with this difference.'
      : candidates && `May be the cause, the likeliest first: ${candidates}.`,
    harmless,
  };
}

export function describeEvidence(divergence: Divergence): string[] {
  const { operands, chain, certainty, harmless } = evidenceOf(divergence);
  const rest = [certainty, harmless && `Different too, but harmless here: ${harmless}.`];
  return [...operands, ...chain, ...rest.flatMap((line) => line || [])];
}

/** The commit and its hunks, a line each. */
export function describeBisection({ commit, uncommitted, hunks, notes }: Bisection): string[] {
  if (!commit) return ['The two behave the same, so there is nothing to bisect.'];
  const lines = ({ file, start, count }: Hunk) =>
    count === 0
      ? `${file}, removed after line ${start}`
      : `${file}:${start}${count > 1 ? `-${start + count - 1}` : ''}`;
  return [
    uncommitted
      ? 'Your uncommitted changes broke it.'
      : `The first bad commit is ${commit.sha.slice(0, 10)}: ${commit.subject}`,
    `${hunks.length === 1 ? 'This hunk is' : 'These hunks are'} enough: ${hunks.map(lines).join(', ')}`,
    ...notes,
  ];
}
