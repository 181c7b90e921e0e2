import { DriverError, type Author } from '../../../../protocol';
import { swallow } from '../../../platform/log';
import type { PromptDebugger } from '../promptDebugger';
import { inMilliseconds, type Call } from './method';

/** A command gets this long to finish by itself before an interrupt aborts it. */
const ABORT_AFTER_MS = 250;
/** If an interrupt has had no effect for this long, it is repeated. */
const REPEAT_AFTER_MS = 1000;
/** How long a command that has timed out is given to obey the interrupt. */
const OBEY_WITHIN_MS = 3000;

/** Work at the prompt. It keeps its turn until it ends, even if its caller stops waiting. */
export class Job<T> {
  readonly result: Promise<T>;
  /** Why it should type nothing more. */
  stopped?: 'timeout' | 'cancelled';
  private hasBegun = false;
  isOver = false;

  constructor(
    private readonly debug: PromptDebugger,
    private readonly call: Call,
    author: Author | undefined,
    work: (job: Job<T>) => Promise<T>,
  ) {
    const { method, signal } = call;
    this.result = debug.inTurn({ method, author, signal }, () => {
      this.hasBegun = true;
      debug.status.changes.notify();
      return work(this);
    });
    const finish = () => {
      this.isOver = true;
      debug.status.changes.notify();
    };
    this.result.then(finish, finish);
  }

  /** Whether it ends in time. It fails if the debugger asks something that only a person can answer. */
  async endsWithin(seconds: number | undefined): Promise<boolean> {
    const { status } = this.debug;
    const { method, signal } = this.call;
    const isOver = () => this.isOver || status.state === 'waiting';
    await status.changes.until(() => this.hasBegun || isOver(), undefined, signal);
    await status.changes.until(isOver, inMilliseconds(seconds), signal);
    if (!this.isOver && status.state === 'waiting') throw status.refusal(method);
    return this.isOver;
  }

  /** The same, but it is interrupted at the timeout, or if its caller gives up. */
  async endsOrIsInterrupted(seconds: number | undefined): Promise<boolean> {
    const abort = (why: 'timeout' | 'cancelled') => {
      this.stopped = why;
      return interruptUntil(this.debug, () => this.isOver, OBEY_WITHIN_MS);
    };
    try {
      return (await this.endsWithin(seconds)) || (await abort('timeout'));
    } catch (error) {
      if (this.call.signal.aborted && this.hasBegun)
        abort('cancelled').catch(swallow('adapter: abort'));
      throw error;
    }
  }
}

export function timedOut(method: string, seconds: number | undefined): DriverError {
  const message = `${method} did not finish within ${seconds} s.`;
  return new DriverError('timeout', message, 'Give it a longer timeout.');
}

/** Presses Ctrl-C, only ever while a command is in progress. Tells whether that worked in time. */
export async function interruptUntil(
  debug: PromptDebugger,
  isDone: () => boolean,
  ms = Infinity,
  signal?: AbortSignal,
): Promise<boolean> {
  const deadline = performance.now() + ms;
  while (!isDone()) {
    const age = performance.now() - (debug.dialogue.current?.beganAt ?? performance.now());
    const isDue = age >= ABORT_AFTER_MS;
    if (isDue) await debug.interrupt();
    const pause = isDue ? REPEAT_AFTER_MS : ABORT_AFTER_MS - age;
    const left = deadline - performance.now();
    if (left <= 0 && isDue) return isDone();
    await debug.status.changes.until(isDone, isDue ? Math.min(pause, left) : pause, signal);
  }
  return true;
}
