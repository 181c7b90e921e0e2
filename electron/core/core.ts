import {
  DriverError,
  type Author,
  type CoreMethod,
  type DebuggerMethod,
  type Method,
  type Params,
  type Progress,
  type Result,
  type ValidParams,
} from '../../protocol';
import { catalog, describeMethod } from './catalog';
import type { RequestOptions } from './connection';
import { Paths, type Env } from '../platform/paths';
import { Registry, type SessionRecord } from './registry';
import { resolveSession } from './resolveSession';
import { Session, type SessionContext } from './session';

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

export interface CallOptions extends RequestOptions {
  /** Seconds, for a debugger method that has no `timeout` parameter of its own. */
  timeout?: number;
}

export interface CallContext {
  core: Core;
  /** Aborts when the caller gives up, with a DriverError as its reason. */
  signal: AbortSignal;
  progress: (progress: Progress) => void;
}

export type Handler<M extends CoreMethod> = (
  params: ValidParams<M>,
  context: CallContext,
) => Result<M> | Promise<Result<M>>;
export type Handlers<Specs> = { [M in keyof Specs & CoreMethod]: Handler<M> };

/** The one dispatcher, which every front end builds. It owns validation, deadlines and cancellation. */
export class Core implements SessionContext {
  readonly env: Env;
  readonly cwd: string;
  readonly author: Author;
  readonly readOnly: boolean;
  readonly paths: Paths;
  readonly registry: Registry;
  private readonly sessions = new Map<string, Session>();

  constructor(options: CoreOptions = {}) {
    this.env = options.env ?? process.env;
    this.cwd = options.cwd ?? process.cwd();
    this.author = options.author ?? { kind: 'script', name: 'library' };
    this.readOnly = options.readOnly ?? false;
    this.paths = new Paths(this.env);
    this.registry = new Registry(this.paths);
  }

  /** Rejects only with a DriverError. */
  async call<M extends Method>(
    method: M,
    params: Params<M>,
    options: CallOptions = {},
  ): Promise<Result<M>> {
    const call = new AbortController();
    const cancel = () => call.abort(new DriverError('cancelled', `${method} was cancelled.`));
    if (options.signal?.aborted) cancel();
    options.signal?.addEventListener('abort', cancel);
    try {
      const result = Object.hasOwn(catalog().core, method)
        ? await this.handle(method as CoreMethod, params, call.signal, options)
        : await this.forward(method as DebuggerMethod, params, call, options);
      return result as Result<M>;
    } catch (error) {
      throw DriverError.from(call.signal.aborted ? call.signal.reason : error);
    } finally {
      options.signal?.removeEventListener('abort', cancel);
    }
  }

  /** By id, name or socket path; else `$GDB_DRIVER_SOCK`; else the only live one. */
  session(selector?: string): Session {
    return this.sessionOf(
      resolveSession(this.registry, selector ?? (this.env.GDB_DRIVER_SOCK || undefined)),
    );
  }

  sessionOf(record: SessionRecord): Session {
    const session = this.sessions.get(record.id) ?? new Session(this, record);
    session.record = record;
    this.sessions.set(record.id, session);
    return session;
  }

  forget(id: string): void {
    this.sessions.get(id)?.disconnect();
    this.sessions.delete(id);
  }

  /** Closes this core's connections. Sessions live on. */
  dispose(): void {
    for (const id of [...this.sessions.keys()]) this.forget(id);
  }

  private async handle(
    method: CoreMethod,
    params: unknown,
    signal: AbortSignal,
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
    return runHandler(method, params, {
      core: this,
      signal,
      progress: options.onProgress ?? (() => {}),
    });
  }

  /** The debugger validates its own methods, as it must for clients that have no core. */
  private async forward(
    method: DebuggerMethod,
    given: object,
    call: AbortController,
    options: CallOptions,
  ): Promise<unknown> {
    const { session: selector, ...params } = given as { session?: string; timeout?: number };
    // A step must not pay for reading the registry again.
    const known = selector === undefined ? undefined : this.sessions.get(selector);
    const session = known?.connected ? known : this.session(selector);

    const seconds = params.timeout ?? options.timeout ?? DEFAULT_TIMEOUT_S;
    const ownsTimeout = describeMethod(method)?.params.properties?.timeout !== undefined;
    if (ownsTimeout) params.timeout = seconds;
    const expire = () =>
      call.abort(
        new DriverError(
          'timeout',
          `The debugger did not answer ${method} within ${seconds} s.`,
          '`drive screen` shows what it is doing, and `drive keys C-c` interrupts it.',
        ),
      );
    const timer = setTimeout(expire, ((Number(seconds) || 0) + (ownsTimeout ? GRACE_S : 0)) * 1000);
    try {
      return await session.request(method, params, { ...options, signal: call.signal });
    } finally {
      clearTimeout(timer);
    }
  }
}
