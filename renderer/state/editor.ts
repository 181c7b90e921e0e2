import { transport } from '../transport';
import { findSession, showTab, useTabs } from './tabs';
import { reportError } from './toasts';

/** An editor with no window of its own gets a tab. */
export async function openInEditor(place: { file: string; line: number; column?: number }) {
  const { file, line, column } = place;
  const opened = await transport
    .call('edit', { file, line, column, detached: true })
    .catch(reportError);
  const id = opened?.session;
  if (!id) return;
  if (findSession(id)) return showTab(id);
  const unsubscribe = useTabs.subscribe(() => {
    if (!findSession(id)) return;
    unsubscribe();
    showTab(id);
  });
}
