import { Copy, RefreshCw, ScanSearch, SearchX } from 'lucide-react';
import { useEffect, useState } from 'react';
import { DriverError, type MemoryMatch, type Progress, type Result } from '../../../protocol';
import { useRequest, useSession, useSessionView } from '../../state/context';
import type { Destinations } from '../../state/sessionView';
import { copyText } from '../../state/toasts';
import { AddressLink } from '../../widgets/AddressLink';
import { IconButton } from '../../widgets/Button';
import { addressItems } from '../../widgets/code/codeViews';
import { Warnings } from '../../widgets/code/Warnings';
import { BarInput, Select } from '../../widgets/inputs';
import { Empty, ErrorState, Loading, PanelBar, Stale } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';
import '../../widgets/code/code.css';

const MOST_MATCHES = 1000;
const LABELS = {
  text: 'Text to find',
  bytes: 'Bytes, as de ad ?? ef',
  pointer: 'An address or expression',
};
type Kind = keyof typeof LABELS;
type Search = Destinations['memorySearch'];

interface Answer {
  search: Search;
  revision: number;
  found?: Result<'searchMemory'>;
  error?: DriverError;
}

/** It reads all of memory, so it runs when it is asked to, and not at each stop. */
function useSearch(search?: Search) {
  const session = useSession();
  const [answer, setAnswer] = useState<Answer>();
  const [progress, setProgress] = useState<Progress>();
  useEffect(() => {
    if (!search) return;
    const controller = new AbortController();
    const { signal } = controller;
    const { pattern, kind } = search;
    const { revision } = session.view;
    const settle = (outcome: Partial<Answer>) =>
      signal.aborted || setAnswer({ search, revision, ...outcome });
    session
      .call(
        'searchMemory',
        { pattern, kind, count: MOST_MATCHES },
        { signal, onProgress: setProgress },
      )
      .then(
        (found) => settle({ found }),
        (error) => settle({ error: DriverError.from(error) }),
      );
    return () => controller.abort();
  }, [session, search]);
  return { answer: answer?.search === search ? answer : undefined, progress };
}

export function MemorySearchPanel() {
  const session = useSession();
  const request = useRequest('memorySearch');
  const from = (search?: Search) => ({
    request: search,
    pattern: search?.pattern ?? '',
    kind: search?.kind ?? 'text',
  });
  const [typed, setTyped] = useState(from(request));
  if (typed.request !== request) setTyped(from(request));
  const { pattern, kind } = typed;
  // Emptying the field ends a search.
  const search = pattern ? request : undefined;
  const { answer, progress } = useSearch(search);
  const isOld = useSessionView((view) => view.revision !== answer?.revision);
  const find = () => pattern && session.reveal('memorySearch', { pattern, kind });

  function body() {
    if (!search) return <Empty icon={ScanSearch} title="Search all of the program's memory" />;
    if (answer?.error) return <ErrorState error={answer.error} onRetry={find} />;
    if (!answer?.found) {
      const { done = 0, total } = progress ?? {};
      return (
        <Loading label={total ? `Searching… ${Math.floor((100 * done) / total)}%` : 'Searching…'} />
      );
    }
    const { matches, more, warnings } = answer.found;
    const cut = more ? `These are the first ${MOST_MATCHES.toLocaleString('en')}.` : undefined;
    return (
      <Stale when={isOld}>
        <Warnings warnings={[cut, ...warnings]} />
        {matches.length === 0 ? (
          <Empty icon={SearchX} title="It is nowhere in memory" />
        ) : (
          <VirtualList
            label="Matches"
            className="mono"
            count={matches.length}
            renderRow={(index) => <MatchRow match={matches[index]!} />}
            onActivate={(index) => session.reveal('memory', { address: matches[index]!.address })}
            menu={(index) => [
              ...addressItems(session, matches[index]!.address),
              { label: 'Copy address', icon: Copy, run: () => copyText(matches[index]!.address) },
            ]}
          />
        )}
      </Stale>
    );
  }

  return (
    <>
      <PanelBar>
        <BarInput
          label={LABELS[kind]}
          value={pattern}
          onChange={(text) => setTyped({ ...typed, pattern: text })}
          onEnter={find}
        />
        <Select
          aria-label="What to find"
          className="bar-select"
          value={kind}
          options={Object.keys(LABELS) as Kind[]}
          onChange={(next) => setTyped({ ...typed, kind: next })}
        />
        <IconButton icon={RefreshCw} label="Search again" disabled={!pattern} onClick={find} />
      </PanelBar>
      {body()}
    </>
  );
}

function MatchRow({ match: { address, region, symbol, preview } }: { match: MemoryMatch }) {
  return (
    <>
      <AddressLink className="column-address" address={address} to="memory" />
      <span className="column-name muted truncate" title={region}>
        {symbol ?? region}
      </span>
      <span className={`truncate grow ${preview.startsWith('"') ? 'quoted' : 'muted'}`}>
        {preview}
      </span>
    </>
  );
}
