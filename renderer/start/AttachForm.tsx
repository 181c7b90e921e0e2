import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { Process } from '../../protocol';
import { transport } from '../transport';
import { Badge } from '../widgets/Badge';
import { IconButton } from '../widgets/Button';
import { BarInput } from '../widgets/inputs';
import { Empty, ErrorState, Loading, PanelBar } from '../widgets/states';
import { VirtualList } from '../widgets/VirtualList';
import { StartForm } from '../widgets/StartForm';
import { useAnswer } from './useAnswer';

export function AttachForm() {
  const { answer, error, reload } = useAnswer('processes');
  const [filter, setFilter] = useState('');
  const [chosenPid, setChosenPid] = useState<number>();
  const words = filter.toLowerCase().split(/\s+/);
  const shown = (answer?.processes ?? [])
    .filter(({ pid, name, command, user }) => {
      const text = `${pid} ${name} ${command} ${user}`.toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => b.pid - a.pid);
  const chosen = shown.length === 1 ? shown[0] : shown.find(({ pid }) => pid === chosenPid);
  const choose = (index: number) => setChosenPid(shown[index]?.pid);

  return (
    <StartForm
      action={chosen ? `Attach to ${chosen.pid}` : 'Attach'}
      disabled={!chosen}
      start={(options) => transport.call('launch', { pid: chosen?.pid }, options)}
    >
      <div className="start-processes">
        <PanelBar>
          <BarInput
            label="Filter by name, pid, user or arguments"
            value={filter}
            onChange={setFilter}
          />
          <IconButton icon={RefreshCw} label="Refresh the list" onClick={reload} />
        </PanelBar>
        {error && <ErrorState error={error} onRetry={reload} />}
        {!answer && !error && <Loading />}
        {answer && shown.length === 0 && <Empty title="No process matches" />}
        {shown.length > 0 && (
          <VirtualList
            label="Processes"
            count={shown.length}
            rowKey={(index) => shown[index]!.pid}
            rowProps={(index) => ({ 'aria-current': shown[index] === chosen })}
            renderRow={(index) => <ProcessRow process={shown[index]!} />}
            onCursor={choose}
            onActivate={choose}
          />
        )}
      </div>
    </StartForm>
  );
}

function ProcessRow({ process: { pid, name, command, user, traced } }: { process: Process }) {
  return (
    <>
      <span className="start-pid mono faint">{pid}</span>
      <span className="start-process-name truncate">{name}</span>
      <span className="grow truncate mono muted" title={command}>
        {command.replace(/\s+/g, ' ')}
      </span>
      {traced && <Badge tone="warning">being debugged</Badge>}
      <span className="small faint">{user}</span>
    </>
  );
}
