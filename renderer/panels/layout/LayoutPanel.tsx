import { Ruler } from 'lucide-react';
import { useState } from 'react';
import { labelOf, layoutSummary, offsetOf, sizeOf } from '../../../presentation/navigation';
import type { LayoutRow } from '../../../protocol';
import { useRequest, useSession } from '../../state/context';
import { useQuery } from '../../state/query';
import { Badge } from '../../widgets/Badge';
import { BarInput } from '../../widgets/inputs';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';
import './layout.css';

export function LayoutPanel() {
  const session = useSession();
  const request = useRequest('layout');
  const [draft, setDraft] = useState({ of: request, text: request?.type ?? '' });
  const text = draft.of === request ? draft.text : (request?.type ?? '');
  const query = useQuery('layout', request, { follows: 'symbols' });
  const show = (type?: string) => type && session.reveal('layout', { ...request, type });
  return (
    <>
      <PanelBar>
        <BarInput
          label="A type or an expression"
          value={text}
          onChange={(text) => setDraft({ of: request, text })}
          onEnter={() => text.trim() && session.reveal('layout', { type: text })}
        />
      </PanelBar>
      {request ? (
        <QueryView query={query}>
          {(layout) => (
            <>
              <p className="layout-summary selectable">{layoutSummary(layout)}</p>
              <VirtualList
                label="Offset, size, member and type"
                count={layout.rows.length}
                renderRow={(index) => <Row {...layout.rows[index]!} />}
                onActivate={(index) => layout.rows[index]!.name && show(layout.rows[index]!.type)}
              />
            </>
          )}
        </QueryView>
      ) : (
        <Empty icon={Ruler} title="Name a type" hint="Or right-click a name in the source." />
      )}
    </>
  );
}

function Row(row: LayoutRow) {
  return (
    <>
      <span className="layout-number mono muted" title="Offset">
        +{offsetOf(row)}
      </span>
      <span className="layout-number mono" title="Size">
        {sizeOf(row)}
      </span>
      <span className="mono" style={{ paddingLeft: `${row.depth * 2 + 1}ch` }}>
        {row.kind === 'padding' ? <Badge tone="warning">padding</Badge> : labelOf(row)}
      </span>
      <span className="grow truncate mono muted" title={row.type}>
        {row.type}
      </span>
    </>
  );
}
