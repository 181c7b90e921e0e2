import type { DockviewApi } from 'dockview-react';
import type { Area, Panel } from '../state/contributions';

type Layout = Parameters<DockviewApi['fromJSON']>[0];
type GridNode = Layout['grid']['root'];

/** A share of its parent, holding areas as tabs or splitting further in the other direction. */
type Plan = { share: number } & ({ areas: Area[] } | { split: Plan[] });

const tabs = (share: number, ...areas: Area[]): Plan => ({ share, areas });
const split = (share: number, ...parts: Plan[]): Plan => ({ share, split: parts });

const WIDE = split(
  1,
  split(
    73,
    split(68, split(28, tabs(55, 'leftTop'), tabs(45, 'leftBottom')), tabs(72, 'center')),
    split(32, tabs(62, 'bottom'), tabs(38, 'bottomRight')),
  ),
  split(27, tabs(68, 'rightTop'), tabs(32, 'rightBottom')),
);

const NARROW = split(
  1,
  split(
    1,
    tabs(46, 'center'),
    split(30, tabs(42, 'leftTop'), tabs(58, 'rightTop', 'rightBottom')),
    tabs(24, 'bottom', 'bottomRight', 'leftBottom'),
  ),
);

/** Leaves out what has no panels, and gives its room to its neighbours. */
function build(plan: Plan, panels: Panel[], size: number, across: number): GridNode | undefined {
  if ('areas' in plan) {
    const views = plan.areas
      .flatMap((area) => panels.filter((panel) => panel.area === area))
      .map(({ id }) => id);
    if (views.length === 0) return undefined;
    return { type: 'leaf', size, data: { id: plan.areas[0]!, views, activeView: views[0] } };
  }
  const parts = plan.split.filter((part) => build(part, panels, 0, 0));
  const total = parts.reduce((sum, { share }) => sum + share, 0);
  const data = parts.map((part) =>
    build(part, panels, Math.round((across * part.share) / total), size)!,
  );
  return data.length > 0 ? { type: 'branch', size, data } : undefined;
}

export function defaultLayout(
  panels: Panel[],
  narrow: boolean,
  width: number,
  height: number,
): Layout {
  const root = build(narrow ? NARROW : WIDE, panels, height, width) ?? { type: 'branch', data: [] };
  return {
    grid: { root, width, height, orientation: 'HORIZONTAL' as Layout['grid']['orientation'] },
    panels: Object.fromEntries(
      panels.map(({ id, title }) => [id, { id, title, contentComponent: id }]),
    ),
  };
}
