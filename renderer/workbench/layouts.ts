import type { DockviewApi } from 'dockview-react';
import { create } from 'zustand';
import type { Panel } from '../state/contributions';
import { savePreferences, usePreferences } from '../state/preferences';
import { toast } from '../state/toasts';
import { defaultLayout } from './defaultLayout';

/** Docks start afresh when this grows. */
export const useLayoutResets = create(() => 0);

export function resetLayouts(): void {
  savePreferences({ layout: {} });
  useLayoutResets.setState((resets) => resets + 1);
}

/** Sessions with the same panels share a layout, and a new panel never hides behind an old one. */
export const layoutName = (panels: Panel[], narrow: boolean): string =>
  `${narrow ? 'narrow' : 'wide'}:${panels
    .map(({ id }) => id)
    .sort()
    .join(',')}`;

export function restoreLayout(api: DockviewApi, panels: Panel[], narrow: boolean): void {
  const saved = usePreferences.getState().layout[layoutName(panels, narrow)];
  try {
    if (saved) return api.fromJSON(saved as ReturnType<DockviewApi['toJSON']>);
  } catch {
    toast('The saved layout could not be restored, so this is the default one.', 'warning');
  }
  api.fromJSON(defaultLayout(panels, narrow, api.width, api.height));
}

/** Returns how to stop. */
export function keepLayoutSaved(api: DockviewApi, name: string): () => void {
  const listener = api.onDidLayoutChange(() => {
    const { layout } = usePreferences.getState();
    // The active group follows every click, and is not worth a write.
    const arrangement = { ...api.toJSON(), activeGroup: undefined };
    if (JSON.stringify(arrangement) === JSON.stringify(layout[name])) return;
    savePreferences({ layout: { ...layout, [name]: arrangement } });
  });
  return () => listener.dispose();
}

/** A closed panel comes back beside the others of its area. */
export function openPanel(api: DockviewApi, panel: Panel, panels: Panel[]): void {
  const open = api.getPanel(panel.id);
  if (api.hasMaximizedGroup() && !open?.api.isMaximized()) api.exitMaximizedGroup();
  if (open) return open.api.isVisible ? undefined : open.api.setActive();
  const neighbour = panels.find(({ id, area }) => area === panel.area && api.getPanel(id));
  const edge = panel.area.startsWith('left')
    ? 'left'
    : panel.area.startsWith('bottom')
      ? 'below'
      : 'right';
  api.addPanel({
    id: panel.id,
    title: panel.title,
    component: panel.id,
    position: neighbour ? { referencePanel: neighbour.id } : { direction: edge },
  });
}
