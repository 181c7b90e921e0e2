import type { Verb } from '../verb';

export const binaryVerbs: Verb[] = [];
