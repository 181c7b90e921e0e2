import { CornerDownRight, MemoryStick } from 'lucide-react';
import { useState } from 'react';
import { useRequest, useSession, useSessionView } from '../../state/context';
import { useQuery } from '../../state/query';
import { relocated, type Destinations } from '../../state/sessionView';
import { BarInput, Select } from '../../widgets/inputs';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { HexView } from './HexView';
import './memory.css';

const STACK: Destinations['memory'] = { address: '$sp' };
const ROW_WIDTHS = ['8', '16', '32'].map((value) => ({ value, label: `${value} bytes a row` }));

export function MemoryPanel() {
  const session = useSession();
  const request = useRequest('memory') ?? STACK;
  const hasStack = useSessionView(({ stop }) => stop?.target === 'paused');
  const [draft, setDraft] = useState({ request, text: request.address });
  const [width, setWidth] = useState('16');
  const text = draft.request === request ? draft.text : request.address;
  const address = relocated(request.address, request);
  const params = request === STACK && !hasStack ? undefined : { address, length: 1 };
  // The expression is evaluated again at each stop, so that `$sp` or a pointer is followed.
  const origin = useQuery('readMemory', params, { follows: 'values' });

  return (
    <>
      <PanelBar>
        <BarInput
          mono
          label="Address or expression"
          icon={CornerDownRight}
          value={text}
          onChange={(typed) => setDraft({ request, text: typed })}
          onEnter={() => text.trim() && session.reveal('memory', { address: text.trim() })}
        />
        <Select
          aria-label="Bytes in a row"
          value={width}
          options={ROW_WIDTHS}
          onChange={setWidth}
        />
      </PanelBar>
      {params ? (
        <QueryView query={{ ...origin, stale: false }}>
          {(found) => (
            <HexView origin={BigInt(found.address)} width={Number(width)} visit={request} />
          )}
        </QueryView>
      ) : (
        <Empty
          icon={MemoryStick}
          title="No address yet"
          hint="Type an address or an expression such as &variable, or click any address."
        />
      )}
    </>
  );
}
