import type { Size } from '../host';
import type { Command } from './server';

/**
 * Resizes a pane that has its window to itself, unless a person is attached. Unsetting
 * `window-size` afterwards lets the window follow whoever attaches later.
 */
export function resizeCommands(pane: string, { cols, rows }: Size): Command[] {
  return [
    [
      ...['if-shell', '-F', '-t', pane, '#{==:#{window_panes},1}'],
      `resize-window -t ${pane} -x ${cols} -y ${rows} ; set-option -wu -t ${pane} window-size`,
    ],
  ];
}

export function clientsCommand(pane: string): Command {
  return ['list-clients', '-t', pane, '-F', '#{client_control_mode}'];
}

export function personIsAttached(clients: string): boolean {
  return clients.includes('0');
}
