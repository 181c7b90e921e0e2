import type { Verb } from '../verb';

export const terminalVerbs: Verb[] = [];
