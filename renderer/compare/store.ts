import { create } from 'zustand';
import { DriverError, hasCode } from '../../protocol';
import type { Divergence, LockstepAction } from '../../protocol';
import { locationOf } from '../state/breakpoints';
import { reportError, toast } from '../state/toasts';
import { platform, transport } from '../transport';

export const COMPARE_PAGE = 'compare';
export const SIDES = ['left', 'right'] as const;

export type Side = (typeof SIDES)[number];
export type Pair<T> = Record<Side, T>;

export const other = (side: Side): Side => (side === 'left' ? 'right' : 'left');

export interface Options {
  ignore: string[];
  tolerance: number;
  checkpoint?: string;
  exhaustive: boolean;
  /** The search's budget, in seconds. */
  timeout: number;
}

interface Comparing {
  /** The ids of the two sessions. */
  pair?: Pair<string>;
  /** Breakpoints, and steps typed in one terminal, apply to both sides. */
  linked: boolean;
  options: Options;
  watches: string[];
  registers: boolean;
  stepping: boolean;
  search?: { message: string; cancel: () => void };
  error?: DriverError;
  /** With the stop that it left each side at. */
  found?: { divergence: Divergence; stops: Pair<number | undefined> };
}

export const useComparing = create<Comparing>(() => ({
  linked: true,
  options: { ignore: [], tolerance: 0, exhaustive: false, timeout: 300 },
  watches: [],
  registers: false,
  stepping: false,
}));

const { getState, setState } = useComparing;

export function choosePair(pair: Pair<string> | undefined): void {
  getState().search?.cancel();
  setState({ pair, found: undefined, error: undefined });
}

export async function stepBoth(action: LockstepAction): Promise<void> {
  const { pair, stepping, search } = getState();
  const isPause = action === 'interrupt';
  if (!pair || search || (stepping && !isPause)) return;
  if (!isPause) setState({ stepping: true });
  // The table reads the differences for itself, since others may step too.
  await transport.call('lockstep', { ...pair, action, limit: 1 }).catch(reportError);
  if (!isPause) setState({ stepping: false });
}

export function changeBothBreakpoints(
  side: Side,
  action: 'break' | 'clear',
  place: { file: string; line: number },
): Promise<unknown> {
  const pair = getState().pair!;
  // A location is in terms of whichever session is given first.
  const sessions = { left: pair[side], right: pair[other(side)] };
  const params = { ...sessions, action, location: locationOf(place), limit: 1 };
  return transport.call('lockstep', params).catch(reportError);
}

export async function findDivergence(): Promise<void> {
  const { pair, options, search } = getState();
  if (!pair || search) return;
  const attempt = new AbortController();
  const report = (message: string) =>
    setState({ search: { message, cancel: () => attempt.abort() } });
  setState({ found: undefined, error: undefined });
  report('Starting…');
  try {
    const divergence = await transport.call(
      'diff',
      { ...pair, ...options, sessions: true },
      { signal: attempt.signal, onProgress: ({ message }) => report(message) },
    );
    const stopOf = async (side: Side) =>
      (await transport.call('state', { session: pair[side] })).stopId;
    setState({
      found: { divergence, stops: { left: await stopOf('left'), right: await stopOf('right') } },
    });
  } catch (error) {
    if (!hasCode(error, 'cancelled')) setState({ error: DriverError.from(error) });
  }
  setState({ search: undefined });
}

export async function saveReport(divergence: Divergence): Promise<void> {
  try {
    const { markdown } = await transport.call('divergenceReport', { divergence });
    if (await platform.saveText('divergence.md', markdown)) toast('Saved the report.');
  } catch (error) {
    reportError(error);
  }
}
