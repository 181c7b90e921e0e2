// Reads off gdb's screen what it is waiting for, when gdb cannot say.
import { DriverError, type Question } from '../../../protocol';
import { readStat } from '../../platform/processIdentity';
import { logSwallowed } from '../../platform/log';
import type { Terminal } from '../hosts/host';
import { questionOnLine } from '../question';
import type { SessionRecord } from './registry';

export async function readQuestion(
  session: { record: SessionRecord; terminal(): Promise<Terminal> },
  frozen: boolean,
): Promise<Question | undefined> {
  if (session.record.adapter !== 'gdb') return undefined;
  if (readStat(session.record.process.pid)?.state === 'T') return { cause: 'suspended' };
  try {
    return questionOnLine((await (await session.terminal()).screen('main')).cursorLine, frozen);
  } catch (error) {
    return logSwallowed('read question', error);
  }
}

/** The refusal that the plugin would send, if the question had not frozen it. */
export function waitingError(question: Question): DriverError {
  const [message, hint] =
    question.cause === 'suspended'
      ? ['gdb is suspended, as by Ctrl-Z.', 'Type `fg` in its shell, then try again.']
      : [
          `gdb is waiting: the person is in a ${question.cause} block or prompt.`,
          'Finish it in the pane, then try again.',
        ];
  return new DriverError('waiting', message, hint, { state: 'waiting', question });
}
