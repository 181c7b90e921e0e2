import { DriverError, type Method, type Params, type Progress, type Result } from '../../protocol';
import { ifAvailable, type Client } from '../core';

/** What the agent has already been told of a session, so that it is told only what is new. */
export interface Told {
  seq?: number;
  outputOffset?: number;
  locals?: { scope: string; values: Map<string, string> };
  /** All of the last console command's output, to page through. */
  commandOutput?: string;
}

/** What lasts from one tool call to the next. */
export class Conversation {
  current?: string;
  readonly told = new Map<string, Told>();

  constructor(readonly core: Client) {}
}

/** One call of a tool. It carries its cancellation and progress into each method that it calls. */
export class ToolCall {
  constructor(
    private readonly conversation: Conversation,
    readonly signal: AbortSignal,
    private readonly onProgress?: (progress: Progress) => void,
  ) {}

  get core(): Client {
    return this.conversation.core;
  }

  method<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.core.call(method, params, { signal: this.signal, onProgress: this.onProgress });
  }

  /** Undefined where the session lacks the method, or its state forbids it. */
  optional<M extends Method>(method: M, params: Params<M>): Promise<Result<M> | undefined> {
    return ifAvailable(this.method(method, params));
  }

  /** Resolves a selector to an id, which becomes the default for later calls. */
  choose(selector: string | undefined): string {
    const { current } = this.conversation;
    const last = current && this.core.findSession(current) ? current : undefined;
    const { id } = this.core.session(selector ?? last);
    // The only session left may be the person's own, which a repeated `stop` must not end.
    if (selector === undefined && current && !last)
      throw new DriverError(
        'no_session',
        `Session ${current} is gone. Name another in \`session\`.`,
      );
    return (this.conversation.current = id);
  }

  told(session: string): Told {
    const told = this.conversation.told.get(session) ?? {};
    this.conversation.told.set(session, told);
    return told;
  }

  forget(session: string): void {
    this.conversation.told.delete(session);
  }
}
