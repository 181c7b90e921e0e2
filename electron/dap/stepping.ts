import type { DebugProtocol } from '@vscode/debugprotocol';
import { DriverError, type Params } from '../../protocol';
import { FOREVER, type Adapter, type Requests } from './adapter';
import { announce } from './events';

type Resuming = 'run' | 'start' | 'continue' | 'next' | 'step' | 'nexti' | 'stepi' | 'finish';
type Step = DebugProtocol.NextArguments;

/** Calls `onResumed` as soon as the program moves. Its stop reaches the editor as an event. */
export async function resume(
  adapter: Adapter,
  method: Resuming,
  params: Params<'finish'>,
  onResumed: () => void,
): Promise<void> {
  const before = adapter.stop;
  adapter.onResumed = onResumed;
  try {
    await adapter.call(method, { ...params, timeout: FOREVER });
    onResumed();
  } catch (error) {
    if (adapter.onResumed === onResumed) adapter.onResumed = undefined;
    // An editor takes the program for running from the moment that it asks.
    if (adapter.stop === before) setImmediate(() => announce(adapter, { ...before, warnings: [] }));
    throw error;
  }
}

const stepping =
  (byLine: Resuming, byInstruction = byLine, reverse = false): Requests[string] =>
  async ({ threadId, granularity }: Step, adapter, { respond }) => {
    const method = granularity === 'instruction' ? byInstruction : byLine;
    const rerun = reverse && method !== 'nexti' && (await mayRerun(adapter));
    await adapter.select({ thread: threadId, frame: 0 });
    await resume(adapter, method, reverse ? { reverse, rerun } : {}, () => respond());
  };

export const steppingRequests: Requests = {
  continue(_, adapter, { respond }) {
    const method = ['none', 'exited'].includes(adapter.stop.target) ? 'run' : 'continue';
    return resume(adapter, method, {}, () => respond({ allThreadsContinued: true }));
  },
  next: stepping('next', 'nexti'),
  stepIn: stepping('step', 'stepi'),
  stepOut: stepping('finish'),
  stepBack: stepping('next', 'nexti', true),
  reverseContinue: stepping('continue', 'continue', true),

  async pause(_, adapter, { respond }) {
    if (adapter.stop.target === 'running') respond();
    await adapter.call('interrupt', {});
  },
};

const told = new WeakSet<Adapter>();

/** Going back with no recording has side effects, which the person is told of once. */
async function mayRerun(adapter: Adapter): Promise<boolean> {
  if ((await adapter.call('info', {})).recording) return false;
  requireReruns(adapter);
  return true;
}

export function requireReruns(adapter: Adapter): void {
  if (!adapter.linked.mayRerun)
    throw new DriverError(
      'unsupported',
      'Looking back runs the program again, and this configuration has "reruns": false.',
      'Remove that, or type `record` in the console to record from here.',
    );
  if (!told.has(adapter))
    adapter.print(
      'Looking back runs the program again, which repeats its writes to files and its use of the network. "reruns": false forbids it.\n',
    );
  told.add(adapter);
}
