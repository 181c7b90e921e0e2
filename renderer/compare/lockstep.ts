// Moves both sides, one thing at a time, however quickly the person asks.
import { useEffect } from 'react';
import type { LockstepAction, Stop } from '../../protocol';
import { endsQueue } from '../state/runControl';
import { useTabs } from '../state/tabs';
import { reportError } from '../state/toasts';
import { transport } from '../transport';
import { COMPARE_PAGE, other, SIDES, useComparing, type Pair } from './store';

const queue: (() => Promise<Stop[]>)[] = [];

async function enqueue(move: () => Promise<Stop[]>): Promise<void> {
  queue.push(move);
  if (useComparing.getState().stepping) return;
  useComparing.setState({ stepping: true });
  for (let next = queue.shift(); next; next = queue.shift()) {
    const stops = await next().catch(reportError);
    if (!stops || stops.some(endsQueue)) queue.length = 0;
  }
  useComparing.setState({ stepping: false });
}

export function stepBoth(action: LockstepAction): void {
  const { pair, search } = useComparing.getState();
  if (!pair || search) return;
  // The table reads the differences for itself, since others may step too.
  const step = async () =>
    Object.values((await transport.call('lockstep', { ...pair, action, limit: 1 })).stops);
  if (action !== 'interrupt') return void enqueue(step);
  queue.length = 0;
  step().catch(reportError);
}

/** While the sides are linked and in front, a command typed at one prompt is run at the other too. */
export function useMirroredCommands({ left, right }: Pair<string>): void {
  useEffect(
    () =>
      transport.on('event', ({ session, event }) => {
        const sessions = { left, right };
        const side = SIDES.find((each) => sessions[each] === session);
        const isLinked =
          useComparing.getState().linked && useTabs.getState().active === COMPARE_PAGE;
        if (!side || !isLinked || event.event !== 'command') return;
        const { author, outcome, command: text } = event.entry;
        if (author.kind !== 'terminal' || outcome !== 'done') return;
        void enqueue(async () => {
          await transport.call('mirrorCommand', { from: session, to: sessions[other(side)], text });
          return [];
        });
      }),
    [left, right],
  );
}
