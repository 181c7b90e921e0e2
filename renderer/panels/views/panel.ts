import { createElement, type ComponentType } from 'react';
import { definePanel } from '../../state/contributions';
import type { ViewKind } from '../../state/dataViews';
import { VIEW_KINDS } from '../../widgets/values/viewAs';
import { FindView } from './FindView';
import { ImageView } from './ImageView';
import { LinkedView } from './LinkedView';
import { TableView } from './TableView';
import { TextView } from './TextView';
import { ViewPanel, type ViewProps } from './ViewPanel';

const VIEWS: [ViewKind, ComponentType<ViewProps>][] = [
  ['graph', LinkedView],
  ['table', TableView],
  ['image', ImageView],
  ['text', TextView],
  ['find', FindView],
];

export default VIEWS.map(([kind, View], index) => {
  const { title, icon, method } = VIEW_KINDS[kind];
  return definePanel({
    id: `${kind}View`,
    title,
    icon,
    component: () => createElement(ViewPanel, { kind, View }),
    area: 'aside',
    order: 70 + index,
    needs: method,
    onDemand: true,
  });
});
