import { ChevronLeft, ChevronRight, Search, WholeWord } from 'lucide-react';
import { useMemo, useState } from 'react';
import { matchText, searchSummary } from '../../../presentation/views';
import { useSession } from '../../state/context';
import { keepView } from '../../state/dataViews';
import { useQuery } from '../../state/query';
import { IconButton } from '../../widgets/Button';
import { BarInput, Select } from '../../widgets/inputs';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { ValueTree } from '../../widgets/values/ValueTree';
import { ViewBar, ViewFooter, type ViewProps } from './ViewPanel';

const PLACES = [
  { value: '', label: 'Anywhere' },
  { value: 'keys', label: 'Keys' },
  { value: 'values', label: 'Values' },
] as const;

export function FindView({ view }: ViewProps) {
  const session = useSession();
  const { expression, within, length, text, exact, only } = view;
  const [typed, setTyped] = useState(text ?? '');
  const [starts, setStarts] = useState([0]);
  const params = text
    ? { expression, within, length, text, exact, only, start: starts[0] }
    : undefined;
  const query = useQuery('findElements', params, { follows: 'values' });
  const { data } = query;
  const elements = useMemo(() => data?.matches.map(({ element }) => element) ?? [], [data]);
  function change(settings: Partial<typeof view>) {
    setStarts([0]);
    keepView(session, { ...view, text: typed || undefined, ...settings });
  }
  const content = () => data!.matches.map((match) => `${matchText(match)}\n`).join('');
  return (
    <>
      <ViewBar view={view} file={data && { type: 'txt', content }} />
      <PanelBar>
        <BarInput
          mono
          label="Key or value"
          value={typed}
          onChange={setTyped}
          onEnter={() => change({})}
        />
        <IconButton
          icon={WholeWord}
          label="Exactly this"
          pressed={!!exact}
          onClick={() => change({ exact: !exact })}
        />
        <Select
          aria-label="Where to look"
          options={PLACES}
          value={only ?? ''}
          onChange={(place) => change({ only: place || undefined })}
        />
      </PanelBar>
      {text ? (
        <QueryView query={query}>
          {(found) => (
            <>
              {found.matches.length > 0 ? (
                <ValueTree label="Matches" roots={elements} stale={query.stale} />
              ) : (
                <Empty icon={Search} title={found.more ? 'No match so far' : 'No match'} />
              )}
              <ViewFooter summary={searchSummary(found, query.stale ? 0 : starts[0])}>
                {(found.more || starts.length > 1) && (
                  <>
                    <IconButton
                      icon={ChevronLeft}
                      label="Earlier matches"
                      disabled={starts.length === 1}
                      onClick={() => setStarts(starts.slice(1))}
                    />
                    <IconButton
                      icon={ChevronRight}
                      label="Search on"
                      disabled={!found.more || query.stale}
                      onClick={() => setStarts([found.next, ...starts])}
                    />
                  </>
                )}
              </ViewFooter>
            </>
          )}
        </QueryView>
      ) : (
        <Empty icon={Search} title="Type a key or a value" hint="Then press Enter." />
      )}
    </>
  );
}
