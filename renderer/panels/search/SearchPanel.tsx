import { CaseSensitive, Regex, TextSearch, WholeWord } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { searchGap } from '../../../presentation/navigation';
import { baseName } from '../../../presentation/text';
import type { Result } from '../../../protocol';
import { useRequest, useSession } from '../../state/context';
import { useQuery } from '../../state/query';
import { jumpTo } from '../../state/trail';
import { IconButton } from '../../widgets/Button';
import { BarInput } from '../../widgets/inputs';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';

const MOST = 2000;
const BLANK = { pattern: '', regex: false, ignoreCase: true, word: false };

export function SearchPanel() {
  const request = useRequest('search');
  const [draft, setDraft] = useState({ of: undefined as typeof request, search: BLANK });
  const asked = draft.of !== request && request?.word;
  const search = asked ? { ...BLANK, pattern: asked, ignoreCase: false, word: true } : draft.search;
  const change = (part: Partial<typeof BLANK>) =>
    setDraft({ of: request, search: { ...search, ...part } });
  const { pattern, regex, ignoreCase, word } = search;
  const params = pattern ? { ...search, count: MOST } : undefined;
  const query = useQuery('search', params, { follows: 'symbols' });

  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // The panel is brought forward in the same frame, and takes no focus while hidden.
    const frame = requestAnimationFrame(() => input.current?.focus());
    return () => cancelAnimationFrame(frame);
  }, [request]);

  return (
    <>
      <PanelBar>
        <BarInput
          ref={input}
          label="Search the program's sources"
          value={pattern}
          onChange={(pattern) => change({ pattern })}
        />
        <IconButton
          icon={CaseSensitive}
          label="Match case"
          pressed={!ignoreCase}
          onClick={() => change({ ignoreCase: !ignoreCase })}
        />
        <IconButton
          icon={WholeWord}
          label="Whole words"
          pressed={word}
          onClick={() => change({ word: !word })}
        />
        <IconButton
          icon={Regex}
          label="Regular expression"
          pressed={regex}
          onClick={() => change({ regex: !regex })}
        />
      </PanelBar>
      {pattern ? (
        <QueryView query={query}>{(found) => <Matches {...found} />}</QueryView>
      ) : (
        <Empty icon={TextSearch} title="Type to search the files that the program was built from" />
      )}
    </>
  );
}

function Matches(found: Result<'search'>) {
  const session = useSession();
  const { matches, more, searched } = found;
  const note = more ? `Only the first ${MOST} matches are shown.` : searchGap(found);
  if (matches.length === 0) return <Empty title={`No match in ${searched} files`} hint={note} />;
  return (
    <>
      <VirtualList
        label="Matches"
        count={matches.length}
        renderRow={(index) => {
          const { file, line, text } = matches[index]!;
          return (
            <>
              <span className="grow truncate mono">{text.trim()}</span>
              <span className="small muted" title={file}>
                {baseName(file)}:{line}
              </span>
            </>
          );
        }}
        onActivate={(index) => jumpTo(session, matches[index]!.file, matches[index]!.line)}
      />
      {note && (
        <PanelBar>
          <span className="truncate small muted" title={note}>
            {note}
          </span>
        </PanelBar>
      )}
    </>
  );
}
