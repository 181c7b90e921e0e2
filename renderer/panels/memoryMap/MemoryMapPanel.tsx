import { Copy, SearchX } from 'lucide-react';
import { useState, type CSSProperties } from 'react';
import { baseName, countOf, folderOf } from '../../../presentation/text';
import type { Region } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { useQuery } from '../../state/query';
import { copyText } from '../../state/toasts';
import { AddressLink } from '../../widgets/AddressLink';
import { Badge } from '../../widgets/Badge';
import { BarInput } from '../../widgets/inputs';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { VirtualList } from '../../widgets/VirtualList';
import './memoryMap.css';

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];

function sizeOf({ start, end }: Region): string {
  const bytes = Number(BigInt(end) - BigInt(start));
  const unit = Math.max(0, Math.floor(Math.log2(bytes) / 10));
  return `${Number((bytes / 1024 ** unit).toFixed(1))} ${UNITS[unit]}`;
}

const holds = ({ start, end }: Region, address: string) =>
  BigInt(start) <= BigInt(address) && BigInt(address) < BigInt(end);

function matches(region: Region, filter: string): boolean {
  if (/^0x[0-9a-f]+$/.test(filter)) return holds(region, filter) || region.start.startsWith(filter);
  const { path, section, permissions } = region;
  return [path, section, permissions].join(' ').toLowerCase().includes(filter);
}

export function MemoryMapPanel() {
  const session = useSession();
  const [filter, setFilter] = useState('');
  const query = useQuery('memoryMap', {}, { follows: 'values' });
  const regions = query.data?.regions.filter((each) => matches(each, filter.trim().toLowerCase()));

  return (
    <>
      <PanelBar>
        <BarInput
          label="Filter by name, permissions or address"
          value={filter}
          onChange={setFilter}
        />
        {regions && <Badge>{countOf(regions.length, 'region')}</Badge>}
      </PanelBar>
      <QueryView query={query}>
        {() => {
          if (!regions?.length) return <Empty icon={SearchX} title="No region matches" />;
          const digits = regions.reduce((most, { end }) => Math.max(most, end.length), 0);
          const style = { '--address-width': `${digits}ch` } as CSSProperties;
          const open = (index: number) =>
            session.reveal('memory', { address: regions[index]!.start });
          return (
            <VirtualList
              label="Memory map"
              className="mono"
              count={regions.length}
              renderRow={(index) => <RegionRow region={regions[index]!} />}
              rowProps={() => ({ style })}
              onActivate={open}
              menu={(index) => [
                { label: 'Show in memory', keys: 'Enter', run: () => open(index) },
                { label: 'Copy address', icon: Copy, run: () => copyText(regions[index]!.start) },
              ]}
            />
          );
        }}
      </QueryView>
    </>
  );
}

function RegionRow({ region }: { region: Region }) {
  const { start, end, permissions, section, path = '' } = region;
  const holdsPc = useSessionView(
    ({ target, frame }) => target !== 'exited' && !!frame?.pc && holds(region, frame.pc),
  );
  return (
    <>
      <AddressLink className="region-address" address={start} to="memory" />
      <AddressLink className="region-address region-end" address={end} to="memory" />
      <span className="region-size muted">{sizeOf(region)}</span>
      <span className="region-permissions" data-executable={permissions?.includes('x')}>
        {permissions}
      </span>
      <span className="truncate" title={path}>
        {section ?? baseName(path)}
      </span>
      {holdsPc && <Badge tone="warning">pc</Badge>}
      <span className="faint truncate grow">{section ? baseName(path) : folderOf(path)}</span>
    </>
  );
}
