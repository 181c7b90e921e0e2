import { CircleOff, CirclePause, CirclePlay, Flag, History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Blocked, Query } from '../state/query';
import { Empty, ErrorState, Loading, Stale } from './states';

function BlockedState({ blocked }: { blocked: Blocked }) {
  switch (blocked) {
    case 'starting':
      return <Loading />;
    case 'notStarted':
      return (
        <Empty
          icon={CirclePlay}
          title="Not started"
          hint="This fills in when the program pauses."
        />
      );
    case 'running':
      return (
        <Empty icon={CirclePause} title="Running" hint="This fills in when the program pauses." />
      );
    case 'exited':
      return <Empty icon={Flag} title="The program has ended" />;
    case 'past':
      return <Empty icon={History} tone="past" title="Not captured at this stop" />;
    case 'gone':
      return <Empty icon={CircleOff} title="The debugger is gone" />;
  }
}

interface QueryViewProps<T> {
  query: Query<T>;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, dimmed while it is stale, or else the reason that there is none. */
export function QueryView<T>({ query, children }: QueryViewProps<T>) {
  const { data, error, stale, blocked, retry } = query;
  if (data !== undefined) return <Stale when={stale}>{children(data)}</Stale>;
  if (blocked) return <BlockedState blocked={blocked} />;
  if (!error) return <Loading />;
  return (
    <Stale when={stale}>
      <ErrorState error={error} onRetry={retry} />
    </Stale>
  );
}
