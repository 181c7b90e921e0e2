import { Copy, SearchX } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { StringInfo } from '../../../protocol';
import { useSession } from '../../state/context';
import { usePaged } from '../../state/paged';
import { copyText } from '../../state/toasts';
import { AddressLink } from '../../widgets/AddressLink';
import { BinaryChooser } from '../../widgets/code/BinaryChooser';
import { referencesItem } from '../../widgets/code/codeViews';
import { BarInput, Checkbox } from '../../widgets/inputs';
import { PagedList } from '../../widgets/PagedList';
import { Empty, PanelBar } from '../../widgets/states';
import '../../widgets/code/code.css';

export function StringsPanel() {
  const session = useSession();
  const [filter, setFilter] = useState('');
  const [library, setLibrary] = useState<string>();
  const [all, setAll] = useState(false);
  const params = useMemo(() => ({ filter, library, all }), [filter, library, all]);
  const top = useMemo(() => ({ index: 0, params }), [params]);
  const paged = usePaged('strings', params, {
    follows: 'symbols',
    select: ({ strings, more }) => ({ items: strings, more }),
  });
  return (
    <>
      <PanelBar>
        <BarInput label="Filter strings" value={filter} onChange={setFilter} />
        <Checkbox checked={all} onChange={setAll}>
          Whole file
        </Checkbox>
        <BinaryChooser library={library} onChange={setLibrary} />
      </PanelBar>
      <PagedList
        label="Strings"
        className="mono"
        paged={paged}
        reveal={top}
        empty={<Empty icon={SearchX} title="No string matches" />}
        renderItem={(item) => <StringRow item={item} />}
        onActivate={({ address }) => address && session.reveal('references', { location: address })}
        menu={({ address, text }) => [
          !!address && referencesItem(session, address),
          !!address && {
            label: 'Show in memory',
            run: () => session.reveal('memory', { address }),
          },
          { label: 'Copy text', icon: Copy, run: () => copyText(text) },
        ]}
      />
    </>
  );
}

function StringRow({ item: { address, offset, text, length, section } }: { item: StringInfo }) {
  return (
    <>
      {address ? (
        <AddressLink className="column-address" address={address} to="memory" />
      ) : (
        <span className="column-address faint">file+0x{offset.toString(16)}</span>
      )}
      <span className="quoted truncate grow" title={text}>
        {length > text.length ? `${text}…` : text}
      </span>
      <span className="faint">{section}</span>
    </>
  );
}
