import { Files, Globe } from 'lucide-react';
import { useState } from 'react';
import { useSessionView } from '../../state/context';
import { useQuery } from '../../state/query';
import { Button, IconButton } from '../../widgets/Button';
import { BarInput } from '../../widgets/inputs';
import { Empty, PanelBar } from '../../widgets/states';
import { KeptTree } from '../../widgets/values/KeptTree';

const PAGE = 200;
const MOST = 5000;

export function GlobalsPanel() {
  const [filter, setFilter] = useState('');
  const [everyFile, setEveryFile] = useState(false);
  const [count, setCount] = useState(PAGE);
  const inFile = useSessionView((view) => !!view.frame?.file);
  const all = everyFile || !inFile;
  const query = useQuery(
    'globals',
    { filter: filter || undefined, all, count },
    { follows: 'values' },
  );
  const empty = (
    <Empty
      icon={Globe}
      title={filter ? 'No global matches' : all ? 'No globals' : 'No globals in this file'}
    >
      {!all && <Button onClick={() => setEveryFile(true)}>Look in every file</Button>}
    </Empty>
  );
  return (
    <>
      <PanelBar>
        <BarInput label="Filter globals" value={filter} onChange={setFilter} />
        {query.data?.more && (
          <Button variant="quiet" disabled={count >= MOST} onClick={() => setCount(count + PAGE)}>
            Show more
          </Button>
        )}
        <IconButton
          icon={Files}
          label="Every source file"
          pressed={all}
          disabled={!inFile}
          onClick={() => setEveryFile(!everyFile)}
        />
      </PanelBar>
      <KeptTree label="Globals" query={{ ...query, data: query.data?.variables }} empty={empty} />
    </>
  );
}
