import {
  ArrowDownToDot,
  ArrowUpFromDot,
  GitMerge,
  Link2,
  Pause,
  Play,
  RedoDot,
  RotateCcw,
  SearchCode,
  SlidersHorizontal,
  type LucideIcon,
} from 'lucide-react';
import { useEffect, useEffectEvent } from 'react';
import { useStore } from 'zustand';
import type { LockstepAction } from '../../protocol';
import type { Session } from '../state/session';
import { shownTarget } from '../state/sessionView';
import { useTabs } from '../state/tabs';
import { Button, IconButton } from '../widgets/Button';
import { isInOverlay } from '../widgets/DialogHost';
import { stepBoth } from './lockstep';
import { askForOptions } from './options';
import { choosePair, COMPARE_PAGE, findDivergence, useComparing, type Pair } from './store';

interface Step {
  action: LockstepAction;
  label: string;
  icon: LucideIcon;
  keys?: string;
  /** What the programs must be doing. */
  needs?: 'paused' | 'running';
  /** Its key counts while an earlier step is still under way. */
  queues?: true;
}

const STEPS: Step[] = [
  { action: 'start', label: 'Start both', icon: RotateCcw, keys: 'Ctrl+Shift+F5' },
  { action: 'continue', label: 'Continue both', icon: Play, keys: 'F5', needs: 'paused' },
  { action: 'interrupt', label: 'Pause both', icon: Pause, keys: 'F6', needs: 'running' },
  {
    action: 'next',
    label: 'Step both over',
    icon: RedoDot,
    keys: 'F10',
    needs: 'paused',
    queues: true,
  },
  {
    action: 'step',
    label: 'Step both into',
    icon: ArrowDownToDot,
    keys: 'F11',
    needs: 'paused',
    queues: true,
  },
  {
    action: 'finish',
    label: 'Step both out',
    icon: ArrowUpFromDot,
    keys: 'Shift+F11',
    needs: 'paused',
  },
  { action: 'rejoin', label: 'Run on to where the paths rejoin', icon: GitMerge, needs: 'paused' },
];

export function CompareToolbar({ sessions }: { sessions: Pair<Session> }) {
  const targets = [
    useStore(sessions.left.store, shownTarget),
    useStore(sessions.right.store, shownTarget),
  ];
  const linked = useComparing((state) => state.linked);
  const searching = useComparing((state) => !!state.search);
  const stepping = useComparing((state) => state.stepping);
  const isRunning = targets.includes('running');
  const isEnabled = ({ needs }: Step) =>
    !searching &&
    isRunning === (needs === 'running') &&
    (needs !== 'paused' || targets.every((target) => target === 'paused'));

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const keys = `${event.ctrlKey ? 'Ctrl+' : ''}${event.shiftKey ? 'Shift+' : ''}${event.key}`;
    const step = STEPS.find((each) => each.keys === keys);
    if (!step || useTabs.getState().active !== COMPARE_PAGE) return;
    event.preventDefault();
    event.stopPropagation();
    // A held key steps as fast as the debuggers can, and no further once it is let go.
    if (isInOverlay(event) || (event.repeat && stepping)) return;
    if (isEnabled(step) || (stepping && step.queues)) stepBoth(step.action);
    // As in a session, a key that would resume starts programs that have not begun.
    else if (step.needs === 'paused' && targets.every((target) => target === 'none'))
      stepBoth('start');
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener('keydown', listener, { capture: true });
    return () => window.removeEventListener('keydown', listener, { capture: true });
  }, []);

  return (
    <div className="compare-toolbar" role="toolbar" aria-label="Both sides">
      <Button
        variant="primary"
        icon={SearchCode}
        title="Restarts both programs, several times"
        disabled={searching || isRunning}
        onClick={() => void findDivergence()}
      >
        Run to first divergence
      </Button>
      <IconButton icon={SlidersHorizontal} label="Comparison options" onClick={askForOptions} />
      <hr />
      {STEPS.map((step) => (
        <IconButton
          key={step.action}
          icon={step.icon}
          label={step.label}
          keys={step.keys}
          disabled={!isEnabled(step)}
          onClick={() => stepBoth(step.action)}
        />
      ))}
      <hr />
      <IconButton
        icon={Link2}
        label="Link breakpoints, scrolling and typed commands"
        pressed={linked}
        onClick={() => useComparing.setState({ linked: !linked })}
      />
      <span className="grow" />
      <Button variant="quiet" onClick={() => choosePair(undefined)}>
        Choose other runs
      </Button>
    </div>
  );
}
