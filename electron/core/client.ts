// All that a front end sees of the core. `Core` implements `Client`, and `Session` `SessionHandle`.
import type {
  Author,
  Breakpoint,
  Method,
  PaneName,
  Params,
  Result,
  SessionEvent,
} from '../../protocol';
import type { Env, Paths } from '../platform/paths';
import type { RequestOptions } from './connection';
import type { Mirror, MirrorListener } from './hosts/host';

export interface CallOptions extends RequestOptions {
  /** Seconds, for a debugger method that has no `timeout` parameter of its own. */
  timeout?: number;
}

export interface Caller {
  /** Calls any method of the protocol. Rejects only with a DriverError. */
  call<M extends Method>(method: M, params: Params<M>, options?: CallOptions): Promise<Result<M>>;
}

/** Who is calling, and from where. */
export interface Settings {
  readonly env: Env;
  /** What relative paths start from. */
  readonly cwd: string;
  readonly paths: Paths;
  readonly author: Author;
  readonly readOnly: boolean;
}

export interface Client extends Caller, Settings {
  /** Finds a session by id, name or socket path; else `$GDB_DRIVER_SOCK`; else the only live one. */
  session(selector?: string): SessionHandle;
  /** The session with this id, unless it has been removed. */
  findSession(id: string): SessionHandle | undefined;
  /** Names every session, dead or alive. Unlike `list`, it asks none of them anything. */
  knownSessions(): { id: string; name?: string; title: string }[];
  /** Calls back whenever a session comes, goes or changes. Returns how to stop. */
  watchSessions(onChange: () => void): () => void;
  adapterNames(): Promise<string[]>;
  /** Closes the connection to one session, which lives on. */
  forget(id: string): void;
  dispose(): void;
}

/** What no request can give: streams, and facts that must be known of a frozen or dead debugger. */
export interface SessionHandle {
  readonly id: string;
  /** The process in the main pane. */
  readonly pid: number;
  readonly panes: PaneName[];
  /** Who has taken control. */
  readonly holder: Author | undefined;
  /** The breakpoints as the debugger last recorded them. */
  readonly breakpoints: Breakpoint[] | undefined;
  /** Its debugger has served, and has not exited on purpose. */
  readonly isUnfinished: boolean;
  /** Throws if someone else has taken control. */
  assertMayAct(): void;
  subscribe(
    listener: (event: SessionEvent) => void,
    params?: Params<'subscribe'>,
  ): Promise<Subscription>;
  mirror(pane: PaneName, listener: MirrorListener): Promise<Mirror>;
  /** Calls back whenever the pane prints. Gives how to stop. */
  watchOutput(pane: PaneName, onOutput: () => void): Promise<() => void>;
  /** Settles when the process in the main pane has ended. */
  waitForExit(signal: AbortSignal): Promise<void>;
}

export interface Subscription {
  /** Number of the latest event at the time of subscribing. */
  seq: number;
  /** Settles when the debugger goes away, or on `close`. */
  closed: Promise<void>;
  close(): void;
}
