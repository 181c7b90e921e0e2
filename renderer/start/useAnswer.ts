import { useEffect, useState } from 'react';
import { DriverError } from '../../protocol';
import type { AnyResult } from '../../protocol/window';
import { transport } from '../transport';

type Listing = 'recentPrograms' | 'processes' | 'adapters' | 'trustedFolders';

/** Reads a listing when the component mounts, and again on `reload`. */
export function useAnswer<M extends Listing>(method: M) {
  const [outcome, setOutcome] = useState<{ answer?: AnyResult<M>; error?: DriverError }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    const call = new AbortController();
    transport.call<Listing>(method, {}, { signal: call.signal }).then(
      (answer) => setOutcome({ answer: answer as AnyResult<M> }),
      (error) => call.signal.aborted || setOutcome({ error: DriverError.from(error) }),
    );
    return () => call.abort();
  }, [method, round]);
  return { ...outcome, reload: () => setRound((old) => old + 1) };
}
