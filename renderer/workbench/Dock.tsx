import { DockviewReact, type DockviewApi, type IDockviewPanelProps } from 'dockview-react';
import 'dockview-react/dist/styles/dockview.css';
import { LayoutDashboard } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useSession, useSessionView } from '../state/context';
import type { Panel } from '../state/contributions';
import { Button } from '../widgets/Button';
import { Empty } from '../widgets/states';
import { GroupActions, PanelTab } from './DockHeader';
import { focusPanel } from './focus';
import {
  ABSENT_PANEL,
  keepLayoutSaved,
  layoutKind,
  openPanel,
  resetLayouts,
  restoreLayout,
  useLayoutResets,
} from './layouts';
import { PanelFrame } from './PanelFrame';
import { isAvailable, panels as allPanels } from './registry';
import { SourceFollower } from './SourceFollower';
import './dock.css';

const THEME = { name: 'gdb-driver', className: 'dock-theme', dndTabIndicator: 'line' } as const;

const COMPONENTS = {
  [ABSENT_PANEL]: () => null,
  ...Object.fromEntries(
    allPanels.map((panel) => [
      panel.id,
      ({ api }: IDockviewPanelProps) => <PanelFrame panel={panel} api={api} />,
    ]),
  ),
};

function Watermark() {
  return (
    <Empty icon={LayoutDashboard} title="Every panel is closed">
      <Button onClick={resetLayouts}>Reset layout</Button>
    </Empty>
  );
}

function Panels({ panels, narrow }: { panels: Panel[]; narrow: boolean }) {
  const session = useSession();
  const root = useRef<HTMLDivElement>(null);
  const [api, setApi] = useState<DockviewApi>();

  useEffect(() => api && keepLayoutSaved(api, layoutKind(panels, narrow)), [api, panels, narrow]);

  // A layout effect, so that it listens before the effects of the children ask for panels.
  useLayoutEffect(() => {
    if (!api) return;
    const show = (panel: Panel | undefined) => panel && openPanel(api, panel, panels);
    const stopShowing = session.onShowPanel((id, focus) => {
      show(panels.find((panel) => panel.id === id));
      if (focus)
        requestAnimationFrame(() =>
          focusPanel(root.current?.querySelector(`[data-panel="${id}"]`)),
        );
    });
    const stopRevealing = session.store.subscribe(({ requests }, before) =>
      show(
        panels.find(
          ({ reveals }) =>
            reveals && requests[reveals] && requests[reveals] !== before.requests[reveals],
        ),
      ),
    );
    return () => {
      stopShowing();
      stopRevealing();
    };
  }, [api, session, panels]);

  return (
    <div ref={root} className="dock">
      <DockviewReact
        theme={THEME}
        components={COMPONENTS}
        defaultTabComponent={PanelTab}
        rightHeaderActionsComponent={GroupActions}
        watermarkComponent={Watermark}
        // Taking a panel out of the page would lose its scroll position.
        defaultRenderer="always"
        disableFloatingGroups
        onReady={(event) => {
          restoreLayout(event.api, panels, narrow);
          setApi(event.api);
        }}
      />
      {api && <SourceFollower />}
    </div>
  );
}

/** The panels that this session supports, as the user has arranged them. */
export function Dock({ narrow }: { narrow: boolean }) {
  const panels = useSessionView(
    useShallow((view) => allPanels.filter((panel) => isAvailable(panel, view))),
  );
  const resets = useLayoutResets();
  const key = JSON.stringify([layoutKind(panels, narrow), resets]);
  return <Panels key={key} panels={panels} narrow={narrow} />;
}
