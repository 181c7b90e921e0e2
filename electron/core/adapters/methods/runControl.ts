import type { Stop } from '../../../../protocol';
import { Resumer } from '../profile';
import type { PromptDebugger } from '../promptDebugger';
import { fill } from '../template';
import { interruptUntil, Job, timedOut } from './job';
import { currentStop, inMilliseconds, requirePaused, requireSuccess } from './method';
import type { Call, Methods } from './method';

interface Settling {
  timeout?: number;
  snapshot?: boolean;
  count?: number;
}

const STILL_RUNNING: Stop = { target: 'running', reason: 'timeout' };

export function runControlMethods(debug: PromptDebugger): Methods {
  const { resume: commands, select } = debug.profile;
  const { status } = debug;
  const isAtRest = () => status.isSettled || status.state === 'waiting';

  const methods: Methods = {
    wait: {
      async serve(params, call) {
        await status.changes.until(isAtRest, inMilliseconds(params.timeout), call.signal);
        return report(debug, params, call);
      },
    },
    interrupt: {
      async serve(params, call) {
        await interruptUntil(debug, isAtRest, inMilliseconds(params.timeout), call.signal);
        return report(debug, params, call);
      },
    },
    select: select && {
      takes: ['frame', 'snapshot'],
      serve: ({ frame: level, snapshot }, { client: { author }, ...call }) =>
        debug.inTurn({ ...call, author }, async () => {
          requirePaused(debug);
          if (level !== undefined) requireSuccess(await debug.act(fill(select, { level }), author));
          return currentStop(debug, snapshot);
        }),
    },
  };
  for (const name of Resumer.options.filter((each) => commands[each])) {
    const isStep = debug.extract.kindOf(commands[name]![0]!) === 'steps';
    const method = {
      takes: ['timeout', 'snapshot', isStep && 'count'],
      serve: (params: Settling, call: Call) => resume(debug, name, params, call),
    };
    Object.assign(methods, { [name]: method });
  }
  return methods;
}

async function resume(
  debug: PromptDebugger,
  name: Resumer,
  { timeout, snapshot, count = 1 }: Settling,
  call: Call,
): Promise<Stop> {
  const { author } = call.client;
  const job = new Job<Stop>(debug, call, author, async () => {
    if (name !== 'run' && name !== 'start') requirePaused(debug);
    for (let done = 0; done < count && (done === 0 || debug.program.stop.reason === 'step'); done++)
      for (const command of debug.profile.resume[name]!)
        requireSuccess(await debug.act(command, author));
    return currentStop(debug, snapshot);
  });
  if (await job.endsWithin(timeout)) return job.result;
  // It is only "still running" once it has been entered, and for as long as it runs.
  const isKnown = () => debug.isRunning || job.isOver;
  await debug.status.changes.until(isKnown, undefined, call.signal);
  return job.isOver ? job.result : { ...STILL_RUNNING, author };
}

function report(debug: PromptDebugger, { timeout, snapshot }: Settling, call: Call) {
  const { status } = debug;
  if (status.state === 'waiting') throw status.refusal(call.method);
  if (debug.isRunning) return STILL_RUNNING;
  if (status.state !== 'idle') throw timedOut(call.method, timeout);
  return snapshot ? debug.inTurn(call, () => currentStop(debug, true)) : debug.program.stop;
}
