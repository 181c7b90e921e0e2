// Where code was moved into a new function, the cause is what changed on the way there.
import type { Frame } from '../../../protocol';
import { each, type Pair } from './pair';
import type { SourceTexts } from './sourceTexts';
import type { Suspect } from './suspects';

const TOKEN = /\w+|[-+*/%<>=!&|^~?]+/g;
const COMMENT = /\/\/.*|\/\*.*?(\*\/|$)/g;
/** What a line gains or loses when its value is returned instead of assigned. */
const DESTINATION = /^(return\b|[\w\s*]+=(?!=))/;
const ALIKE = 0.4;

/**
 * The lines of a new function that the left's caller lacks. None if the function is new code
 * altogether, since its call is then the edit.
 */
export function inHelper(places: Pair<Frame[]>, sources: SourceTexts): Suspect[] {
  const lines = each((side) => {
    const distinct = new Map(places[side].map((place) => [`${place.file}:${place.line}`, place]));
    // A function's first instructions have the line of its heading.
    return [...distinct.values()].slice(side === 'right' ? 1 : 0).flatMap((place) => {
      const text = sources.line(place)?.replace(COMMENT, '').replace(DESTINATION, '');
      const tokens = text?.match(TOKEN) ?? [];
      return tokens.length > 1 ? [{ place, tokens }] : [];
    });
  });
  if (lines.left.length === 0) return [];
  const matches = lines.right.map(({ place, tokens }) => {
    const scored = lines.left.map((old) => ({ ...old, score: likeness(tokens, old.tokens) }));
    const best = scored.reduce((one, other) => (other.score > one.score ? other : one));
    const isMoved = lines.left.some((old) => old.tokens.join(' ') === tokens.join(' '));
    return { left: best.place, right: place, isMoved, isAlike: best.score >= ALIKE };
  });
  const isMostlyMoved = matches.filter(({ isMoved }) => isMoved).length * 2 >= matches.length;
  if (!isMostlyMoved && !matches.every(({ isAlike }) => isAlike)) return [];
  return matches
    .filter(({ isMoved }) => !isMoved)
    .map(({ left, right }) => ({ left, right, lines: [right.line!], isVariable: false }));
}

/** The share of their tokens that both have. */
function likeness(one: string[], other: string[]): number {
  const shared = new Set(one.filter((token) => other.includes(token)));
  return shared.size / new Set([...one, ...other]).size;
}
