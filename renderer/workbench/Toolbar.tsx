import { ChevronDown, Hand, Pause, Play } from 'lucide-react';
import { useSession, useSessionView, useSupports } from '../state/context';
import { canResume, pause, resume } from '../state/runControl';
import { holdsControl, isGone, shownTarget, supports } from '../state/sessionView';
import { Button, IconButton } from '../widgets/Button';
import { openMenu } from '../widgets/Menu';
import { commandsFor, toMenuItem } from './commands';
import { PastBanner } from './PastBanner';
import { RerunProgress } from './RerunProgress';
import { runCommands } from './runCommands';
import { StopSummary } from './StopSummary';

function CommandButton({ id, pressed }: { id: string; pressed?: boolean }) {
  const session = useSession();
  const { title, icon, keys, needs, when, run } = runCommands.find((command) => command.id === id)!;
  const supported = useSessionView((view) => !needs || supports(view, needs));
  const enabled = useSessionView((view) => when?.(view) ?? true);
  if (!supported) return null;
  return (
    <IconButton
      icon={icon!}
      label={title}
      keys={keys?.[0]}
      pressed={pressed}
      disabled={!enabled}
      data-command={id}
      onClick={() => void run(session)}
    />
  );
}

function RunButton() {
  const session = useSession();
  const target = useSessionView(shownTarget);
  const enabled = useSessionView(canResume);
  const running = target === 'running';
  const start = useSessionView(({ stop }) => (stop?.detachedFrom ? 'Run a new copy' : 'Run'));
  const label = running ? 'Pause' : target === 'paused' ? 'Continue' : start;
  return (
    <Button
      className="run-button"
      variant={running ? undefined : 'primary'}
      icon={running ? Pause : Play}
      title={`${label} (${running ? 'F6' : 'F5'})`}
      disabled={!running && !enabled}
      onClick={() => (running ? void pause(session) : resume(session, 'continue'))}
    >
      {label}
    </Button>
  );
}

function StopMenuButton() {
  const session = useSession();
  const items = () =>
    commandsFor(session)
      .filter(({ id }) => ['run.arguments', 'run.stop', 'run.detach', 'session.close'].includes(id))
      .map(toMenuItem);
  return (
    <IconButton
      className="stop-menu"
      icon={ChevronDown}
      label="Ways to restart or stop"
      onClick={(event) => openMenu(event.currentTarget, items())}
    />
  );
}

function ControlButton() {
  const session = useSession();
  const offered = useSessionView(
    (view) => supports(view, 'takeControl') && !isGone(view) && !holdsControl(view),
  );
  if (!offered) return null;
  return (
    <Button
      className="control-button"
      variant="quiet"
      icon={Hand}
      aria-label="Take control"
      title="Refuse the actions of scripts and agents until you release control"
      onClick={() => void session.act('takeControl', {})}
    >
      <span>Take control</span>
    </Button>
  );
}

export function Toolbar() {
  const recording = useSessionView((view) => view.recording);
  const past = useSessionView((view) => view.past);
  const rerun = useSessionView((view) => view.rerun);
  const canGoBack = useSupports('record');
  const canDetach = useSupports('detach');
  if (!useSupports('continue')) return null;
  return (
    <div className="toolbar" role="toolbar" aria-label="Run control">
      <RunButton />
      <span className="toolbar-group">
        <CommandButton id="run.next" />
        <CommandButton id="run.step" />
        <CommandButton id="run.finish" />
      </span>
      {canGoBack && (
        <span className="toolbar-group">
          {['next', 'step', 'finish', 'continue'].map((method) => (
            <CommandButton key={method} id={`reverse.${method}`} />
          ))}
        </span>
      )}
      <span className="toolbar-group toolbar-optional">
        <CommandButton id="run.nexti" />
        <CommandButton id="run.stepi" />
      </span>
      <span className="toolbar-group">
        <CommandButton id="run.restart" />
        <CommandButton id="run.stop" />
        {canDetach && <StopMenuButton />}
      </span>
      <span className="toolbar-group">
        <CommandButton id="run.record" pressed={recording} />
      </span>
      {rerun ? <RerunProgress {...rerun} /> : past ? <PastBanner past={past} /> : <StopSummary />}
      {!past && <ControlButton />}
    </div>
  );
}
