import {
  DriverError,
  remedy,
  type Author,
  type CoreMethod,
  type DebuggerMethod,
  type Method,
  type Params,
  type Result,
} from '../../protocol';
import { withoutPackaging } from '../platform/packaged';
import { Paths, type Env } from '../platform/paths';
import { logRequest } from '../platform/log';
import { catalog, describeMethod } from './catalog';
import type { CallOptions, Client } from './client';
import type { Services } from './context';
import { Registry, type SessionRecord } from './session/registry';
import { resolveSession } from './session/resolve';
import { Session } from './session/session';

/** For debugger methods that are given no timeout. */
const DEFAULT_TIMEOUT_S = 60;
/** The debugger gets this long past a timeout to answer for itself. */
const GRACE_S = 5;

export interface CoreOptions {
  /** Who the journal credits. */
  author?: Author;
  env?: Env;
  /** What relative paths start from. */
  cwd?: string;
  readOnly?: boolean;
}

/** The one dispatcher, which every front end builds. It owns validation, deadlines and cancellation. */
export class Core implements Client, Services {
  readonly env: Env;
  readonly cwd: string;
  readonly author: Author;
  readonly readOnly: boolean;
  /** @internal */
  readonly paths: Paths;
  /** @internal */
  readonly registry: Registry;
  private readonly sessions = new Map<string, Session>();
  private readonly releases: (() => void)[] = [];

  constructor(options: CoreOptions = {}) {
    this.env = options.env ?? withoutPackaging(process.env);
    this.cwd = options.cwd ?? process.cwd();
    this.author = options.author ?? { kind: 'script', name: 'library' };
    this.readOnly = options.readOnly ?? false;
    this.paths = new Paths(this.env);
    this.registry = new Registry(this.paths);
  }

  /** Calls any method of the protocol. Rejects only with a DriverError. */
  async call<M extends Method>(
    method: M,
    params: Params<M>,
    options: CallOptions = {},
  ): Promise<Result<M>> {
    const logReply = logRequest(method, params);
    try {
      const result = Object.hasOwn(catalog().core, method)
        ? await this.handle(method as CoreMethod, params, options)
        : await this.forward(method as DebuggerMethod, params, options);
      logReply?.({ result });
      return result as Result<M>;
    } catch (thrown) {
      const error = options.signal?.aborted ? cancelled(method) : DriverError.from(thrown);
      logReply?.({ error });
      throw error;
    }
  }

  /** @internal */
  session(selector?: string): Session {
    return this.sessionOf(
      resolveSession(this.registry, selector ?? (this.env.GDB_DRIVER_SOCK || undefined)),
    );
  }

  /** @internal */
  findSession(id: string): Session | undefined {
    const record = this.registry.read(id);
    return record && this.sessionOf(record);
  }

  /** @internal */
  knownSessions(): SessionRecord[] {
    return this.registry.all();
  }

  /** @internal */
  watchSessions(onChange: () => void): () => void {
    return this.registry.watch(onChange);
  }

  /** @internal */
  async adapterNames(): Promise<string[]> {
    return (await import('./adapters/profiles')).profileNames(this.paths);
  }

  /** @internal */
  sessionOf(record: SessionRecord): Session {
    const session = this.sessions.get(record.id) ?? new Session(this, record);
    session.record = record;
    this.sessions.set(record.id, session);
    return session;
  }

  /** @internal */
  forget(id: string): void {
    this.sessions.get(id)?.disconnect();
    this.sessions.delete(id);
  }

  /** @internal */
  onDispose(release: () => void): void {
    this.releases.push(release);
  }

  /** Closes this core's connections. Sessions live on. */
  dispose(): void {
    for (const id of [...this.sessions.keys()]) this.forget(id);
    for (const release of this.releases) release();
  }

  private async handle(
    method: CoreMethod,
    params: unknown,
    options: CallOptions,
  ): Promise<unknown> {
    if (this.readOnly && describeMethod(method)?.effect !== 'read') {
      throw new DriverError(
        'read_only',
        `${method} is refused, because this client is read-only.`,
        'Inspect instead, or ask the person to do it.',
      );
    }
    const { runHandler } = await import('./handlers');
    const call = new AbortController();
    const cancel = () => call.abort(cancelled(method));
    if (options.signal?.aborted) cancel();
    options.signal?.addEventListener('abort', cancel);
    try {
      const progress = options.onProgress ?? (() => {});
      return await runHandler(method, params, { core: this, signal: call.signal, progress });
    } finally {
      options.signal?.removeEventListener('abort', cancel);
    }
  }

  /** Sends a method to the debugger, which validates it, as it must for clients that have no core. */
  private forward(method: DebuggerMethod, given: object, options: CallOptions): Promise<unknown> {
    const { session: selector, ...params } = given as { session?: string; timeout?: number };
    // A step must not pay for reading the registry again.
    const known = selector === undefined ? undefined : this.sessions.get(selector);
    const session = known?.connected ? known : this.session(selector);

    const seconds = params.timeout ?? options.timeout ?? DEFAULT_TIMEOUT_S;
    const ownsTimeout = describeMethod(method)?.params.properties?.timeout !== undefined;
    if (ownsTimeout) params.timeout = seconds;
    return session.request(method, params, options, {
      afterMs: ((Number(seconds) || 0) + (ownsTimeout ? GRACE_S : 0)) * 1000,
      cause: () => {
        const message = `The debugger did not answer ${method} within ${seconds} s.`;
        return Promise.resolve(new DriverError('timeout', message, remedy('unstick_debugger')));
      },
    });
  }
}

function cancelled(method: Method): DriverError {
  return new DriverError('cancelled', `${method} was cancelled.`);
}
