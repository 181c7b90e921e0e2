import type { Command } from './server';

/**
 * Types a buffer's bytes into a pane, and prints `dead` if nothing runs there. Unlike `send-keys`,
 * a paste is neither swallowed by copy mode nor copied to synchronised panes. Pasting into a dead
 * pane would crash tmux 3.3.
 */
export function pasteCommand(buffer: string, pane: string): Command {
  return [
    ...['if-shell', '-F', '-t', pane, '#{==:#{pane_dead},0}'],
    `paste-buffer -d -r -b ${buffer} -t ${pane}`,
    `delete-buffer -b ${buffer} ; display-message -p dead`,
  ];
}
