import type { Verb } from '../verb';

export const comparisonVerbs: Verb[] = [];
