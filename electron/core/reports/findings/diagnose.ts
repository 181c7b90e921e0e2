import type { Finding } from '../../../../protocol';
import type { CallContext, Handler } from '../../context';
import { ifAvailable } from '../reading';
import { withMessage } from './messages';
import { placed } from './places';
import { sanitizerReport, valgrindReport } from './printed';

const OUTPUT_BYTES = 1 << 18;

export const diagnose: Handler<'diagnose'> = async ({ session: selector, hung }, context) => {
  const { core, signal } = context;
  const { id: session, debuggerRecord } = core.session(selector);
  const examined = await ifAvailable(core.call('examine', { session, hung }, { signal }));
  const stop = await core.call('state', { session }, { signal });
  const { finding: found, report } = examined ?? {};
  const output = report ?? (await outputOfRun(session, context));
  const hasEnded = stop.target === 'exited';
  // A sanitizer that has not paused the program ends it with a failure, or aborts it.
  const hasFailed = hasEnded
    ? stop.exitCode !== 0
    : stop.signal === 'SIGABRT' && found?.kind === 'signal';
  const printed =
    ((report || hasFailed) && sanitizerReport(output)) ||
    ((report || hasEnded) && debuggerRecord?.configured?.valgrind && valgrindReport(output));
  if (printed) {
    const finding = await placed(printed, session, context);
    // Only gdb's frame can be selected, but a step may have taken it past valgrind's error.
    const isPast =
      debuggerRecord?.configured?.valgrind && finding.frame?.line !== found?.frame?.line;
    return { finding: isPast ? finding : { ...finding, frame: found?.frame ?? finding.frame } };
  }
  if (found) return { finding: withMessage(found, output) };
  return { finding: hasEnded && stop.signal ? killedBy(stop.signal) : null };
};

const killedBy = (signal: string): Finding => ({
  kind: 'signal',
  summary: `The program was ended by ${signal}, so it has no stack to look at.`,
  related: [],
});

/** What earlier runs printed is no evidence. */
async function outputOfRun(session: string, { core, signal }: CallContext): Promise<string> {
  const start = core.session(session).debuggerRecord?.outputStart ?? 0;
  const read = (from: { tail: true } | { since: number }) =>
    ifAvailable(
      core.call('output', { session, pane: 'program', max: OUTPUT_BYTES, ...from }, { signal }),
    );
  const tail = await read({ tail: true });
  return (tail && tail.offset < start ? await read({ since: start }) : tail)?.text ?? '';
}
