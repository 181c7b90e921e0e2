import type { Verb } from '../verb';
import { appVerbs } from './app';
import { binaryVerbs } from './binary';
import { breakpointVerbs } from './breakpoints';
import { comparisonVerbs } from './comparison';
import { consoleVerbs } from './console';
import { inspectionVerbs } from './inspection';
import { runControlVerbs } from './runControl';
import { sessionVerbs } from './sessions';
import { sharingVerbs } from './sharing';
import { terminalVerbs } from './terminals';

export const verbs: Verb[] = [
  ...sessionVerbs,
  ...runControlVerbs,
  ...breakpointVerbs,
  ...inspectionVerbs,
  ...binaryVerbs,
  ...terminalVerbs,
  ...comparisonVerbs,
  ...sharingVerbs,
  ...consoleVerbs,
  ...appVerbs,
];
