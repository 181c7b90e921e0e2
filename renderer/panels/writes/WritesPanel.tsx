import { Footprints } from 'lucide-react';
import { useState } from 'react';
import { useSession, useSessionView } from '../../state/context';
import { whoWrote } from '../../state/reruns';
import { BarInput } from '../../widgets/inputs';
import { Empty, ErrorState, Loading, PanelBar } from '../../widgets/states';
import { WriteList } from './WriteList';
import './writes.css';

function Question({ asked }: { asked: string }) {
  const session = useSession();
  const [expression, setExpression] = useState(asked);
  return (
    <BarInput
      label="Who wrote"
      placeholder="A variable, member, element or address"
      icon={Footprints}
      mono
      value={expression}
      onChange={setExpression}
      onEnter={() => expression.trim() && void whoWrote(session, { expression })}
    />
  );
}

function Answer() {
  const session = useSession();
  const writes = useSessionView((view) => view.writes);
  if (!writes) {
    const hint = 'Right-click a value, a name in the source or a byte of memory.';
    return <Empty icon={Footprints} title="Who wrote this?" hint={hint} />;
  }
  const { asked, history, error, stopId } = writes;
  if (error) return <ErrorState error={error} onRetry={() => void whoWrote(session, asked)} />;
  if (!history) return <Loading label="Running the program again…" />;
  return <WriteList history={history} stopId={stopId} />;
}

export function WritesPanel() {
  const asked = useSessionView((view) => view.writes?.asked.expression ?? '');
  return (
    <>
      <PanelBar>
        <Question key={asked} asked={asked} />
      </PanelBar>
      <Answer />
    </>
  );
}
