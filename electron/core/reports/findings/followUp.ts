// What `triage` can learn only by running its own program again.
import { execFile } from 'node:child_process';
import { functionAndPlace } from '../../../../presentation/frames';
import { hasCode, type Finding, type Triage } from '../../../../protocol';
import { logSwallowed } from '../../../platform/log';
import type { CallContext } from '../../context';
import { placed } from './places';
import { sanitizerReport } from './printed';

const WHY_S = 10;
/** Gives the program its input, and keeps only what goes to stderr. */
const WITH_INPUT = 'input=$1; shift; exec "$@" <"$input" >/dev/null';

export async function followUp(
  session: string,
  { finding, target }: Triage,
  seconds: number,
  context: CallContext,
): Promise<Finding | null> {
  if (finding?.kind === 'return-address-overwritten') return withWriter(session, finding, context);
  return finding ?? (target === 'exited' ? leaks(session, seconds, context) : null);
}

/** By the time that an overwritten frame shows, the write is long past. */
async function withWriter(
  session: string,
  finding: Finding,
  { core, signal, progress }: CallContext,
): Promise<Finding> {
  if (!finding.ask) return finding;
  progress({ message: 'Running the program again, to see who overwrote the stack' });
  const answer = await core
    .call('why', { session, expression: finding.ask, count: 1, timeout: WHY_S }, { signal })
    .catch((error: unknown) =>
      hasCode(error, 'not_repeatable') ? null : logSwallowed('who overwrote the stack', error),
    );
  if (answer === null) {
    const summary = `${finding.summary} The write was not found, as a second run went differently.`;
    return { ...finding, summary, ask: undefined };
  }
  const writer = answer?.writes[0]?.frame;
  if (!writer) return finding;
  const summary = `${finding.summary} The write was in ${functionAndPlace(writer)}.`;
  return { ...finding, summary, frame: finding.frame ?? writer, ask: undefined };
}

/** LeakSanitizer works only with no debugger. */
async function leaks(
  session: string,
  seconds: number,
  context: CallContext,
): Promise<Finding | null> {
  const { core, signal, progress } = context;
  if (!(await core.call('examine', { session }, { signal })).checksLeaks) return null;
  progress({ message: 'Running the program again, to look for leaks' });
  const found = await leaksOfRun(session, '', seconds, context);
  if (!found || found.frame) return found;
  // The quick unwinder stops at a library that allocates for its caller. The other is very slow.
  return (await leaksOfRun(session, 'fast_unwind_on_malloc=0', seconds, context)) ?? found;
}

async function leaksOfRun(
  session: string,
  option: string,
  seconds: number,
  context: CallContext,
): Promise<Finding | null> {
  const { core, signal } = context;
  const { inputs, record } = core.session(session);
  const env = { ...core.env, ...inputs.env };
  const options = {
    cwd: inputs.cwd,
    env: { ...env, LSAN_OPTIONS: `${env.LSAN_OPTIONS ?? ''}:log_path=stderr:${option}` },
    signal,
    timeout: seconds * 1000,
    killSignal: 'SIGKILL' as const,
    maxBuffer: 64 << 20,
  };
  const command = [inputs.stdin ?? '/dev/null', record.launch!.program!, ...(inputs.args ?? [])];
  const log = await new Promise<string>((resolve) =>
    execFile('/bin/sh', ['-c', WITH_INPUT, 'sh', ...command], options, (_error, _out, stderr) =>
      resolve(stderr),
    ),
  );
  signal.throwIfAborted();
  const report = sanitizerReport(log);
  return report?.kind === 'leak' ? placed(report, session, context) : null;
}
