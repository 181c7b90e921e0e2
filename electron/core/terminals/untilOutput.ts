import { within } from '../../platform/deadline';
import { swallow } from '../../platform/log';
import { isAdopted, type PaneOutput } from './pane';

const LAST_OUTPUT_S = 5;

/**
 * Looks now, then whenever the pane prints, and once more after its command has ended. Gives the
 * first thing found, or undefined if the time ran out or nothing more can come.
 */
export async function untilOutput<T>(
  { terminal, spool, session }: PaneOutput,
  { seconds, signal }: { seconds: number; signal: AbortSignal },
  look: (ended: boolean) => T | undefined | Promise<T | undefined>,
): Promise<T | undefined> {
  const early = session.alive ? await look(false) : undefined;
  if (early !== undefined) return early;
  if (!session.alive) {
    // A person's own pane outlives the gdb in it, so there is no last output to wait for.
    if (!isAdopted(session)) await within(LAST_OUTPUT_S, signal, (it) => terminal.waitForExit(it));
    return look(true);
  }

  return within(seconds, signal, async (limit) => {
    let ended = false;
    let wake = () => {};
    const unwatch = spool.watch(() => wake());
    limit.addEventListener('abort', () => wake());
    const onExit = () => {
      ended = true;
      wake();
    };
    terminal.waitForExit(limit).then(onExit, swallow('output: exit'));
    try {
      while (!limit.aborted) {
        const changed = new Promise<void>((resolve) => (wake = resolve));
        const last = ended;
        const found = await look(last);
        if (found !== undefined || last) return found;
        await changed;
      }
      return undefined;
    } finally {
      unwatch();
    }
  });
}
