import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { logSwallowed } from '../../platform/log';

/** A line editor turns its terminal's own line mode off for as long as it reads. */
export async function isEditingLine(pid: number): Promise<boolean> {
  try {
    const { stdout } = await promisify(execFile)('stty', ['-a', '-F', `/proc/${pid}/fd/0`]);
    return stdout.includes('-icanon');
  } catch (error) {
    logSwallowed('adapter: stty', error);
    return false;
  }
}
