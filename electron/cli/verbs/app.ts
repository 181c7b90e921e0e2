import type { Verb } from '../verb';

export const appVerbs: Verb[] = [];
