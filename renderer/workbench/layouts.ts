import type { AddPanelOptions, DockviewApi, SerializedDockview } from 'dockview-react';
import { create } from 'zustand';
import type { Panel } from '../state/contributions';
import { saveLayouts, usePreferences } from '../state/preferences';
import {
  closestLayout,
  withLayout,
  type LayoutKind,
  type SavedLayout,
} from '../state/savedLayouts';
import { toast } from '../state/toasts';
import { transport } from '../transport';
import { defaultLayout } from './defaultLayout';
import { panels as allPanels } from './registry';

/** The component that stands in for a saved panel which is not on offer, until it is removed. */
export const ABSENT_PANEL = 'absent';
/** The share of the dock that a panel takes when it opens at an edge. */
const EDGE_SHARE = 0.25;

/** Docks start afresh when this grows. */
export const useLayoutResets = create(() => 0);

export function resetLayouts(): void {
  saveLayouts([]);
  useLayoutResets.setState((resets) => resets + 1);
}

export const layoutKind = (panels: Panel[], narrow: boolean): LayoutKind => ({
  narrow,
  panels: panels.flatMap(({ id, onDemand }) => (onDemand ? [] : id)).sort(),
});

export function restoreLayout(api: DockviewApi, panels: Panel[], narrow: boolean): void {
  const { layouts = [] } = usePreferences.getState();
  const exists = (id: string) => allPanels.some((panel) => panel.id === id);
  const saved = closestLayout(layouts, layoutKind(panels, narrow), exists);
  try {
    if (saved) return arrange(api, saved, panels);
  } catch (error) {
    transport.logSwallowed('restoreLayout', error);
    toast('The saved layout could not be restored, so this is the default one.', 'warning');
  }
  api.fromJSON(
    defaultLayout(
      panels.filter(({ onDemand }) => !onDemand),
      narrow,
      api.width,
      api.height,
    ),
  );
}

/** Applies a saved layout. It loses the panels that are gone, and gains those it has never met. */
function arrange(api: DockviewApi, saved: SavedLayout, panels: Panel[]): void {
  const dock = saved.dock as SerializedDockview;
  const states = Object.keys(dock.panels).map((id) => {
    const panel = panels.find((each) => each.id === id);
    return [id, { id, title: panel?.title, contentComponent: panel ? id : ABSENT_PANEL }] as const;
  });
  api.fromJSON({ ...dock, panels: Object.fromEntries(states) });
  for (const open of api.panels) if (open.api.component === ABSENT_PANEL) api.removePanel(open);
  for (const panel of panels)
    if (!panel.onDemand && !saved.panels.includes(panel.id) && !api.getPanel(panel.id))
      api.addPanel({ ...atDefaultPlace(api, panel, panels), inactive: true });
}

/** Saves each change to the layout. Returns how to stop. */
export function keepLayoutSaved(api: DockviewApi, kind: LayoutKind): () => void {
  let written: string | undefined;
  const listener = api.onDidLayoutChange(() => {
    const { layouts } = usePreferences.getState();
    // The active group follows every click, and is not worth a write.
    const dock = { ...api.toJSON(), activeGroup: undefined };
    if (!layouts || JSON.stringify(dock) === written) return;
    written = JSON.stringify(dock);
    saveLayouts(withLayout(layouts, { ...kind, dock }));
  });
  return () => listener.dispose();
}

/** Brings a panel forward, and reopens it if it was closed. */
export function openPanel(api: DockviewApi, panel: Panel, panels: Panel[]): void {
  const open = api.getPanel(panel.id);
  if (api.hasMaximizedGroup() && !open?.api.isMaximized()) api.exitMaximizedGroup();
  if (!open) addPanel(api, atDefaultPlace(api, panel, panels));
  else if (!open.api.isVisible) open.api.setActive();
}

/** A panel that splits a group takes half of it. dockview would make the whole row even. */
function addPanel(api: DockviewApi, options: AddPanelOptions): void {
  const { position } = options;
  const beside = position && 'referencePanel' in position && position.referencePanel;
  const split = typeof beside === 'string' ? api.getPanel(beside)?.group : undefined;
  const widths = api.groups.map((group) => [group, group.width] as const);
  api.addPanel(options);
  if (!split) return;
  const left = (group: typeof split) => group.element.getBoundingClientRect().left;
  for (const [group, width] of widths.sort(([a], [b]) => left(a) - left(b)))
    group.api.setSize({ width: group === split ? width / 2 : width });
}

/** A panel's place is with the others of its area, or else at that edge of the dock. */
function atDefaultPlace(api: DockviewApi, panel: Panel, panels: Panel[]): AddPanelOptions {
  const { id, title, area } = panel;
  const options = { id, title, component: id };
  // The default layout names each group after its area.
  const group =
    api.getGroup(area) ??
    panels.map((each) => each.area === area && api.getPanel(each.id)?.group).find(Boolean);
  if (group) return { ...options, position: { referenceGroup: group.id } };
  const code =
    area === 'aside' && panels.find((each) => each.area === 'center' && api.getPanel(each.id));
  if (code) return { ...options, position: { referencePanel: code.id, direction: 'right' } };
  if (area.startsWith('bottom'))
    return { ...options, position: { direction: 'below' }, initialHeight: api.height * EDGE_SHARE };
  const direction = area.startsWith('left') ? 'left' : 'right';
  const initialWidth = area === 'center' ? undefined : api.width * EDGE_SHARE;
  return { ...options, position: { direction }, initialWidth };
}
