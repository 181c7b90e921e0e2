import { ArrowLeft } from 'lucide-react';
import { useState } from 'react';
import type { Call } from '../../../protocol';
import { useSession } from '../../state/context';
import { usePaged } from '../../state/paged';
import { useQuery } from '../../state/query';
import { AddressLink } from '../../widgets/AddressLink';
import { Badge } from '../../widgets/Badge';
import { Button, IconButton } from '../../widgets/Button';
import { PagedList } from '../../widgets/PagedList';
import { Empty, PanelBar } from '../../widgets/states';
import { functionMenu, goTo } from './functionMenu';

const DIRECTIONS = {
  callers: {
    label: 'Callers',
    none: 'No direct callers',
    hint: 'Calls through pointers are not seen.',
  },
  callees: { label: 'Callees', none: 'It calls nothing', hint: undefined },
};
type Direction = keyof typeof DIRECTIONS;

/** Each page costs a whole scan, so one holds all that there can be. */
const PAGE_SIZE = 50_000;

export function FunctionCalls({ location, onClose }: { location: string; onClose: () => void }) {
  const [direction, setDirection] = useState<Direction>('callers');
  const symbol = useQuery('lookup', { location }, { follows: 'symbols' });
  const name = symbol.data?.name ?? location;
  return (
    <>
      <div className="function-heading">
        <PanelBar>
          <IconButton icon={ArrowLeft} label="All functions" autoFocus onClick={onClose} />
          <h2 className="mono truncate" title={name}>
            {name}
          </h2>
        </PanelBar>
        <PanelBar>
          {(['callers', 'callees'] as const).map((each) => (
            <Button
              key={each}
              variant="quiet"
              aria-pressed={each === direction}
              onClick={() => setDirection(each)}
            >
              {DIRECTIONS[each].label}
            </Button>
          ))}
        </PanelBar>
      </div>
      <CallList key={direction} direction={direction} location={location} />
    </>
  );
}

function CallList({ direction, location }: { direction: Direction; location: string }) {
  const session = useSession();
  const { label, none, hint } = DIRECTIONS[direction];
  const paged = usePaged(
    direction,
    { location },
    { follows: 'symbols', pageSize: PAGE_SIZE, select: (page) => ({ ...page, items: page.calls }) },
  );
  const destinationOf = (call: Call) =>
    (direction === 'callees' && call.function?.address) || call.address;
  return (
    <PagedList
      label={label}
      className="mono"
      paged={paged}
      empty={<Empty title={none} hint={hint} />}
      renderItem={(call) => <CallRow call={call} />}
      onActivate={(call) => void goTo(session, destinationOf(call))}
      menu={(call) => [
        {
          label: 'Show the calling instruction',
          run: () => session.reveal('code', { location: call.address }),
        },
        'separator',
        ...(call.function ? functionMenu(session, call.function) : []),
      ]}
    />
  );
}

function CallRow({ call }: { call: Call }) {
  return (
    <>
      <span className="truncate grow" title={`${call.address}  ${call.text}`}>
        {call.function?.name ?? <span className="faint">{call.text.replace(/\s+/g, ' ')}</span>}
      </span>
      {call.tail && <Badge>jump</Badge>}
      <AddressLink address={call.address} to="code">
        {call.address.length > 8 ? `…${call.address.slice(-5)}` : call.address}
      </AddressLink>
    </>
  );
}
