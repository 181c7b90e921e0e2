import type { IDockviewHeaderActionsProps, IDockviewPanelHeaderProps } from 'dockview-react';
import { Ellipsis, Maximize2, Minimize2, X } from 'lucide-react';
import type { MouseEvent } from 'react';
import { IconButton } from '../widgets/Button';
import { openMenu, type MenuItem } from '../widgets/Menu';

type PanelApi = IDockviewPanelHeaderProps['api'];

const toggleMaximized = (api: PanelApi) =>
  api.isMaximized() ? api.exitMaximized() : api.maximize();

function panelMenu(api: PanelApi): MenuItem[] {
  const sides = { Left: 'left', Right: 'right', Above: 'top', Below: 'bottom' } as const;
  return [
    {
      label: api.isMaximized() ? 'Restore' : 'Maximise',
      icon: api.isMaximized() ? Minimize2 : Maximize2,
      run: () => toggleMaximized(api),
    },
    api.group.panels.length > 1 && {
      label: 'Split off',
      items: Object.entries(sides).map(([label, position]) => ({
        label,
        run: () => api.moveTo({ group: api.group, position }),
      })),
    },
    'separator',
    { label: `Close ${api.title}`, icon: X, run: () => api.close() },
  ];
}

export function PanelTab({ api }: IDockviewPanelHeaderProps) {
  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    openMenu(event, panelMenu(api));
  }
  return (
    <span
      className="panel-tab"
      onContextMenu={onContextMenu}
      onDoubleClick={() => toggleMaximized(api)}
    >
      {api.title}
    </span>
  );
}

export function GroupActions({ activePanel }: IDockviewHeaderActionsProps) {
  if (!activePanel) return null;
  return (
    <IconButton
      className="group-actions"
      icon={Ellipsis}
      label={`Arrange ${activePanel.title}`}
      onClick={(event) => openMenu(event.currentTarget, panelMenu(activePanel.api))}
    />
  );
}
