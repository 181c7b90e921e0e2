/* eslint-disable no-control-regex -- this file is about control characters */

/** The longest escape sequence that is recognised; a title that never ends hides no more. */
export const MAX_SEQUENCE = 2048;

const STRING_BODY = `[\\]PX^_k][^\\x07\\x1b\\n]{0,${MAX_SEQUENCE - 4}}`;
const CONTROL = new RegExp(
  [
    '\\x1b\\[([0-?]{0,64})[ -/]{0,4}([@-~])',
    `\\x1b${STRING_BODY}(?:\\x07|\\x1b\\\\)`,
    '\\x1b[ -/]{0,4}[0-~]',
    '[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f]',
  ].join('|'),
  'g',
);
const UNFINISHED = new RegExp(`\\x1b(?:\\[[0-?]{0,64}[ -/]{0,4}|${STRING_BODY}\\x1b?|[ -/]{0,4})$`);
const ANY_CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;
/** How far past its end a line can be stretched by moving the cursor. */
const MAX_GAP = 500;

/**
 * What a person would read: no escape sequences, `\n` for line ends, and each line as it was left
 * by carriage returns, backspaces and erasures. Movement between lines is ignored.
 */
export function plainText(output: Buffer | string): string {
  const text = output.toString().replaceAll('\r\n', '\n');
  if (!ANY_CONTROL.test(text)) return text;
  return text
    .split('\n')
    .map((line) => (ANY_CONTROL.test(line) ? edited(line) : line))
    .join('\n');
}

/** The length of the longest start of `bytes` that does not end inside a character. */
export function wholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const byte = bytes[bytes.length - back]!;
    if (isContinuation(byte)) continue;
    const needs = byte >= 0xf8 ? 1 : byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
    return needs > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/** The same, for a start that ends inside neither a character nor an escape sequence. */
export function wholeSequences(bytes: Buffer): number {
  const from = Math.max(0, bytes.length - MAX_SEQUENCE);
  const unfinished = UNFINISHED.exec(bytes.toString('latin1', from));
  return unfinished ? from + unfinished.index : wholeCharacters(bytes);
}

export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

function edited(line: string): string {
  const editor = new LineEditor();
  let from = 0;
  for (const match of line.matchAll(CONTROL)) {
    editor.write(line.slice(from, match.index));
    editor.apply(match[2] ?? match[0], Math.min(parseInt(match[1] ?? '') || 0, MAX_GAP));
    from = match.index + match[0].length;
  }
  editor.write(line.slice(from));
  return editor.cells.join('');
}

class LineEditor {
  cells: string[] = [];
  private column = 0;

  write(text: string): void {
    while (text && this.cells.length < this.column) this.cells.push(' ');
    for (const character of text) this.cells[this.column++] = character;
  }

  /** `action` is a control character, or the last letter of a CSI sequence. */
  apply(action: string, parameter: number): void {
    const count = parameter || 1;
    if (action === '\r') this.column = 0;
    else if (action === '\b' || action === 'D') this.column = Math.max(0, this.column - count);
    else if (action === 'C')
      this.column = Math.min(this.column + count, this.cells.length + MAX_GAP);
    else if (action === 'G') this.column = count - 1;
    else if (action === 'P') this.cells.splice(this.column, count);
    else if (action === '@') this.cells.splice(this.column, 0, ...' '.repeat(count));
    else if (action === 'K' && parameter === 1) this.cells.fill(' ', 0, this.column + 1);
    else if (action === 'K') this.cells.splice(parameter === 0 ? this.column : 0);
  }
}
