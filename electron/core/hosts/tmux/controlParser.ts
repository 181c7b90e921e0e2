const NEWLINE = 0x0a;
const BACKSLASH = 0x5c;
const ZERO = 0x30;

const OUTPUT = /^%output (%\d+) |^%extended-output (%\d+) [^:]*: /;
const BEGIN = /^%begin (\d+ \d+ (\d+))$/;

export interface ControlEvents {
  output(pane: string, bytes: Buffer): void;
  /** What one of our commands printed. */
  reply(lines: Buffer[], failed: boolean): void;
  notification(name: string, argument: string): void;
}

/** Reads tmux's control mode. It works on bytes, because a line can end inside a character. */
export class ControlParser {
  private partial: Buffer[] = [];
  private block?: { tag: string; ours: boolean; lines: Buffer[] };

  constructor(private readonly events: ControlEvents) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const rest = chunk.subarray(start, end);
      this.line(this.partial.length ? Buffer.concat([...this.partial.splice(0), rest]) : rest);
    }
    if (start < chunk.length) this.partial.push(chunk.subarray(start));
  }

  private line(line: Buffer): void {
    const head = line.toString('latin1', 0, 80);
    const { block } = this;
    if (block) {
      // A reply is not escaped, so pane text in it can look like anything but the whole tag.
      const failed = head === `%error ${block.tag}`;
      if (!failed && head !== `%end ${block.tag}`) return void block.lines.push(line);
      this.block = undefined;
      // The others answer the person's hooks, or the attach itself.
      if (block.ours) this.events.reply(block.lines, failed);
      return;
    }
    const output = OUTPUT.exec(head);
    if (output) {
      return this.events.output(output[1] ?? output[2]!, unescape(line.subarray(output[0].length)));
    }
    const begin = BEGIN.exec(head);
    if (begin) return void (this.block = { tag: begin[1]!, ours: begin[2] === '1', lines: [] });
    const [name = '', argument = ''] = head.split(' ');
    if (name.startsWith('%')) this.events.notification(name.slice(1), argument);
  }
}

/** Undoes `\ooo`. */
export function unescape(text: Buffer): Buffer {
  const bytes = Buffer.allocUnsafe(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    let byte = text[at]!;
    if (byte === BACKSLASH && at + 3 < text.length) {
      byte = ((text[++at]! - ZERO) << 6) | ((text[++at]! - ZERO) << 3) | (text[++at]! - ZERO);
    }
    bytes[length++] = byte;
  }
  return bytes.subarray(0, length);
}

/** One argument of a control line, in which nothing is expanded. It cannot hold a NUL. */
export function quote(word: string | Uint8Array): string {
  const escaped = Buffer.from(word)
    .toString('latin1')
    .replace(/[^\w .-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}
