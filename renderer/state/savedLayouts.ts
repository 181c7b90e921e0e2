// The stored form of the user's layouts, and the choice of one for a session.

const VERSION = 2;
/** The share of their panels that two sessions must have in common to be of one kind. */
const LEAST_OVERLAP = 2 / 3;

/** What a layout is for. */
export interface LayoutKind {
  narrow: boolean;
  /** The ids of the panels that the session offers, whether open or closed. */
  panels: string[];
}

export interface SavedLayout extends LayoutKind {
  /** The arrangement, as dockview writes it. */
  dock: unknown;
}

export const toStored = (layouts: SavedLayout[]) => ({ version: VERSION, layouts });

/** Reads the layouts, latest first. Undefined if a newer release wrote them. */
export function fromStored(stored: unknown): SavedLayout[] | undefined {
  const { version = 1, layouts, ...byName } = Object(stored) as Record<string, unknown>;
  if (version === 1) return Object.entries(byName).map(fromVersion1);
  if (version !== VERSION) return undefined;
  return Array.isArray(layouts)
    ? (layouts as SavedLayout[]).filter((layout) => Array.isArray(layout?.panels))
    : [];
}

/** Version 1 has no `version`, and names each layout as in `wide:locals,source,stack`. */
function fromVersion1([name, dock]: [string, unknown]): SavedLayout {
  const [width, panels = ''] = name.split(':');
  return { narrow: width === 'narrow', panels: panels.split(','), dock };
}

/**
 * Finds the layout whose panels are most like a session's, so that a layout outlives an upgrade
 * that adds panels. Those that no longer exist do not count, and the latest of equals wins.
 */
export function closestLayout(
  layouts: SavedLayout[],
  kind: LayoutKind,
  exists: (panel: string) => boolean,
): SavedLayout | undefined {
  const scored = layouts.map((layout) => ({
    layout,
    score: overlap({ ...layout, panels: layout.panels.filter(exists) }, kind),
  }));
  return scored.filter(({ score }) => score >= LEAST_OVERLAP).sort((a, b) => b.score - a.score)[0]
    ?.layout;
}

/** Puts a layout first, in place of the one for the same panels. */
export const withLayout = (layouts: SavedLayout[], layout: SavedLayout): SavedLayout[] => [
  layout,
  ...layouts.filter((other) => overlap(other, layout) < 1),
];

function overlap(a: LayoutKind, b: LayoutKind): number {
  if (a.narrow !== b.narrow) return 0;
  const all = new Set([...a.panels, ...b.panels]);
  return all.size > 0 ? a.panels.filter((id) => b.panels.includes(id)).length / all.size : 1;
}
