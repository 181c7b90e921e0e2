import type { Size } from '../host';
import type { Command } from './server';

/**
 * Resizes a pane that has its window to itself. Unsetting `window-size` afterwards lets the window
 * follow a person who attaches later.
 */
export function resizeCommand(pane: string, { cols, rows }: Size): Command {
  return [
    ...['if-shell', '-F', '-t', pane, '#{==:#{window_panes},1}'],
    `resize-window -t ${pane} -x ${cols} -y ${rows} ; set-option -wu -t ${pane} window-size`,
  ];
}
