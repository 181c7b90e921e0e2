import type { Verb } from '../verb';

export const inspectionVerbs: Verb[] = [];
