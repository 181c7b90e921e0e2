import { DriverError, remedy } from '../../../../protocol';
import { Connection } from '../../connection';
import { startDetached } from '../../../platform/detached';
import type { Env } from '../../../platform/paths';
import { log } from '../../../platform/log';
import type { HolderMethod, HolderParams, HolderResult, MirrorEvent } from './holderProtocol';

const TIMEOUT_MS = 20_000;

/** A connection to a session's holder. Calls reject with `Disconnected` once that is gone. */
export class HolderClient {
  private readonly connection: Connection;

  constructor(private readonly socket: string) {
    this.connection = new Connection(socket);
  }

  get closed(): Promise<void> {
    return this.connection.closed;
  }

  /** Bounded in time, unless the caller's own signal says when to give up. */
  async call<M extends HolderMethod>(
    method: M,
    params: HolderParams<M>,
    signal = AbortSignal.timeout(TIMEOUT_MS),
  ): Promise<HolderResult<M>> {
    try {
      return (await this.connection.request(method, params, { signal })) as HolderResult<M>;
    } catch (error) {
      if ((error as Error).name !== 'TimeoutError') throw error;
      throw new DriverError(
        'timeout',
        `The terminal holder at ${this.socket} did not answer.`,
        remedy('remove_session'),
      );
    }
  }

  /** Sends at once, and gets no answer, which would only hold up a key's echo. */
  tell<M extends HolderMethod>(method: M, params: HolderParams<M>): void {
    this.connection.notify(method, params);
  }

  listen(listener: (event: MirrorEvent) => void): void {
    this.connection.onEvent = (event) => listener(event as unknown as MirrorEvent);
  }

  close(): void {
    this.connection.close();
  }
}

/** Starts a holder. It leaves again if it has no command to hold by the time of `release`. */
export function startHolder(socket: string, env: Env): Promise<{ pid: number; release(): void }> {
  const child = startDetached('ptyHolder', socket, env);
  const release = () => {
    for (const stream of child.stdio) stream?.destroy();
    child.unref();
  };
  let complaint = '';
  child.stderr.on('data', (text: Buffer) => (complaint += text.toString()));
  return new Promise((resolve, reject) => {
    child.stdout.once('data', () => resolve({ pid: child.pid!, release }));
    child.on('error', reject).on('close', () => reject(holderFailed(complaint)));
  });
}

function holderFailed(complaint: string): DriverError {
  log({ kind: 'note', name: 'terminal holder: stderr', data: complaint });
  const cause = /^\w*Error.*/m.exec(complaint)?.[0] ?? complaint.trim();
  if (!/node-pty|pty\.node/.test(cause))
    return new DriverError('spawn_failed', `The terminal holder did not start: ${cause}`);
  return new DriverError(
    'missing_tool',
    `The pty host needs node-pty, which did not load: ${cause}`,
    remedy('build_node_pty'),
  );
}
