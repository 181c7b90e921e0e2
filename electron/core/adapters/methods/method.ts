import {
  DriverError,
  remedy,
  type DebuggerMethod,
  type Result,
  type Stop,
} from '../../../../protocol';
import type { ValidParams } from '../../../../protocol';
import type { Action, PromptDebugger } from '../promptDebugger';
import type { Client } from '../wire/client';

export interface Call {
  method: string;
  client: Client;
  /** Aborts on `cancel`, and when the client goes. */
  signal: AbortSignal;
}

export interface Method<M extends DebuggerMethod> {
  /** The parameters that it honours, if not all of them. */
  takes?: (keyof ValidParams<M> | false | undefined)[];
  serve(params: ValidParams<M>, call: Call): Result<M> | Promise<Result<M>>;
}

/** A method that the profile cannot support is left undefined. */
export type Methods = { [M in DebuggerMethod]?: Method<M> };

export function inMilliseconds(seconds: number | undefined): number | undefined {
  return seconds === undefined ? undefined : seconds * 1000;
}

export function requirePaused({ program, status }: PromptDebugger): void {
  if (program.stop.target === 'paused') return;
  throw new DriverError(
    'not_running',
    'The program is not being run; the session is idle.',
    remedy('start_program'),
    { state: status.state },
  );
}

export function requireSuccess(action: Action): Action {
  if (!action.error) return action;
  const { output } = action.exchange;
  throw new DriverError('debugger_error', action.error, 'Correct it and try again.', { output });
}

/** The latest stop. The caller must have its turn if it wants a snapshot. */
export async function currentStop(debug: PromptDebugger, snapshot?: boolean): Promise<Stop> {
  const { stop } = debug.program;
  if (!snapshot || stop.target !== 'paused') return stop;
  return { ...stop, snapshot: await debug.inspector.snapshot() };
}
