import { useState } from 'react';
import { PROTECTION_TITLES } from '../../../presentation/binaries';
import { baseName } from '../../../presentation/text';
import type { Protection } from '../../../protocol';
import { useQuery } from '../../state/query';
import { Badge } from '../../widgets/Badge';
import { BinaryChooser } from '../../widgets/code/BinaryChooser';
import { QueryView } from '../../widgets/QueryView';
import { PanelBar } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';
import '../../widgets/code/code.css';

const TONES = { yes: 'success', partial: 'warning', no: 'danger', unknown: 'neutral' } as const;

export function ProtectionsPanel() {
  const [library, setLibrary] = useState<string>();
  const query = useQuery('protections', { library }, { follows: 'symbols' });
  return (
    <>
      <PanelBar>
        <span className="mono truncate grow" title={query.data?.binary}>
          {baseName(query.data?.binary ?? '')}
        </span>
        <BinaryChooser library={library} onChange={setLibrary} />
      </PanelBar>
      <QueryView query={query}>
        {({ protections }) => (
          <VirtualList
            label="Protections"
            count={protections.length}
            renderRow={(index) => <ProtectionRow protection={protections[index]!} />}
          />
        )}
      </QueryView>
    </>
  );
}

function ProtectionRow({ protection: { name, state, detail } }: { protection: Protection }) {
  return (
    <>
      <span className="column-name truncate">{PROTECTION_TITLES[name]}</span>
      <span className="column-short">
        <Badge tone={name === 'stripped' ? 'neutral' : TONES[state]}>{state}</Badge>
      </span>
      <span className="muted truncate grow" title={detail}>
        {detail}
      </span>
    </>
  );
}
