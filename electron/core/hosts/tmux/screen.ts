import { screenText } from '../screenText';
import type { Screen } from '../host';
import { Format } from './formats';
import type { Command } from './server';

const VIEW = new Format(['pane_width', 'pane_height', 'cursor_y', 'keypad_cursor_flag']);

export function screenCommands(pane: string, history: number): Command[] {
  const start = String(-Math.min(history, 1e9));
  return [
    VIEW.of(pane),
    ['capture-pane', '-p', '-t', pane],
    ['capture-pane', '-p', '-J', '-S', start, '-t', pane],
  ];
}

export function parseScreen(output: string): Screen {
  const [head = '', ...rest] = output.split('\n');
  const view = VIEW.parse(head);
  const rows = rest.slice(0, Number(view.pane_height));
  const lines = rest.slice(rows.length);
  return {
    text: screenText(lines),
    cursorLine: lineOfRow(rows, Number(view.cursor_y), lines).trimEnd(),
    cols: Number(view.pane_width),
    rows: rows.length,
    applicationCursor: view.keypad_cursor_flag === '1',
  };
}

/** tmux does not say which rows it joined, but both forms end with the same visible characters. */
function lineOfRow(rows: string[], row: number, lines: string[]): string {
  const ink = (text: string) => text.replace(/\s/g, '').length;
  if (!ink(rows[row] ?? '')) return '';
  let below = ink(rows.slice(row + 1).join(''));
  return lines.findLast((line) => (below -= ink(line)) < 0) ?? '';
}
