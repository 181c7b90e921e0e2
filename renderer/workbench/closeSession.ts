import type { StopMode } from '../../protocol';
import { hasProcess } from '../state/runControl';
import type { Session } from '../state/session';
import { isGone, titleOf } from '../state/sessionView';
import { showForm } from '../widgets/FormDialog';

const MODES: { value: StopMode; label: string }[] = [
  { value: 'terminate', label: 'End the program' },
  { value: 'detach', label: 'Detach, and let the program run on' },
  { value: 'kill', label: 'Kill the debugger at once' },
];

/** Asks first if that would end something that is still alive. */
export function closeSession(session: Session): void {
  const { view } = session;
  const debugging = hasProcess(view);
  if (isGone(view) || (view.info.sock && !debugging)) return void session.act('stop', {});
  const options = MODES.filter(({ value }) => value !== 'detach' || session.supports('detach'));
  const initial = view.connection === 'attached' ? 'detach' : 'terminate';
  showForm<string>({
    title: `End ${titleOf(view.info)}?`,
    description: 'This ends the session for everyone who is connected to it.',
    fields: debugging ? { mode: { label: 'How', initial, options } } : {},
    submitLabel: 'End session',
    submit: ({ mode }) => session.call('stop', { mode: mode as StopMode | undefined }),
  });
}
