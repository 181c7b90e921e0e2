import type { SessionEvent } from '../../../protocol';
import { swallow } from '../../platform/log';
import type { SessionHandle } from '../client';

export interface EventRange {
  /** Start after this number; by default, after the latest event. */
  since?: number;
  /** Whether to go on past the events that have already happened. */
  follow: boolean;
  signal: AbortSignal;
}

/** Ends early if the signal aborts or the debugger goes. Resolves to the number to resume from. */
export async function readEvents(
  session: SessionHandle,
  listener: (event: SessionEvent) => void,
  { since, follow, signal }: EventRange,
): Promise<number | undefined> {
  if (signal.aborted) return since;
  let received: number | undefined;
  let latest = Infinity;
  let finish = () => {};
  const finished = new Promise<undefined>((resolve) => (finish = () => resolve(undefined)));
  const finishIfCaughtUp = () => {
    const isNothingDue = since === undefined || since === latest;
    if (!follow && (isNothingDue || (received ?? -1) >= latest)) finish();
  };
  signal.addEventListener('abort', finish);
  const subscribing = session.subscribe(
    (event) => {
      received = event.seq;
      listener(event);
      finishIfCaughtUp();
    },
    { since },
  );
  try {
    const subscription = await Promise.race([subscribing, finished]);
    if (subscription) {
      latest = subscription.seq;
      finishIfCaughtUp();
      await Promise.race([subscription.closed, finished]);
    }
    return received ?? since ?? subscription?.seq;
  } finally {
    signal.removeEventListener('abort', finish);
    subscribing.then((subscription) => subscription.close(), swallow('read events'));
  }
}
