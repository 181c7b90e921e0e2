import { Footprints } from 'lucide-react';
import { canRerun, whoWrote } from '../state/reruns';
import type { Session } from '../state/session';
import type { WriteQuery } from '../state/sessionView';
import type { MenuItem } from './Menu';

/** The menu item that asks who wrote a value. */
export function whoWroteItem(
  session: Session,
  query: WriteQuery,
  label = 'Who wrote this?',
): MenuItem {
  const { view } = session;
  return (
    session.supports('why') && {
      label,
      icon: Footprints,
      disabled: !canRerun(view) || view.target !== 'paused' || !!view.past,
      run: () => whoWrote(session, query),
    }
  );
}
