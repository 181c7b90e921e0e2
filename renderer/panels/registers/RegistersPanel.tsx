import { ChevronDown, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { Snapshot } from '../../../protocol';
import { useSession, useSessionView } from '../../state/context';
import { useEarlier } from '../../state/earlier';
import { useQuery } from '../../state/query';
import { shownFrame, type SessionView } from '../../state/sessionView';
import { Button } from '../../widgets/Button';
import { BarInput } from '../../widgets/inputs';
import { openMenu } from '../../widgets/Menu';
import { QueryView } from '../../widgets/QueryView';
import { Empty, PanelBar } from '../../widgets/states';
import { RegisterList } from './RegisterList';

const GENERAL = 'general';

const fromSnapshot = ({ registers }: Snapshot) => ({ registers, groups: [] });

/** The timeline has them even for a stop at which this panel was hidden. */
function registersOfPreviousStop(view: SessionView) {
  const stop = view.past?.stop ?? view.stop;
  const index = view.timeline.findIndex(({ id }) => id === stop?.stopId);
  const previous = view.timeline[index - 1]?.stop;
  const thread = view.past ? stop?.thread : view.thread;
  const comparable = previous?.thread === thread && shownFrame(view)?.level === 0;
  return comparable ? previous?.snapshot?.registers : undefined;
}

export function RegistersPanel() {
  const session = useSession();
  const [group, setGroup] = useState(GENERAL);
  const [filter, setFilter] = useState('');
  const paused = useSessionView((view) => view.target === 'paused');
  const scope = useSessionView((view) => `${view.programPid} ${view.thread} ${view.frame?.level}`);
  const seed = group === GENERAL ? fromSnapshot : undefined;
  const query = useQuery('registers', { group }, { seed });
  const captured = useSessionView((view) => seed && registersOfPreviousStop(view));
  const [earlier] = useEarlier(query, `${group} ${scope}`);

  async function chooseGroup(button: Element) {
    const { groups = [] } = (await session.act('registers', {})) ?? {};
    const item = (label: string) => ({
      label,
      checked: label === group,
      run: () => setGroup(label),
    });
    openMenu(button, groups.map(item));
  }

  return (
    <>
      <PanelBar>
        <BarInput label="Filter registers" value={filter} onChange={setFilter} />
        <Button
          variant="quiet"
          aria-label={`Register group: ${group}`}
          aria-haspopup="menu"
          disabled={!paused}
          onClick={(event) => void chooseGroup(event.currentTarget)}
        >
          {group}
          <ChevronDown />
        </Button>
      </PanelBar>
      <QueryView query={query}>
        {({ registers }) => {
          const shown = registers.filter(({ name }) => name.includes(filter.trim().toLowerCase()));
          if (shown.length === 0) return <Empty icon={SearchX} title="No register matches" />;
          return <RegisterList registers={shown} earlier={captured ?? earlier?.registers} />;
        }}
      </QueryView>
    </>
  );
}
