import { setTimeout as delay } from 'node:timers/promises';

/**
 * Waits at most `ms` for something that is about to happen and that has no event, such as the
 * exit of a process that is not our child. Tells whether it did happen.
 */
export async function pollUntil(ms: number, happened: () => boolean): Promise<boolean> {
  const deadline = performance.now() + ms;
  for (let pause = 1; !happened(); pause = Math.min(pause * 2, 50)) {
    if (performance.now() > deadline) return false;
    await delay(pause);
  }
  return true;
}
