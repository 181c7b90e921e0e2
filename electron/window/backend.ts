import { DriverError, type Method, type MethodSpec, type Params } from '../../protocol';
import { validate } from '../../protocol/validate';
import {
  desktopMethods,
  windowMethods,
  type Push,
  type Pushes,
  type ToBackend,
  type ToRenderer,
} from '../../protocol/window';
import { createClient, type CallOptions, type Client } from '../core';
import { log, logFile, logSwallowed } from '../platform/log';
import type { Env } from '../platform/paths';
import { windowHandlers, type DesktopHandlers } from './handlers';
import { KeptCall } from './keptCalls';
import { WINDOW_AUTHOR } from './launch';
import { Mirrors } from './mirrors';
import { withHomeExpanded } from './pathCompletion';
import { SavedState } from './savedState';
import { SessionFeed } from './sessionFeed';

const specs: Record<string, MethodSpec> = { ...windowMethods, ...desktopMethods };

/** What a window has to say as it opens. */
export interface Opening {
  session?: string;
  folder?: string;
  notices: Pushes['notice'][];
  /** Set if the sessions are another machine's. */
  remote?: { backendFor(options: BackendOptions): Backend; close(): void };
}

export type Backend = Pick<WindowBackend, 'receive' | 'push' | 'dispose'>;

export const openBackend = (options: BackendOptions): Backend =>
  options.opening.remote?.backendFor(options) ?? new WindowBackend(options);

export interface BackendOptions {
  env: Env;
  cwd: string;
  opening: Opening;
  send: (message: ToRenderer) => void;
  desktop?: DesktopHandlers;
}

/** Serves one page for as long as it is loaded. It owns no session, so they all outlive it. */
export class WindowBackend {
  private readonly core: Client;
  private readonly saved: SavedState;
  private readonly feed: SessionFeed;
  private readonly mirrors: Mirrors;
  private readonly handlers: Record<string, (params: never, options: CallOptions) => unknown>;
  private readonly calls = new Map<number, AbortController>();
  private readonly kept = new Map<number, KeptCall>();
  private disposed = false;

  constructor(private readonly options: BackendOptions) {
    const { env, cwd, desktop } = options;
    const { send, push } = this;
    const core = (this.core = createClient({ env, cwd, author: WINDOW_AUTHOR }));
    const saved = (this.saved = new SavedState(core.paths, (notice) => push('notice', notice)));
    const feed = (this.feed = new SessionFeed(core, saved, push));
    const mirrors = (this.mirrors = new Mirrors(core, send));
    this.handlers = { ...windowHandlers({ core, saved, feed, mirrors, push }), ...desktop };
  }

  receive(message: ToBackend): void {
    switch (message.type) {
      case 'connect':
        return void this.open(message.again);
      case 'call':
        return void this.answer(message);
      case 'cancel':
        return this.calls.get(message.id)?.abort();
      case 'swallowed':
        return logSwallowed(`renderer.${message.place}`, Object.assign(new Error(), message));
      case 'mirrorInput':
        return this.mirrors.write(message.mirror, message.bytes);
      case 'mirrorAck':
        return this.mirrors.acknowledge(message.mirror, message.count);
    }
  }

  readonly push: Push = (name, payload) => this.send({ type: 'push', name, payload } as ToRenderer);

  dispose(): void {
    this.disposed = true;
    for (const [id, call] of this.calls) if (!this.kept.has(id)) call.abort();
    for (const call of this.kept.values()) call.leave();
    this.mirrors.dispose();
    this.feed.dispose();
    this.core.dispose();
  }

  private readonly send = (message: ToRenderer): void => {
    if (!this.disposed) this.options.send(message);
  };

  private async open(again: boolean): Promise<void> {
    const { session, folder, notices } = this.options.opening;
    if (logFile) this.push('logging', {});
    for (const notice of notices.splice(0)) this.push('notice', notice);
    await this.feed.start();
    if (!again && session && this.feed.info(session)) this.push('show', { session });
    if (!again && folder) this.push('showFolder', { folder });
  }

  private async answer({ id, method, params, progress, keep }: ToBackend & { type: 'call' }) {
    const call = new AbortController();
    const options: CallOptions = { signal: call.signal };
    if (progress) options.onProgress = (progress) => this.send({ type: 'progress', id, progress });
    this.calls.set(id, call);
    try {
      const result = Object.hasOwn(specs, method)
        ? await this.handle(method, params, options)
        : keep
          ? await this.keep(id, keep, method as Method, params as Params<Method>).join(options)
          : await this.forward(method as Method, params as Params<Method>, options);
      this.send({ type: 'result', id, result: result ?? {} });
    } catch (thrown) {
      const error = DriverError.from(thrown).toJSON();
      // The page drops the errors of reads that it can do without, so they are logged here.
      log({
        kind: 'reply',
        name: `window.${method}`,
        id,
        error: { code: error.code, message: error.message },
      });
      this.send({ type: 'error', id, error });
    } finally {
      this.calls.delete(id);
      if (!this.disposed) this.kept.get(id)?.leave();
      this.kept.delete(id);
    }
  }

  /** It has a client of its own, because this backend's goes with the page. */
  private keep(id: number, key: string, method: Method, params: Params<Method>): KeptCall {
    const { env, cwd } = this.options;
    const call = KeptCall.of(key, (options) => {
      const core = createClient({ env, cwd, author: WINDOW_AUTHOR });
      return core.call(method, params, options).finally(() => core.dispose());
    });
    this.kept.set(id, call);
    return call;
  }

  private handle(method: string, params: unknown, options: CallOptions): unknown {
    const handler = this.handlers[method];
    if (!handler) throw new DriverError('unsupported', `Only the desktop app has ${method}.`);
    return handler(validate(method, specs[method]!, params) as never, options);
  }

  /** gdb announces neither launch settings nor source mappings, so they are noted on the way. */
  private async forward(method: Method, given: Params<Method>, options: CallOptions) {
    const fromForm = ['spawn', 'source', 'targets'].includes(method);
    const params = fromForm ? withHomeExpanded(given ?? {}, this.core.env) : given;
    const result = await this.core.call(method, params, options);
    if (method !== 'configure' && method !== 'mapSource') return result;
    const { session, ...settings } = params as Params<'configure'> & Params<'mapSource'>;
    const program = this.feed.info(session)?.program;
    if (program && method === 'configure') this.saved.rememberLaunch(program, settings);
    if (program && method === 'mapSource') this.saved.rememberMapping(program, settings);
    return result;
  }
}
