import type { DebugProtocol } from '@vscode/debugprotocol';
import { basename } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { DriverError, hasCode, type Method, type Params, type Result } from '../../protocol';
import type { SessionInfo, Stop } from '../../protocol';
import { createClient, type CallOptions, type Client } from '../core';
import { Handles, type Container, type Scope } from './handles';
import { OwnBreakpoints } from './ownBreakpoints';

/** In seconds; about the longest that a timer can hold. An editor waits for as long as it takes. */
export const FOREVER = 2_000_000;

export interface Editor {
  event(name: string, body?: object): void;
  request(command: string, args: object): void;
}

export interface Reply {
  signal: AbortSignal;
  /** Answers now, for a request whose work or events must follow its response. */
  respond: (body?: object) => void;
}

/** Each takes its request's arguments, and returns its response's body. */
export type Requests = Record<
  string,
  (args: never, adapter: Adapter, reply: Reply) => Promise<object | void> | object | void
>;

/** The session that an editor is looking at. */
export interface Link {
  info: SessionInfo;
  /** The editor started it, so by default it ends with the editor's debugging. */
  isOwn: boolean;
  /** It has a program to start, once the editor has set its breakpoints. */
  isToStart: boolean;
  stopsAtEntry: boolean;
  mayRerun: boolean;
  close(): void;
}

/** What the requests of one editor share. */
export class Adapter {
  client: DebugProtocol.InitializeRequestArguments = { adapterID: 'gdb-driver' };
  link?: Link;
  /** As of the latest event. Its snapshot is dropped once a value changes. */
  stop: Stop = { target: 'none' };
  /** Until the editor has set its breakpoints, and while it restarts, it hears of no stop. */
  isQuiet = true;
  /** Answers the request that is resuming the program, which must come before any event of it. */
  onResumed?: () => void;
  /** The next stop is the first of a run that was asked to pause at `main`. */
  expectsEntry = false;
  threads: DebugProtocol.Thread[] = [];
  readonly frames = new Handles<Scope>();
  readonly containers = new Handles<Container>();
  readonly breakpoints = new OwnBreakpoints(this);
  private connection?: Client;

  constructor(readonly editor: Editor) {}

  get core(): Client {
    const name = (this.client.clientName || this.client.clientID || 'editor').slice(0, 100);
    return (this.connection ??= createClient({ author: { kind: 'window', name } }));
  }

  get linked(): Link {
    if (this.link) return this.link;
    throw new DriverError('no_session', 'There is no session yet.', 'Launch or attach first.');
  }

  async call<M extends Method>(
    method: M,
    params: Params<M>,
    options?: CallOptions,
  ): Promise<Result<M>> {
    return this.core.call(method, { ...params, session: this.linked.info.id }, options);
  }

  /** Shows a build's output and a search's progress in the debug console. */
  withProgress(signal?: AbortSignal): CallOptions {
    return { signal, onProgress: ({ output }) => output && this.print(output, 'stdout') };
  }

  /** Steps and console commands act on gdb's selection, so it is made the editor's. */
  async select({ thread, frame }: Scope): Promise<void> {
    const now = this.stop;
    if (now.target !== 'paused') return;
    const isThere = (thread ?? now.thread) === now.thread && frame === (now.frame?.level ?? 0);
    if (isThere) return;
    const selected = await this.call('select', { thread, frame });
    this.stop = {
      ...this.stop,
      thread: selected.thread,
      frame: selected.frame,
      snapshot: undefined,
    };
  }

  /** Without a frame, an expression is read where gdb is. */
  scopeOf(frameId: number | undefined): Partial<Scope> {
    return frameId ? this.frames.get(frameId) : {};
  }

  print(output: string, category = 'console'): void {
    this.editor.event('output', { category, output });
  }

  warn(warnings: string[] = []): void {
    for (const warning of warnings) this.print(`warning: ${warning}\n`);
  }

  report(thrown: unknown): void {
    if (hasCode(thrown, 'cancelled', 'ended')) return;
    const { message, hint } = DriverError.from(thrown);
    this.print(`${[message, hint].filter(Boolean).join('\n')}\n`, 'important');
  }

  /** What to add to a line of ours, which counts from 1, to get the editor's. */
  get lineShift(): number {
    return this.client.linesStartAt1 === false ? -1 : 0;
  }

  get firstColumn(): number {
    return this.client.columnsStartAt1 === false ? 0 : 1;
  }

  placeOf(file: string, line = 1): { source: DebugProtocol.Source; line: number } {
    const path = this.client.pathFormat === 'uri' ? pathToFileURL(file).href : file;
    return { source: { name: basename(file), path }, line: line + this.lineShift };
  }

  fileOf({ path }: DebugProtocol.Source = {}): string {
    if (path) return path.startsWith('file:') ? fileURLToPath(path) : path;
    throw new DriverError('invalid_params', 'The source has no path.', 'Save the file first.');
  }

  dispose(): void {
    this.link?.close();
    this.connection?.dispose();
  }
}
