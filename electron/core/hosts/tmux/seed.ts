import type { Size } from '../host';
import { unescape } from './controlParser';
import { Format } from './formats';
import type { Command } from './server';

const CSI = '\x1b[';

/** The sequence that turns on each mode that tmux reports. */
const MODES = {
  insert_flag: `${CSI}4h`,
  keypad_cursor_flag: `${CSI}?1h`,
  keypad_flag: '\x1b=',
  mouse_standard_flag: `${CSI}?1000h`,
  mouse_button_flag: `${CSI}?1002h`,
  mouse_all_flag: `${CSI}?1003h`,
  mouse_sgr_flag: `${CSI}?1006h`,
};

const STATE = new Format([
  ...(['pane_width', 'pane_height', 'pane_tty', 'pane_dead', 'history_size'] as const),
  ...(['cursor_x', 'cursor_y', 'cursor_flag', 'wrap_flag'] as const),
  ...(['alternate_on', 'alternate_saved_x', 'alternate_saved_y'] as const),
  ...(['scroll_region_upper', 'scroll_region_lower'] as const),
  ...(Object.keys(MODES) as (keyof typeof MODES)[]),
]);

export interface Seed extends Size {
  /** Brings a fresh terminal of this size to the pane's state. */
  bytes: Buffer;
  /** Absent once the pane is dead. */
  tty?: string;
}

export function seedCommands(pane: string, history: number): Command[] {
  const capture = (...flags: string[]) => ['capture-pane', '-p', '-t', pane, ...flags];
  return [
    STATE.of(pane),
    capture('-eJ', '-S', `-${history}`, '-E', '-1'),
    // The normal screen, while the alternate one hides it.
    capture('-eJaq'),
    capture('-eJ'),
    // An escape sequence of which tmux has read only a part.
    capture('-PC'),
  ];
}

/** tmux does not report bracketed paste, so the caller says whether it is on. */
export function parseSeed(replies: Buffer[][], bracketedPaste: boolean): Seed {
  const [head = [], history = [], hidden = [], visible = [], pending = []] = replies.slice(-5);
  const state = STATE.parse(head.join(''));
  const paint = (lines: Buffer[]) => `${lines.join('\r\n')}${CSI}m\x0f`;
  const pair = (first: string, second: string) => `${Number(first) + 1};${Number(second) + 1}`;
  const text = [
    // Captures shift to G1 for line drawing.
    '\x1b)0',
    state.history_size !== '0' && `${paint(history)}\r\n`,
    state.alternate_on === '1' &&
      `${paint(hidden)}${CSI}${pair(state.alternate_saved_y, state.alternate_saved_x)}H${CSI}?1049h${CSI}H`,
    paint(visible),
    `${CSI}${pair(state.scroll_region_upper, state.scroll_region_lower)}r`,
    `${CSI}${pair(state.cursor_y, state.cursor_x)}H`,
    state.cursor_flag === '0' && `${CSI}?25l`,
    state.wrap_flag === '0' && `${CSI}?7l`,
    bracketedPaste && `${CSI}?2004h`,
    ...Object.entries(MODES).map(([flag, on]) => state[flag as keyof typeof MODES] === '1' && on),
  ];
  return {
    bytes: Buffer.concat([Buffer.from(text.filter(Boolean).join('')), ...pending.map(unescape)]),
    cols: Number(state.pane_width),
    rows: Number(state.pane_height),
    tty: state.pane_dead === '0' ? state.pane_tty : undefined,
  };
}
