import { createStore, type StoreApi } from 'zustand';
import { hasCode } from '../../protocol';
import type {
  DebuggerMethod,
  FunctionInfo,
  Method,
  Params,
  Result,
  SessionInfo,
} from '../../protocol';
import { transport, type CallOptions } from '../transport';
import { initialView, supports, type Destinations, type SessionView } from './sessionView';
import { reportError } from './toasts';

/** A source line or an instruction. */
export type Place = { file: string; line: number } | { address: string };

export type SessionParams<M extends Method> = Omit<Params<M>, 'session'>;

/** One session's state, and the way to call it. Components get it from `useSession`. */
export class Session {
  readonly id: string;
  readonly store: StoreApi<SessionView>;
  /** Where F9 and "Run to cursor" act. */
  cursor?: Place;
  /** Set while the decompiled view is in sight. In `home`, which it has shown, steps are by its lines. */
  decompiled?: { home?: FunctionInfo };
  private panelListener?: (id: string, focus: boolean) => void;

  constructor(info: SessionInfo) {
    this.id = info.id;
    this.store = createStore(() => initialView(info));
  }

  get view(): SessionView {
    return this.store.getState();
  }

  update(change: Partial<SessionView>): void {
    this.store.setState(change);
  }

  supports(method: DebuggerMethod): boolean {
    return supports(this.view, method);
  }

  setDecompiled(decompiled: Session['decompiled']): void {
    this.decompiled = decompiled;
  }

  /** Shows an instruction in whichever view of the machine's code the person is using. */
  revealCode(location: string): void {
    this.reveal(this.decompiled ? 'decompiled' : 'code', { location });
  }

  setCursor(place: Place | undefined): void {
    this.cursor = place;
  }

  /** Brings a panel forward, opening it if it was closed. */
  showPanel(id: string, { focus = false } = {}): void {
    this.panelListener?.(id, focus);
  }

  /** For the session's dock. Returns how to stop listening. */
  onShowPanel(listener: (id: string, focus: boolean) => void): () => void {
    this.panelListener = listener;
    return () => (this.panelListener = undefined);
  }

  call<M extends Method>(
    method: M,
    params: SessionParams<M>,
    options?: CallOptions,
  ): Promise<Result<M>> {
    const call = transport.call(method, { ...params, session: this.id } as never, options);
    return call;
  }

  /** A call that the person asked for: a failure becomes a toast, and the result is then absent. */
  act<M extends Method>(method: M, params: SessionParams<M>): Promise<Result<M> | undefined> {
    return this.call(method, params).catch((error) => void reportError(error));
  }

  /** A read that, if the debugger is occupied, is tried again once it is free. */
  async read<M extends Method>(
    method: M,
    params: SessionParams<M>,
    options: CallOptions = {},
  ): Promise<Result<M>> {
    for (;;) {
      const before = this.view;
      try {
        return await this.call(method, params, options);
      } catch (error) {
        const occupied = hasCode(error, 'running', 'busy', 'waiting', 'cancelled', 'stale_ref');
        if (!occupied || options.signal?.aborted) throw error;
        await this.movedOnFrom(before, options.signal);
      }
    }
  }

  /** Brings forward the panel that shows this kind of destination, and takes it there. */
  reveal<K extends keyof Destinations>(kind: K, destination: Destinations[K]): void {
    const { requests, target, timeline } = this.view;
    const isBeforeRun = target === 'none' && timeline.length === 0;
    const mayMove = ['memory', 'function', 'references'].includes(kind) && { isBeforeRun };
    this.update({ requests: { ...requests, [kind]: { ...destination, ...mayMove } } });
  }

  /** Code opens in the disassembly, and anything else in the memory view. */
  async revealAddress(address: string): Promise<void> {
    const symbol = await this.call('lookup', { location: address }).catch(() => undefined);
    if (symbol?.kind === 'function') this.reveal('code', { location: address });
    else this.reveal('memory', { address });
  }

  private movedOnFrom(before: SessionView, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        const { state, revision } = this.view;
        if (state === before.state && revision === before.revision && !signal?.aborted) return;
        unsubscribe();
        signal?.removeEventListener('abort', check);
        resolve();
      };
      const unsubscribe = this.store.subscribe(check);
      signal?.addEventListener('abort', check);
      check();
    });
  }
}
