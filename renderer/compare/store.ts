import { create } from 'zustand';
import { DriverError, hasCode } from '../../protocol';
import type { Divergence } from '../../protocol';
import { keepAcrossReloads } from '../state/acrossReloads';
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

/** How the two builds came about, if a bisection made them. */
export interface Origin {
  lines: string[];
  patch?: string;
}

interface Comparing {
  /** The ids of the two sessions. */
  pair?: Pair<string>;
  /** Breakpoints, and commands typed in one terminal, apply to both sides. */
  linked: boolean;
  options: Options;
  watches: string[];
  registers: boolean;
  /** Steps or typed commands are under way or queued. */
  stepping: boolean;
  /** `key` finds it again after a reload. */
  search?: { key: string; message: string };
  error?: DriverError;
  /** With the stop that it left each side at. */
  found?: { divergence: Divergence; stops: Pair<number | undefined>; origin?: Origin };
}

export const useComparing = create<Comparing>(() => ({
  linked: true,
  options: { ignore: [], tolerance: 0, exhaustive: false, timeout: 300 },
  watches: [],
  registers: false,
  stepping: false,
}));

keepAcrossReloads(COMPARE_PAGE, useComparing, (state) => ({
  ...state,
  stepping: false,
  error: undefined,
}));

const { getState, setState } = useComparing;
let searching: AbortController | undefined;

export const cancelSearch = (): void => searching?.abort();

export function choosePair(pair: Pair<string> | undefined): void {
  cancelSearch();
  setState({ pair, found: undefined, error: undefined });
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

export async function findDivergence(key: string = crypto.randomUUID()): Promise<void> {
  const { pair, options } = getState();
  if (!pair || searching) return;
  searching = new AbortController();
  const report = (message: string) => setState({ search: { key, message } });
  setState({ found: undefined, error: undefined });
  report('Starting…');
  try {
    const divergence = await transport.call(
      'diff',
      { ...pair, ...options, sessions: true },
      { keep: key, signal: searching.signal, onProgress: ({ message }) => report(message) },
    );
    await showFound(pair, divergence);
  } catch (error) {
    if (!hasCode(error, 'cancelled')) setState({ error: DriverError.from(error) });
  }
  searching = undefined;
  setState({ search: undefined });
}

export async function showFound(pair: Pair<string>, divergence: Divergence, origin?: Origin) {
  const stopOf = async (side: Side) =>
    (await transport.call('state', { session: pair[side] })).stopId;
  const stops = { left: await stopOf('left'), right: await stopOf('right') };
  setState({ pair, found: { divergence, stops, origin } });
}

/** Takes up the search that was running when the page was reloaded, if there was one. */
export function rejoinSearch(): void {
  const { search } = getState();
  if (search) void findDivergence(search.key);
}

export async function saveReport(divergence: Divergence): Promise<void> {
  try {
    const { markdown } = await transport.call('divergenceReport', { divergence });
    if (await platform.saveText('divergence.md', markdown)) toast('Saved the report.');
  } catch (error) {
    reportError(error);
  }
}
