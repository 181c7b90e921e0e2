// The Node library: one object for each session, with a function for each method.
import type {
  DebuggerMethod,
  Method,
  Params,
  Result,
  SessionEvent,
  SessionInfo,
} from '../../protocol';
import { catalog } from './catalog';
import type { CallOptions, Subscription } from './client';
import { Core, type CoreOptions } from './core';

type SessionMethod = { [M in Method]: 'session' extends keyof Params<M> ? M : never }[Method];
type Own<M extends Method> = Omit<Params<M>, 'session'>;

/** A method whose first parameter says it all takes that alone: `gdb.break('main')`. */
const SHORTHAND = {
  break: 'location',
  runTo: 'location',
  watch: 'expression',
  why: 'expression',
  evaluate: 'expression',
  children: 'expression',
  command: 'text',
  type: 'text',
} as const;

type Argument<M extends SessionMethod> = M extends keyof typeof SHORTHAND
  ? Own<M> | string
  : Own<M>;

type Calls = {
  [M in Exclude<SessionMethod, 'hello' | 'cancel' | 'subscribe'>]: object extends Own<M>
    ? (params?: Argument<M>, options?: CallOptions) => Promise<Result<M>>
    : (params: Argument<M>, options?: CallOptions) => Promise<Result<M>>;
};

/** One session, with a typed function for each method. */
export interface SessionClient extends Calls, AsyncDisposable {
  readonly id: string;
  /** The session as it was when this client was made. */
  readonly session: SessionInfo;
  subscribe(
    listener: (event: SessionEvent) => void,
    params?: Own<'subscribe'>,
  ): Promise<Subscription>;
  /** Stops a session that this client started; only disconnects from any other. */
  dispose(): Promise<void>;
}

/** Starts gdb and resolves once it is ready. */
export async function spawn(
  target: string | Params<'spawn'>,
  options?: CoreOptions,
): Promise<SessionClient> {
  const core = new Core(options);
  return clientFor(
    core,
    await core.call('spawn', typeof target === 'string' ? { program: target } : target),
    true,
  );
}

/** Runs a command in a terminal session, with a debugger profile if one is named. */
export async function term(params: Params<'term'>, options?: CoreOptions): Promise<SessionClient> {
  const core = new Core(options);
  return clientFor(core, await core.call('term', params), true);
}

/** Joins a session by id, name or socket path; by default the only live one. */
export async function connect(session?: string, options?: CoreOptions): Promise<SessionClient> {
  const core = new Core(options);
  return clientFor(core, await core.call('status', { session }), false);
}

function clientFor(core: Core, session: SessionInfo, owned: boolean): SessionClient {
  const { id } = session;
  const call = (method: string) => (params?: object | string, options?: CallOptions) => {
    const given =
      typeof params === 'string'
        ? { [SHORTHAND[method as keyof typeof SHORTHAND]]: params }
        : params;
    return core.call(method as DebuggerMethod, { ...given, session: id }, options);
  };
  const methods = [
    ...Object.keys(catalog().debugger),
    ...Object.keys(catalog().core).filter(
      (name) => catalog().core[name]?.params.properties?.session,
    ),
  ];
  const subscriptions: Subscription[] = [];
  const dispose = async () => {
    for (const subscription of subscriptions.splice(0)) subscription.close();
    if (owned && core.registry.read(id)) await core.call('stop', { session: id });
    core.dispose();
  };
  return {
    ...(Object.fromEntries(methods.map((method) => [method, call(method)])) as unknown as Calls),
    id,
    session,
    async subscribe(listener, params) {
      const subscription = await core.session(id).subscribe(listener, params);
      subscriptions.push(subscription);
      return subscription;
    },
    dispose,
    [Symbol.asyncDispose]: dispose,
  };
}
