import { errnoOf } from './files';
import { logSwallowed } from './log';

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch (error) {
    // It has just ended, or it belongs to another user.
    if (errnoOf(error) !== 'ESRCH') logSwallowed('end processes', error);
  }
}
