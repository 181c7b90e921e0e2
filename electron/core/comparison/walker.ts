import { DriverError, type Result, type WalkPosition, type WalkSample } from '../../../protocol';
import { MemoryImage } from './memoryImage';
import { toAddress, type Side, type WalkRequest } from './side';

/** Short batches at first, because most runs are started for the sake of a few moves. */
const FIRST_BATCH = 4;
const MAX_BATCH = 500;

export type WalkOptions = Pick<WalkRequest, 'exhaustive' | 'limit' | 'scrub' | 'stay' | 'leap'>;

/** A point of a run that it can be brought back to. */
export interface ReplayPoint {
  moves: number;
  position?: WalkPosition;
}

/** Turns one side into a stream of samples that can be rewound. */
export class Walker {
  image = new MemoryImage();
  sample!: WalkSample;
  moves = 0;
  /** The moves to make finer. One that is listed twice is made finer twice. */
  private refinements: number[] = [];
  /** How long the latest batch took. */
  batchMs = 0;
  optimised = false;
  private queue: WalkSample[] = [];
  private watched: { address: string; length: number }[] = [];
  private batch = FIRST_BATCH;
  private wasInterrupted = false;

  constructor(readonly side: Side) {}

  get point(): ReplayPoint {
    return { moves: this.moves, position: this.sample.position };
  }

  get isDrained(): boolean {
    return this.queue.length === 0;
  }

  async walkTo(moves: number, options: WalkOptions): Promise<Result<'walkTo'>> {
    const { refinements: refine, watched } = this;
    const result = await this.side.walkTo({ ...options, moves, refine, pins: watched });
    this.optimised = result.optimised ?? this.optimised;
    this.image = new MemoryImage();
    this.queue = result.sample ? [result.sample] : [];
    this.batch = FIRST_BATCH;
    this.wasInterrupted = false;
    if (result.sample) this.take();
    this.moves = moves;
    return result;
  }

  async refill(): Promise<void> {
    const started = performance.now();
    const samples = await this.side.walkOn(this.batch);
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
    await this.side.interrupt();
  }

  take(): WalkSample {
    this.sample = this.queue.shift()!;
    this.image.apply(this.sample);
    this.moves++;
    return this.sample;
  }

  /** Makes `move` finer from now on. That renumbers later moves, so their refinements are dropped. */
  refine(move: number, times = 1): void {
    this.refinements = [
      ...this.refinements.filter((each) => each <= move),
      ...Array<number>(times).fill(move),
    ];
  }

  /** Drops the refinements and the watched memory, for a new search. */
  forget(): void {
    this.refinements = [];
    this.watched = [];
  }

  /** Has every sample carry the bytes at this address, from the next run on. */
  watch(address: number, length: number): void {
    this.watched.push({ address: toAddress(address), length });
  }
}
