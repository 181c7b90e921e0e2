// The session's state, and the queue of requests that need the prompt.
import {
  DriverError,
  remedy,
  type Author,
  type Question,
  type SessionState,
} from '../../../protocol';
import { Changes } from './changes';
import type { EventLog } from './wire/events';

/** A request waits this long behind one command, which lets steps from several clients queue up. */
const PATIENCE_MS = 1000;

export class Status {
  state: SessionState = 'starting';
  question?: Question;
  lastActivity = new Date();
  lastError?: string;
  readonly changes = new Changes();
  private busySince = 0;
  /** The first has the prompt. A read has no author. */
  private readonly queue: { author?: Author }[] = [];

  constructor(
    private readonly name: string,
    private readonly events: EventLog,
  ) {}

  /** Nothing runs, and no action is about to start or is between two of its commands. */
  get isSettled(): boolean {
    return this.state === 'idle' && !this.queue.some(({ author }) => author);
  }

  get isWanted(): boolean {
    return this.queue.length > 0;
  }

  enter(state: SessionState, question?: Question): void {
    if (this.state === 'ended' || (state === this.state && question?.text === this.question?.text))
      return;
    if (this.state === 'idle' || this.state === 'waiting') this.renewPatience();
    [this.state, this.question, this.lastActivity] = [state, question, new Date()];
    this.events.publish('state', { state, question });
    this.changes.notify();
  }

  /** The prompt is about to be free, so those who wait should not give up now. */
  renewPatience(): void {
    this.busySince = performance.now();
  }

  /** Runs `work` when the prompt is free, in order of arrival, or says what holds the prompt. */
  async inTurn<T>(
    { method, author, signal }: { method: string; author?: Author; signal?: AbortSignal },
    work: () => Promise<T>,
  ): Promise<T> {
    const ticket = { author };
    this.queue.push(ticket);
    try {
      while (this.queue[0] !== ticket || this.state !== 'idle') {
        const [state, first] = [this.state, this.queue[0]];
        const isPatient = state === 'idle' || state === 'starting';
        const left = isPatient ? undefined : this.busySince + PATIENCE_MS - performance.now();
        if (state === 'waiting' || (left !== undefined && left <= 0)) throw this.refusal(method);
        const hasMoved = () => this.state !== state || this.queue[0] !== first;
        await this.changes.until(hasMoved, left, signal);
      }
      return await work();
    } finally {
      this.queue.splice(this.queue.indexOf(ticket), 1);
      this.changes.notify();
    }
  }

  /** Why the present state forbids a request. */
  refusal(method: string): DriverError {
    const { state, question } = this;
    if (question) {
      return new DriverError(
        'waiting',
        `Cannot do \`${method}\` while ${this.name} is waiting for an answer (${question.text}).`,
        remedy('answer_prompt'),
        { state, question },
      );
    }
    if (state === 'running') {
      const message = `Cannot do \`${method}\` while the program is running.`;
      return new DriverError('running', message, remedy('pause_first'), { state });
    }
    return new DriverError(
      'busy',
      `Cannot do \`${method}\` while ${this.name} is ${state}.`,
      remedy('await_command'),
      { state },
    );
  }
}
