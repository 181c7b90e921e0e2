import {
  Cable,
  FileWarning,
  FlaskConical,
  FolderOpen,
  GitCompareArrows,
  Link2,
  Play,
  SquareTerminal,
} from 'lucide-react';
import { useEffect, useEffectEvent, useState, type KeyboardEvent } from 'react';
import type { ProgramMemory } from '../../protocol/window';
import { openPage } from '../state/tabs';
import { reportError } from '../state/toasts';
import { platform, transport } from '../transport';
import { Button } from '../widgets/Button';
import { AttachForm } from './AttachForm';
import { FolderForm } from './FolderForm';
import { LaunchForm } from './LaunchForm';
import { RecentFolders } from './RecentFolders';
import { RecentPrograms } from './RecentPrograms';
import { chooseStartMode, useStartMode, type StartMode } from './startMode';
import { CoreForm, RemoteForm } from './targetForms';
import { TerminalForm } from './TerminalForm';
import { useAnswer } from './useAnswer';
import './start.css';

const MODES = [
  { id: 'launch', label: 'Launch', icon: Play },
  { id: 'folder', label: 'Folder', icon: FolderOpen },
  { id: 'attach', label: 'Attach', icon: Link2 },
  { id: 'core', label: 'Core file', icon: FileWarning },
  { id: 'remote', label: 'Remote', icon: Cable },
  { id: 'terminal', label: 'Terminal', icon: SquareTerminal },
] as const;

export function StartScreen() {
  const mode = useStartMode();
  const recent = useAnswer('recentPrograms');
  const programs = recent.answer?.programs ?? [];
  const [editing, setEditing] = useState<ProgramMemory>();

  const reload = useEffectEvent(recent.reload);
  useEffect(() => transport.on('show', () => reload()), []);

  function edit(memory: ProgramMemory) {
    setEditing(memory);
    chooseStartMode('launch');
  }

  const forget = ({ program }: ProgramMemory) =>
    void transport.call('forgetRecent', { program }).then(recent.reload, reportError);

  return (
    <div className="start">
      <div className="start-page">
        <header className="start-header">
          <div className="grow">
            <h1>Start debugging</h1>
            <p className="muted">
              {platform.pathOf && 'Drop a program anywhere on this window to open it. '}
              Sessions that you start with <code>drive spawn</code> appear here by themselves.
            </p>
          </div>
          <Button
            icon={FlaskConical}
            onClick={() => void transport.call('launchExample', {}).catch(reportError)}
          >
            Try the example
          </Button>
          <Button icon={GitCompareArrows} onClick={() => openPage('compare')}>
            Compare two runs
          </Button>
        </header>
        <div className="start-card">
          <ModeTabs mode={mode} />
          <div role="tabpanel" aria-labelledby={`start-${mode}`}>
            {mode === 'launch' && (
              <LaunchForm key={editing?.program} from={editing} known={programs} />
            )}
            {mode === 'folder' && <FolderForm />}
            {mode === 'attach' && <AttachForm />}
            {mode === 'core' && <CoreForm />}
            {mode === 'remote' && <RemoteForm />}
            {mode === 'terminal' && <TerminalForm />}
          </div>
        </div>
        <div>
          <RecentFolders />
          <RecentPrograms programs={programs} onEdit={edit} onForget={forget} />
        </div>
      </div>
    </div>
  );
}

function ModeTabs({ mode }: { mode: StartMode }) {
  function onKeyDown({ key }: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const { id } = MODES.at((MODES.findIndex(({ id }) => id === mode) + step) % MODES.length)!;
    chooseStartMode(id);
    document.getElementById(`start-${id}`)?.focus();
  }

  return (
    <div className="start-tabs" role="tablist" aria-label="How to start" onKeyDown={onKeyDown}>
      {MODES.map(({ id, label, icon: Icon }) => (
        <button
          key={id}
          id={`start-${id}`}
          type="button"
          role="tab"
          aria-selected={id === mode}
          tabIndex={id === mode ? 0 : -1}
          onClick={() => chooseStartMode(id)}
        >
          <Icon />
          {label}
        </button>
      ))}
    </div>
  );
}
