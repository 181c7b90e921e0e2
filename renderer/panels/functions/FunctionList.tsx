import { Network, Pencil, SearchX } from 'lucide-react';
import { useEffect, useMemo, useState, type MouseEvent } from 'react';
import { baseName } from '../../../presentation/text';
import type { FunctionInfo } from '../../../protocol';
import { briefName } from '../../../presentation/brief';
import { useSession } from '../../state/context';
import { usePaged } from '../../state/paged';
import { toast } from '../../state/toasts';
import { askForName } from '../../widgets/annotationForms';
import { Badge } from '../../widgets/Badge';
import { IconButton } from '../../widgets/Button';
import { classes } from '../../widgets/classes';
import { BinaryChooser } from '../../widgets/code/BinaryChooser';
import { BarInput } from '../../widgets/inputs';
import { PagedList } from '../../widgets/PagedList';
import { Empty, PanelBar } from '../../widgets/states';
import { functionMenu, goTo } from './functionMenu';

export function FunctionList() {
  const session = useSession();
  const [filter, setFilter] = useState('');
  const [library, setLibrary] = useState<string>();
  const [warning, setWarning] = useState<string>();
  const params = useMemo(() => ({ filter: filter.trim(), library }), [filter, library]);
  const top = useMemo(() => ({ index: 0, params }), [params]);
  const paged = usePaged('functions', params, {
    follows: 'symbols',
    select: (result) => {
      setWarning(result.warning);
      return { ...result, items: result.functions };
    },
  });
  useEffect(() => void (warning && toast(warning, 'warning')), [warning]);

  return (
    <>
      <PanelBar>
        <BarInput
          label="Filter functions"
          placeholder={library ? `Filter ${baseName(library)}` : 'Filter functions'}
          value={filter}
          onChange={setFilter}
        />
        {paged.data && <Badge>{paged.data.count.toLocaleString('en')}</Badge>}
        <BinaryChooser library={library} onChange={setLibrary} />
      </PanelBar>
      <PagedList
        label="Functions"
        className="mono"
        paged={paged}
        reveal={top}
        empty={<Empty icon={SearchX} title="No function matches" />}
        renderItem={(info) => <FunctionRow info={info} />}
        onActivate={({ address }) => void goTo(session, address)}
        menu={(info) => functionMenu(session, info)}
      />
    </>
  );
}

function FunctionRow({ info }: { info: FunctionInfo }) {
  const session = useSession();
  const { name, address, size, original, unnamed } = info;
  const only = (action: () => void) => (event: MouseEvent) => {
    event.stopPropagation();
    action();
  };
  return (
    <>
      <span
        className={classes('truncate grow', unnamed && 'faint', original && 'function-renamed')}
        title={`${name}${original ? ` (${original})` : ''}\n${size} bytes at ${address}`}
      >
        {briefName(name)}
      </span>
      <span className="row-actions">
        <IconButton
          icon={Pencil}
          label="Rename"
          tabIndex={-1}
          onClick={only(() => askForName(session, info))}
        />
        <IconButton
          icon={Network}
          label="Show calls"
          tabIndex={-1}
          onClick={only(() => session.reveal('function', { location: address }))}
        />
      </span>
    </>
  );
}
