import { watch, type FSWatcher } from 'node:fs';
import { logSwallowed } from '../../platform/log';

/** After this many events within one rest's time, the watch rests. */
const BURST = 20;
const REST_MS = 25;

/**
 * Calls back when a file or folder may have changed or is gone, and returns how to stop. A flood
 * makes an event of every write, so the watch then takes rests, and calls back after each.
 */
export function watchPath(path: string, onChange: () => void): () => void {
  let watcher = start();
  let rest: NodeJS.Timeout | undefined;
  let [burstStart, events] = [0, 0];

  function start(): FSWatcher {
    return watch(path, onEvent).on('error', onChange);
  }

  function onEvent(): void {
    const now = performance.now();
    if (now - burstStart > REST_MS) [burstStart, events] = [now, 0];
    if (++events === BURST) {
      watcher.close();
      rest = setTimeout(wake, REST_MS);
    }
    onChange();
  }

  function wake(): void {
    events = 0;
    try {
      watcher = start();
    } catch (error) {
      // It went away meanwhile, which is a change like any other.
      logSwallowed('watch path', error);
    }
    onChange();
  }

  return () => {
    clearTimeout(rest);
    watcher.close();
  };
}
