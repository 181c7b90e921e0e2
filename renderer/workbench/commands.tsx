import { Command as CommandIcon } from 'lucide-react';
import type { Command, SessionCommand } from '../state/contributions';
import type { Session } from '../state/session';
import { supports } from '../state/sessionView';
import { showDialog } from '../widgets/DialogHost';
import type { MenuAction } from '../widgets/Menu';
import { activeSession } from '../state/tabs';
import { bugReportCommand } from './bugReport';
import { Palette } from './Palette';
import { features, isAvailable, panels } from './registry';
import { runCommands } from './runCommands';
import { fileCommands, viewCommands } from './viewCommands';

export type BoundCommand = Command & { enabled: boolean };

export function showPalette(): void {
  const commands = commandsFor(activeSession()).filter(
    ({ enabled, run }) => enabled && run !== showPalette,
  );
  showDialog((close) => <Palette commands={commands} onClose={close} />);
}

const appCommands: Command[] = [
  ...features.flatMap(({ commands }) => commands ?? []),
  {
    id: 'view.palette',
    title: 'Command palette…',
    icon: CommandIcon,
    keys: ['Ctrl+Shift+P', 'F1'],
    menu: 'View',
    group: 'palette',
    run: showPalette,
  },
  ...viewCommands,
  bugReportCommand,
];

function sessionCommands({ view }: Session): SessionCommand[] {
  const available = panels.filter((panel) => isAvailable(panel, view));
  return [
    ...runCommands,
    ...fileCommands,
    ...features.flatMap((feature) => feature.sessionCommands ?? []),
    ...available.flatMap(({ commands }) => commands ?? []),
    ...available.map(({ id, title, icon }): SessionCommand => ({
      id: `panel.${id}`,
      title: `Show ${title}`,
      icon,
      menu: 'View',
      group: 'panels',
      run: (session) => session.showPanel(id, { focus: true }),
    })),
  ].filter(({ needs }) => !needs || supports(view, needs));
}

/** Every command that there is with this session in front, as things stand now. */
export function commandsFor(session: Session | undefined): BoundCommand[] {
  const bound = session
    ? sessionCommands(session).map((command) => ({
        ...command,
        enabled: command.when?.(session.view) ?? true,
        run: () => command.run(session),
      }))
    : [];
  return [...bound, ...appCommands.map((command) => ({ ...command, enabled: true }))];
}

export const toMenuItem = ({ title, icon, keys, enabled, run }: BoundCommand): MenuAction => ({
  label: title,
  icon,
  keys: keys?.[0],
  disabled: !enabled,
  run,
});
