import {
  hasCode,
  type Capture,
  type Params,
  type Result,
  type Value,
  type WalkSample,
} from '../../../protocol';
import { logSwallowed } from '../../platform/log';
import type { Caller } from '../client';
import { toAddress, type Side, type WalkRequest } from './side';

/** The search keeps its own time; this only has to outlast it. */
const NO_TIMEOUT_S = 2_000_000;
/** After one of these, the session still has the person's own program. */
const REFUSALS = [
  'unsupported',
  'bad_program',
  'running',
  'controlled',
  'waiting',
  'busy',
] as const;

/** A side that is a gdb session. */
export class GdbSide implements Side {
  private wasRun = false;

  constructor(
    private readonly core: Caller,
    private readonly session: string,
    private readonly signal: AbortSignal,
    private readonly route: Pick<Params<'walkTo'>, 'checkpoint' | 'origin' | 'name'> = {},
  ) {}

  async walkTo(request: WalkRequest): Promise<Result<'walkTo'>> {
    const { session, route, signal } = this;
    const params = { ...request, ...route, session, timeout: NO_TIMEOUT_S };
    try {
      const result = await this.whenFree(() => this.core.call('walkTo', params, { signal }));
      this.wasRun = true;
      return result;
    } catch (error) {
      this.wasRun ||= !hasCode(error, ...REFUSALS);
      throw error;
    }
  }

  async walkOn(moves: number): Promise<WalkSample[]> {
    const { session, signal } = this;
    const params = { session, moves, timeout: NO_TIMEOUT_S };
    return (await this.whenFree(() => this.core.call('walkOn', params, { signal }))).samples;
  }

  async interrupt(): Promise<void> {
    await this.core.call('interrupt', { session: this.session }, { signal: this.signal });
  }

  async read(address: number, length: number): Promise<string | undefined> {
    const params = { session: this.session, address: toAddress(address), length };
    return (await this.core.call('readMemory', params, { signal: this.signal })).chunks[0]?.hex;
  }

  async write(address: number, bytes: string): Promise<void> {
    const params = { session: this.session, address: toAddress(address), hex: bytes };
    await this.core.call('writeMemory', params, { signal: this.signal });
  }

  captureUntyped(limit?: number): Promise<Capture> {
    const params = { session: this.session, limit, untyped: true };
    return this.core.call('capture', params, { signal: this.signal });
  }

  async locals(frame: number): Promise<Value[]> {
    const { session, signal } = this;
    return (await this.core.call('locals', { session, frame }, { signal })).variables;
  }

  async abandon(): Promise<void> {
    const { core, session } = this;
    try {
      if (!this.wasRun || (await core.call('interrupt', { session })).target !== 'paused') return;
      await core.call('kill', { session });
    } catch (error) {
      // Whatever ended the search has more to say than this.
      logSwallowed('abandon run', error);
    }
  }

  /** Retries while gdb is busy, as a window's reads of a large program can keep it. */
  private async whenFree<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (!hasCode(error, 'busy')) throw error;
        await this.core.call(
          'wait',
          { session: this.session, timeout: NO_TIMEOUT_S },
          { signal: this.signal },
        );
      }
    }
  }
}
