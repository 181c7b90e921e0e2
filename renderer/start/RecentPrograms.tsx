import { Pencil, X } from 'lucide-react';
import { useState } from 'react';
import type { ProgramMemory } from '../../protocol/window';
import { IconButton } from '../widgets/Button';
import { Spinner } from '../widgets/states';
import { launchProgram } from './launchProgram';
import { joinWords } from '../../presentation/shellWords';

interface RecentActions {
  onEdit: (memory: ProgramMemory) => void;
  onForget: (memory: ProgramMemory) => void;
}

export function RecentPrograms({
  programs,
  ...actions
}: RecentActions & { programs: ProgramMemory[] }) {
  return (
    <section className="start-recent" aria-labelledby="start-recent">
      <h2 id="start-recent">Recent programs</h2>
      {programs.length === 0 ? (
        <p className="faint">
          Programs that you debug appear here, and keep their arguments and breakpoints.
        </p>
      ) : (
        <ul>
          {programs.map((memory) => (
            <RecentProgram key={memory.program} memory={memory} {...actions} />
          ))}
        </ul>
      )}
    </section>
  );
}

function RecentProgram({ memory, onEdit, onForget }: RecentActions & { memory: ProgramMemory }) {
  const [starting, setStarting] = useState(false);
  const { program, launch } = memory;
  const slash = program.lastIndexOf('/');
  const name = program.slice(slash + 1);

  async function start() {
    setStarting(true);
    await launchProgram(program);
    setStarting(false);
  }

  return (
    <li>
      <button
        type="button"
        className="start-recent-open"
        title={program}
        disabled={starting}
        onClick={() => void start()}
      >
        <span className="truncate">
          <strong>{name}</strong> <span className="mono muted">{joinWords(launch.args ?? [])}</span>
        </span>
        <span className="start-folder truncate small faint">
          <bdi>{program.slice(0, slash) || '/'}</bdi>
        </span>
      </button>
      {starting && <Spinner />}
      <IconButton
        icon={Pencil}
        label={`Change how ${name} starts`}
        onClick={() => onEdit(memory)}
      />
      <IconButton
        icon={X}
        label={`Remove ${name} from this list`}
        onClick={() => onForget(memory)}
      />
    </li>
  );
}
