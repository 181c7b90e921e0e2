import { DriverError, remedy, type Stop, type Triage, type ValidParams } from '../../../protocol';
import { isOwnCode } from '../../../protocol/ownCode';
import type { CallContext, Handler } from '../context';
import { followUp } from './findings/followUp';
import { settleAtHang } from './findings/loops';
import { firstExcerpt, ifAvailable } from './reading';

const SOURCE_RADIUS = 4;
const MAX_LOCALS = 100;
const HUNG_AFTER_S = 60;
const OUTPUT_BYTES = 4096;

type Limits = Pick<ValidParams<'triage'>, 'frames' | 'threads'>;

export const triage: Handler<'triage'> = async (params, context) => {
  const { core, signal } = context;
  const { session: selector, frames, threads, keep, timeout, ...launch } = params;
  const limits = { frames, threads };
  const startsSession = launch.program !== undefined || launch.pid !== undefined || launch.core;
  if (!startsSession) {
    const { id } = core.session(selector);
    return { session: id, ...(await report(id, await currentStop(id, context), limits, context)) };
  }
  if (selector) {
    throw new DriverError(
      'invalid_params',
      'Both a session and something to start were given.',
      'Give one of them.',
    );
  }
  if (launch.core && launch.program === undefined) {
    throw new DriverError('invalid_params', 'A core needs its program.', remedy('triage_core'));
  }

  const runs = launch.pid === undefined && !launch.core;
  const settings = { ...launch, pauseOnErrors: runs || undefined, detached: true };
  const { id } = await core.call('spawn', settings, { signal });
  let kept = false;
  try {
    let stop = await (runs ? runToTrouble(id, timeout, context) : currentStop(id, context));
    if (stop.reason === 'timeout' || launch.pid !== undefined)
      stop = await settleAtHang(id, stop, context);
    const found = await report(id, stop, limits, context, !runs);
    if (runs && !launch.valgrind)
      found.finding = await followUp(id, found, timeout ?? HUNG_AFTER_S, context);
    kept = keep ?? false;
    return { session: kept ? id : undefined, ...found };
  } finally {
    if (!kept) await core.call('stop', { session: id });
  }
};

async function currentStop(session: string, { core, signal }: CallContext): Promise<Stop> {
  const stop = await core.call('state', { session }, { signal });
  if (stop.target === 'running') {
    throw new DriverError('running', 'The program is running.', 'Interrupt it first.');
  }
  if (stop.target === 'none') {
    throw new DriverError('not_running', 'The program has not been started.', 'Run it first.');
  }
  return stop;
}

/** A program that outlasts the timeout is paused, to show where it hangs. */
async function runToTrouble(
  session: string,
  timeout: number | undefined,
  { core, signal, progress }: CallContext,
): Promise<Stop> {
  progress({ message: 'Running the program' });
  const stop = await core.call('run', { session, timeout }, { signal });
  if (stop.target !== 'running') return stop;
  const paused = await core.call('interrupt', { session }, { signal });
  return paused.reason === 'interrupt' ? { ...paused, reason: 'timeout' } : paused;
}

async function report(
  session: string,
  stop: Stop,
  limits: Limits,
  context: CallContext,
  seemsHung = false,
): Promise<Triage> {
  const { core, signal } = context;
  const { record, debuggerRecord } = core.session(session);
  const paused = stop.target === 'paused';
  const { threads, totalThreads } = paused
    ? await stacks(session, stop, limits, context)
    : { threads: [], totalThreads: 0 };
  const frames = threads[0]?.frames ?? [];
  const hung = seemsHung || stop.reason === 'timeout' || stop.reason === 'interrupt';
  const diagnosis = await ifAvailable(core.call('diagnose', { session, hung }, { signal }));
  let finding = diagnosis?.finding;
  // Where a loop has inlined calls, the selected frame is the one that loops.
  if (finding?.busy && finding.busy === stop.thread && stop.frame && isOwnCode(stop.frame))
    finding = { ...finding, frame: stop.frame };
  const ownFirst = [
    ...frames.slice(finding?.busy ? stop.frame?.level : 0).filter(isOwnCode),
    ...frames,
  ];
  const source = await firstExcerpt(core, session, ownFirst, SOURCE_RADIUS);
  const frame = source?.frame.level ?? 0;
  const locals = paused
    ? await ifAvailable(core.call('locals', { session, frame, count: MAX_LOCALS }, { signal }))
    : undefined;
  const output = await ifAvailable(
    core.call('output', { session, pane: 'program', tail: true, max: OUTPUT_BYTES }, { signal }),
  );
  const { target, reason, exitCode, faultAddress, breakpoints, thread, warnings } = stop;
  return {
    finding,
    program: debuggerRecord?.program ?? record.launch?.program,
    ...{ target, reason, signal: stop.signal, faultAddress, exitCode, breakpoints, thread },
    // The innermost frame of an error report is only our hook in the runtime.
    frame: reason === 'error' ? stop.frame : (frames[0] ?? stop.frame),
    warnings,
    source,
    locals: locals?.variables ?? [],
    moreLocals: locals?.more ?? false,
    threads,
    totalThreads,
    output: output?.text || undefined,
  };
}

async function stacks(
  session: string,
  stop: Stop,
  limits: Limits,
  { core, signal, progress }: CallContext,
): Promise<Pick<Triage, 'threads' | 'totalThreads'>> {
  const listed = await ifAvailable(
    core.call('threads', { session, count: limits.threads }, { signal }),
  );
  const all = listed?.threads ?? [];
  const stopped = all.find(({ id }) => id === stop.thread) ?? { id: stop.thread, name: undefined };
  const chosen = [stopped, ...all.filter((each) => each !== stopped)].slice(0, limits.threads);
  const threads: Triage['threads'] = [];
  for (const { id, name } of chosen) {
    progress({ message: 'Reading stacks', done: threads.length, total: chosen.length });
    const stack = await ifAvailable(
      core.call('backtrace', { session, thread: id, count: limits.frames }, { signal }),
    );
    threads.push({ id: id ?? 1, name, frames: stack?.frames ?? [], more: stack?.more ?? false });
  }
  return { threads, totalThreads: listed?.total ?? 1 };
}
