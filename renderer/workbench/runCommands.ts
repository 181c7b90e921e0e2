import {
  ArrowDownToDot,
  ArrowUpFromDot,
  ChevronsDown,
  ChevronsRight,
  CornerLeftDown,
  CornerLeftUp,
  Disc,
  Pause,
  Play,
  RedoDot,
  Rewind,
} from 'lucide-react';
import {
  CircleDot,
  Hand,
  RotateCcw,
  Square,
  TextCursor,
  UndoDot,
  Unlink,
  type LucideIcon,
} from 'lucide-react';
import { toggleBreakpoint } from '../state/breakpoints';
import type { SessionCommand } from '../state/contributions';
import {
  canPause,
  canResume,
  canStep,
  hasProcess,
  pause,
  restart,
  resume,
  runTo,
  stopProgram,
} from '../state/runControl';
import type { Place, Session } from '../state/session';
import { holdsControl, isGone, supports, type SessionView } from '../state/sessionView';
import { toast } from '../state/toasts';
import { askForBreakpoint, askForCatchpoint, askForWatchpoint } from '../widgets/breakpointForms';
import { askForArguments } from './askForArguments';

type Step = Parameters<typeof resume>[1];

const inMenu = (group: string, commands: SessionCommand[]): SessionCommand[] =>
  commands.map((command) => ({ ...command, menu: 'Run', group }));

const step = (
  method: Step,
  title: string,
  icon: LucideIcon,
  key: string,
  when = canStep,
): SessionCommand => ({
  id: `run.${method}`,
  title,
  icon,
  keys: [key],
  needs: method,
  when,
  run: (session) => resume(session, method),
});

const reverse = (method: Step, title: string, icon: LucideIcon, key: string): SessionCommand => ({
  id: `reverse.${method}`,
  title,
  icon,
  keys: [key],
  needs: 'record',
  when: (view) =>
    canStep(view) &&
    (view.recording || (supports(view, 'rewind') && view.connection === 'launched')),
  run: (session) => resume(session, method, { reverse: true }),
});

const atCursor = (act: (session: Session, place: Place) => unknown) => (session: Session) =>
  session.cursor ? act(session, session.cursor) : toast('Put the cursor on a line first.');

function selectFrame(session: Session, offset: number): unknown {
  const level = (session.view.frame?.level ?? 0) + offset;
  return level >= 0 && session.act('select', { frame: level });
}

const paused: SessionCommand['when'] = ({ target }) => target === 'paused';
const alive: SessionCommand['when'] = (view) => !isGone(view);
const restartable = ({ state, connection = 'launched' }: SessionView) =>
  state !== 'starting' && ['launched', 'valgrind', 'qemu'].includes(connection);

export const runCommands: SessionCommand[] = [
  ...inMenu('program', [
    step('continue', 'Run or continue', Play, 'F5', canResume),
    {
      id: 'run.pause',
      title: 'Pause',
      icon: Pause,
      keys: ['F6'],
      needs: 'interrupt',
      when: canPause,
      run: pause,
    },
    {
      id: 'run.restart',
      title: 'Restart',
      icon: RotateCcw,
      keys: ['Ctrl+Shift+F5'],
      needs: 'run',
      when: restartable,
      run: restart,
    },
    {
      id: 'run.arguments',
      title: 'Run with other arguments…',
      needs: 'configure',
      when: (view) => restartable(view) && !isGone(view),
      run: askForArguments,
    },
    {
      id: 'run.stop',
      title: 'Stop the program',
      icon: Square,
      keys: ['Shift+F5'],
      needs: 'kill',
      when: hasProcess,
      // A process that was running before we came is not ours to end.
      run: (session) =>
        stopProgram(session, session.view.connection === 'attached' ? 'detach' : 'kill'),
    },
    {
      id: 'run.detach',
      title: 'Detach and let it run',
      icon: Unlink,
      needs: 'detach',
      when: hasProcess,
      run: (session) => stopProgram(session, 'detach'),
    },
  ]),
  ...inMenu('step', [
    // Before the program has started, these two run it to `main`.
    step('next', 'Step over', RedoDot, 'F10', canResume),
    step('step', 'Step into', ArrowDownToDot, 'F11', canResume),
    step('finish', 'Step out', ArrowUpFromDot, 'Shift+F11'),
    step('nexti', 'Step over an instruction', ChevronsRight, 'Alt+F10'),
    step('stepi', 'Step into an instruction', ChevronsDown, 'Alt+F11'),
    {
      id: 'run.toCursor',
      title: 'Run to cursor',
      icon: TextCursor,
      keys: ['Ctrl+F10'],
      needs: 'runTo',
      when: canResume,
      run: atCursor(runTo),
    },
    {
      id: 'frame.up',
      title: 'Select the calling frame',
      keys: ['Alt+Up'],
      needs: 'select',
      when: paused,
      run: (session) => selectFrame(session, 1),
    },
    {
      id: 'frame.down',
      title: 'Select the called frame',
      keys: ['Alt+Down'],
      needs: 'select',
      when: paused,
      run: (session) => selectFrame(session, -1),
    },
  ]),
  ...inMenu('reverse', [
    {
      id: 'run.record',
      title: 'Record, to step backwards',
      icon: Disc,
      needs: 'record',
      when: canStep,
      run: (session) => session.act('record', { enabled: !session.view.recording }),
    },
    reverse('continue', 'Continue backwards', Rewind, 'Ctrl+Alt+R'),
    reverse('next', 'Step back over', UndoDot, 'Ctrl+Shift+F10'),
    reverse('step', 'Step back into', CornerLeftDown, 'Ctrl+Shift+F11'),
    reverse('finish', 'Step back out', CornerLeftUp, 'Ctrl+Alt+Shift+F11'),
  ]),
  ...inMenu('breakpoints', [
    {
      id: 'breakpoint.toggle',
      title: 'Toggle breakpoint',
      icon: CircleDot,
      keys: ['F9'],
      needs: 'break',
      when: alive,
      run: atCursor(toggleBreakpoint),
    },
    {
      id: 'breakpoint.add',
      title: 'Add a breakpoint…',
      keys: ['Ctrl+B'],
      needs: 'break',
      when: alive,
      run: (session) => askForBreakpoint(session, 'breakpoint'),
    },
    {
      id: 'breakpoint.watch',
      title: 'Add a watchpoint…',
      needs: 'watch',
      when: alive,
      run: askForWatchpoint,
    },
    {
      id: 'breakpoint.catch',
      title: 'Add a catchpoint…',
      needs: 'catch',
      when: alive,
      run: askForCatchpoint,
    },
  ]),
  ...inMenu('control', [
    {
      id: 'control.take',
      title: 'Take control',
      icon: Hand,
      needs: 'takeControl',
      when: (view) => !isGone(view) && !holdsControl(view),
      run: (session) => session.act('takeControl', {}),
    },
    {
      id: 'control.release',
      title: 'Release control',
      needs: 'releaseControl',
      when: ({ holder }) => !!holder,
      run: (session) => session.act('releaseControl', {}),
    },
  ]),
];
