import type { ControlCommand } from './controlClient';
import { quote } from './controlParser';
import type { Command } from './server';

const ALIVE = '#{==:#{pane_dead},0}';
const KEYS_GO_ASTRAY = `#{&&:${ALIVE},#{||:#{pane_in_mode},#{pane_synchronized}}}`;
const KEY_BYTES = 32;
const PASTE_BYTES = 4096;

/**
 * Types a buffer's bytes into a pane, and prints `dead` if nothing runs there. Unlike `send-keys`,
 * a paste is neither swallowed by copy mode nor copied to synchronised panes.
 */
export function pasteCommand(buffer: string, pane: string): Command {
  const refuse = `delete-buffer -b ${buffer} ; display-message -p dead`;
  return ['if-shell', '-F', '-t', pane, ALIVE, paste(buffer, pane), refuse];
}

/** The same for a control client, whose arguments are short and cannot hold a NUL. */
export function typingCommands(buffer: string, pane: string, bytes: Uint8Array): ControlCommand[] {
  const commands: ControlCommand[] = [];
  for (let at = 0; at < bytes.length;) {
    const rest = bytes.subarray(at, at + PASTE_BYTES);
    const run = rest.includes(0) ? rest.subarray(0, rest.indexOf(0)) : rest;
    if (run.length === 0) commands.push(['send-keys', '-t', pane, '-H', '0']);
    else if (run.length <= KEY_BYTES) commands.push(keystroke(buffer, pane, run));
    else commands.push(['set-buffer', '-b', buffer, '--', run], pasteCommand(buffer, pane));
    at += run.length || 1;
  }
  return commands;
}

/** Makes a buffer only if it must, because tmux announces each one to every control client. */
function keystroke(buffer: string, pane: string, bytes: Uint8Array): Command {
  return [
    ...['if-shell', '-F', '-t', pane, KEYS_GO_ASTRAY],
    `set-buffer -b ${buffer} -- ${quote(bytes)} ; ${paste(buffer, pane)}`,
    `send-keys -t ${pane} -H ${Array.from(bytes, (byte) => byte.toString(16)).join(' ')}`,
  ];
}

function paste(buffer: string, pane: string): string {
  return `paste-buffer -d -r -b ${buffer} -t ${pane}`;
}
