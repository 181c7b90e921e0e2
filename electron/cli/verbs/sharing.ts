import type { Verb } from '../verb';

export const sharingVerbs: Verb[] = [];
