import type { Verb } from '../verb';
import { analysisVerbs } from './analysis';
import { binaryVerbs } from './binary';
import { breakpointVerbs } from './breakpoints';
import { comparisonVerbs } from './comparison';
import { consoleVerbs } from './console';
import { inspectionVerbs } from './inspection';
import { navigationVerbs } from './navigation';
import { projectVerbs } from './projects';
import { runControlVerbs } from './runControl';
import { sessionVerbs } from './sessions';
import { sharingVerbs } from './sharing';
import { terminalVerbs } from './terminals';
import { viewVerbs } from './views';

/** The verbs that need no other front end. `launcher/verbs.ts` has the whole list. */
export const cliVerbs: Verb[] = [
  ...sessionVerbs,
  ...projectVerbs,
  ...runControlVerbs,
  ...breakpointVerbs,
  ...inspectionVerbs,
  ...viewVerbs,
  ...navigationVerbs,
  ...binaryVerbs,
  ...analysisVerbs,
  ...terminalVerbs,
  ...comparisonVerbs,
  ...sharingVerbs,
  ...consoleVerbs,
];
