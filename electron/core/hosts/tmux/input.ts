import { randomUUID } from 'node:crypto';
import type { ControlCommand } from './controlClient';
import { quote } from './controlParser';
import type { Command } from './server';

const ALIVE = '#{==:#{pane_dead},0}';
const KEYS_GO_ASTRAY = `#{&&:${ALIVE},#{||:#{pane_in_mode},#{pane_synchronized}}}`;
const KEY_BYTES = 32;
const PASTE_BYTES = 4096;

/** Nested, because a bare `list-commands` would start a server where there is none. */
export const PASTE_USAGE: Command = ['if-shell', '-F', '1', 'list-commands paste-buffer'];

/** The commands that type into a pane, through a paste buffer of their own. */
export class Typist {
  readonly buffer = `gdb-driver-${randomUUID()}`;
  private readonly paste: string;

  /** `usage` is the server's answer to `PASTE_USAGE`. */
  constructor(
    private readonly pane: string,
    usage: string,
  ) {
    // From 3.7, tmux spells control bytes out unless given -S, which earlier ones refuse.
    const verbatim = /\[-\w*S/.test(usage) ? ' -S' : '';
    this.paste = `paste-buffer -d -r${verbatim} -b ${this.buffer} -t ${pane}`;
  }

  /**
   * Types the buffer's bytes, and prints `dead` if nothing runs in the pane. Unlike `send-keys`,
   * a paste is neither swallowed by copy mode nor copied to synchronised panes.
   */
  pasteCommand(): Command {
    const refuse = `delete-buffer -b ${this.buffer} ; display-message -p dead`;
    return ['if-shell', '-F', '-t', this.pane, ALIVE, this.paste, refuse];
  }

  /** The same for a control client, whose arguments are short and cannot hold a NUL. */
  typingCommands(bytes: Uint8Array): ControlCommand[] {
    const commands: ControlCommand[] = [];
    for (let at = 0; at < bytes.length;) {
      const rest = bytes.subarray(at, at + PASTE_BYTES);
      const run = rest.includes(0) ? rest.subarray(0, rest.indexOf(0)) : rest;
      if (run.length === 0) commands.push(['send-keys', '-t', this.pane, '-H', '0']);
      else if (run.length <= KEY_BYTES) commands.push(this.keystroke(run));
      else commands.push(['set-buffer', '-b', this.buffer, '--', run], this.pasteCommand());
      at += run.length || 1;
    }
    return commands;
  }

  /** Makes a buffer only if it must, because tmux announces each one to every control client. */
  private keystroke(bytes: Uint8Array): Command {
    return [
      ...['if-shell', '-F', '-t', this.pane, KEYS_GO_ASTRAY],
      `set-buffer -b ${this.buffer} -- ${quote(bytes)} ; ${this.paste}`,
      `send-keys -t ${this.pane} -H ${Array.from(bytes, (byte) => byte.toString(16)).join(' ')}`,
    ];
  }
}
