import type { Capture, Params, Result, Value, WalkSample } from '../../../protocol';

export type WalkRequest = Omit<
  Params<'walkTo'>,
  'session' | 'timeout' | 'checkpoint' | 'origin' | 'name'
>;

/** One of the two programs: all that the search asks of a debugger. */
export interface Side {
  /** Runs the program from its start for some moves. The same request must make the same moves. */
  walkTo(request: WalkRequest): Promise<Result<'walkTo'>>;
  /** Makes at most this many more moves, and gives a sample after each. */
  walkOn(moves: number): Promise<WalkSample[]>;
  /** Ends the move in progress, whose sample then says so. */
  interrupt(): Promise<void>;
  /** Gives the bytes in hex, or undefined if they cannot be read. */
  read(address: number, length: number): Promise<string | undefined>;
  write(address: number, hex: string): Promise<void>;
  /** Captures the newest frame and the globals, with the heap memory of unknown type behind them. */
  captureUntyped(limit?: number): Promise<Capture>;
  locals(frame: number): Promise<Value[]>;
  /** Ends a run that the search started. Its terminal is unseen, so it is no use to the person. */
  abandon(): Promise<void>;
}

export const toAddress = (address: number): string => `0x${address.toString(16)}`;
