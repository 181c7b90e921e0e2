// What the handler of a core method is given. Handlers import this, and never `core.ts`.
import type { CoreMethod, Progress, Result, ValidParams } from '../../protocol';
import type { Caller } from './client';
import type { SessionRecord } from './session/registry';
import type { SessionContext } from './session/registration';
import type { Session } from './session/session';

export interface Services extends Caller, SessionContext {
  /** Finds a session by id, name or socket path; else `$GDB_DRIVER_SOCK`; else the only live one. */
  session(selector?: string): Session;
  /** The one `Session` of this record, which need not be in the registry yet. */
  sessionOf(record: SessionRecord): Session;
  /** Closes the connection to a session. */
  forget(id: string): void;
  /** For what outlives one call, and must not outlive the core. */
  onDispose(release: () => void): void;
}

export interface CallContext {
  core: Services;
  /** Aborts when the caller gives up, with a DriverError as its reason. */
  signal: AbortSignal;
  progress: (progress: Progress) => void;
}

export type Handler<M extends CoreMethod> = (
  params: ValidParams<M>,
  context: CallContext,
) => Result<M> | Promise<Result<M>>;

export type Handlers<Specs> = { [M in keyof Specs & CoreMethod]: Handler<M> };
