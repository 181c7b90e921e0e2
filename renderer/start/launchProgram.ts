import { reportError } from '../state/toasts';
import { transport } from '../transport';

/** Opens a program as it was last run, and reports a failure. */
export async function launchProgram(program: string): Promise<void> {
  await transport.call('launch', { program }).catch(reportError);
}
