import {
  DriverError,
  hasCode,
  type Params,
  type Result,
  type WalkPosition,
  type WalkSample,
} from '../../../protocol';
import { logSwallowed } from '../../platform/log';
import type { Caller } from '../client';
import { Mirror } from './mirror';

/** The search keeps its own time; this only has to outlast it. */
const NO_TIMEOUT_S = 2_000_000;
/** Short batches at first, because most runs are started for the sake of a few moves. */
const FIRST_BATCH = 4;
const MAX_BATCH = 500;

export type WalkOptions = Pick<
  Params<'walkTo'>,
  'exhaustive' | 'limit' | 'scrub' | 'stay' | 'leap'
>;

/** A point of a run that it can be brought back to. */
export interface Mark {
  moves: number;
  position?: WalkPosition;
}

/** One of the two programs, as a stream of samples that can be rewound. */
export class Side {
  mirror = new Mirror();
  sample!: WalkSample;
  moves = 0;
  /** The moves that are made finer, once for each mention. */
  private refinements: number[] = [];
  /** How long the latest batch took. */
  batchMs = 0;
  optimised = false;
  private queue: WalkSample[] = [];
  private pins: { address: string; length: number }[] = [];
  private batch = FIRST_BATCH;
  private wasInterrupted = false;
  private wasRun = false;

  constructor(
    private readonly core: Caller,
    readonly session: string,
    private readonly signal: AbortSignal,
    private readonly checkpoint?: string,
  ) {}

  get mark(): Mark {
    return { moves: this.moves, position: this.sample.position };
  }

  get isDrained(): boolean {
    return this.queue.length === 0;
  }

  async walkTo(moves: number, options: WalkOptions): Promise<Result<'walkTo'>> {
    const { session, refinements: refine, pins, checkpoint, signal } = this;
    const params = { ...options, session, moves, refine, pins, checkpoint, timeout: NO_TIMEOUT_S };
    const result = await this.whenFree(() => this.core.call('walkTo', params, { signal })).catch(
      (error: unknown) => {
        // A session that was refused still has the person's own program.
        this.wasRun ||= !hasCode(
          error,
          'unsupported',
          'bad_program',
          'running',
          'controlled',
          'waiting',
          'busy',
        );
        throw error;
      },
    );
    this.wasRun = true;
    this.optimised = result.optimised ?? this.optimised;
    this.mirror = new Mirror();
    this.queue = result.sample ? [result.sample] : [];
    this.batch = FIRST_BATCH;
    this.wasInterrupted = false;
    if (result.sample) this.take();
    this.moves = moves;
    return result;
  }

  async refill(): Promise<void> {
    const started = performance.now();
    const params = { session: this.session, moves: this.batch, timeout: NO_TIMEOUT_S };
    const { samples } = await this.whenFree(() =>
      this.core.call('walkOn', params, { signal: this.signal }),
    );
    if (samples.at(-1)?.end?.interrupted && !this.wasInterrupted) {
      throw new DriverError('cancelled', 'Someone interrupted the comparison.');
    }
    this.queue = samples;
    this.batch = Math.min(this.batch * 2, MAX_BATCH);
    this.batchMs = performance.now() - started;
  }

  /** Ends the move in progress, whose sample then says so. */
  async interrupt(): Promise<void> {
    this.wasInterrupted = true;
    await this.core.call('interrupt', { session: this.session }, { signal: this.signal });
  }

  /** A run of the search writes to a terminal that nobody sees, so it is not left to the person. */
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

  take(): WalkSample {
    this.sample = this.queue.shift()!;
    this.mirror.apply(this.sample);
    this.moves++;
    return this.sample;
  }

  /** From now on, `move` is made finer. Later moves are renumbered by that, so they start over. */
  refine(move: number, times = 1): void {
    this.refinements = [
      ...this.refinements.filter((each) => each <= move),
      ...Array<number>(times).fill(move),
    ];
  }

  /** For a new search. */
  forget(): void {
    this.refinements = [];
    this.pins = [];
  }

  /** From the next run on, every sample has the bytes there. */
  pin(address: number, length: number): void {
    this.pins.push({ address: hex(address), length });
  }

  async read(address: number, length: number): Promise<string | undefined> {
    const params = { session: this.session, address: hex(address), length };
    return (await this.core.call('readMemory', params, { signal: this.signal })).chunks[0]?.hex;
  }

  async write(address: number, bytes: string): Promise<void> {
    const params = { session: this.session, address: hex(address), hex: bytes };
    await this.core.call('writeMemory', params, { signal: this.signal });
  }

  /** The newest frame and the globals, with the heap memory of unknown type that they lead to. */
  async untypedView(limit?: number): Promise<Mirror> {
    const params = { session: this.session, limit, untyped: true };
    return new Mirror().apply(await this.core.call('capture', params, { signal: this.signal }));
  }

  /** A window's reads of a large program can keep gdb busy for longer than an action waits. */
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

const hex = (address: number) => `0x${address.toString(16)}`;
