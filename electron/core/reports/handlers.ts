import type { reportMethods } from '../../../protocol/core/reports';
import { DriverError } from '../../../protocol';
import type { Handlers } from '../context';
import { doctor } from './doctor';
import { diagnose } from './findings/diagnose';
import { log, wholeLog } from './log';
import { markdownReport } from '../../../presentation/journalReport';
import { ifAvailable } from './reading';
import { replayScript } from './replay';
import { startingPoint } from './startingPoint';
import { triage } from './triage';

export const reportHandlers: Handlers<typeof reportMethods> = {
  diagnose,
  doctor,
  log,
  triage,

  async exportLog({ session: selector, format }, { core, signal }) {
    const session = core.session(selector);
    const { id, adapter, title } = session.record;
    if (format === 'gdb' && adapter !== 'gdb') {
      throw new DriverError(
        'unsupported',
        `Session ${id} runs ${adapter}, so gdb cannot replay it.`,
        'Export it as markdown.',
      );
    }
    const entries = await wholeLog(core, id, signal);
    if (format === 'gdb') return { text: replayScript(startingPoint(session), entries) };
    const ending = await ifAvailable(core.call('triage', { session: id }, { signal }));
    return { text: markdownReport(title, entries, ending) };
  },
};
