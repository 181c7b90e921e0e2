import { existsSync } from 'node:fs';
import {
  DriverError,
  hasCode,
  remedy,
  type DebuggerMethod,
  type PaneName,
  type Params,
  type Question,
  type Result,
  type SessionEvent,
} from '../../../protocol';
import type { Alarm } from '../alarms';
import type { SessionHandle, Subscription } from '../client';
import type { RequestOptions } from '../connection';
import type { Mirror, MirrorListener, Terminal } from '../hosts/host';
import { Channel } from './channel';
import { Registration } from './registration';
import { readQuestion, waitingError } from './screenQuestion';

/** A registered session with the ways to reach it: its socket and its panes. */
export class Session extends Registration implements SessionHandle {
  private readonly channel = new Channel(
    this,
    { author: this.context.author, readOnly: this.context.readOnly },
    () => this.questionOnScreen().then((question) => question && waitingError(question)),
  );

  get connected(): boolean {
    return this.channel.connected;
  }

  async request<M extends DebuggerMethod>(
    method: M,
    params: Params<M>,
    options: RequestOptions = {},
    deadline?: Alarm,
  ): Promise<Result<M>> {
    try {
      return (await this.channel.request(method, params, options, deadline)) as Result<M>;
    } catch (error) {
      if (method !== 'state' || !hasCode(error, 'waiting')) throw error;
      return this.frozenState(error) as Result<M>;
    }
  }

  subscribe(
    listener: (event: SessionEvent) => void,
    params?: Params<'subscribe'>,
  ): Promise<Subscription> {
    return this.channel.subscribe(listener, params);
  }

  disconnect(): void {
    this.channel.disconnect();
  }

  async terminal(): Promise<Terminal> {
    const { placement } = this.record;
    if (!placement) {
      throw new DriverError(
        'unsupported',
        `Session ${this.id} has no pane that gdb-driver can reach.`,
        remedy('run_in_tmux'),
      );
    }
    const { hostFor } = await import('../hosts');
    return hostFor(this.context, placement.host).open(this.id, placement);
  }

  async mirror(pane: PaneName, listener: MirrorListener): Promise<Mirror> {
    return (await this.terminal()).mirror(pane, listener);
  }

  async watchOutput(pane: PaneName, onOutput: () => void): Promise<() => void> {
    const { Spool } = await import('../output/spool');
    const spool = new Spool(this.context.paths, this.id, pane);
    // A gdb that was adopted outside tmux has no spool.
    return existsSync(spool.folder) ? spool.watch(onOutput) : () => {};
  }

  async waitForExit(signal: AbortSignal): Promise<void> {
    await (await this.terminal()).waitForExit(signal);
  }

  questionOnScreen(frozen = true): Promise<Question | undefined> {
    return readQuestion(this, frozen);
  }

  /** Adds a question's text, which the plugin cannot read outside tmux. */
  async refine(question: Question | undefined): Promise<Question | undefined> {
    if (question?.cause !== 'question' || question.text) return question;
    return (await this.questionOnScreen(false)) ?? question;
  }

  /** Answers `state` for a frozen plugin. Its latest stop is out of reach, so only `target` is known. */
  private frozenState(refusal: DriverError): Result<'state'> {
    const { child, attached } = this.debuggerRecord ?? {};
    const question = refusal.data?.question as Question;
    return { state: 'waiting', question, target: child || attached ? 'paused' : 'none' };
  }
}
