import { plainText } from '../output/plainText';

const NEWLINE = 0x0a;
/** How much of an unfinished line is kept back, because a prompt may be on it. */
const MAX_HELD = 16_384;
/** lldb draws each prompt a second time, in colour, once it has turned the terminal's echo off. */
const REDRAW = '\x1b[1G';
/** Drawn with the cursor saved and restored, as a status line is, so not on the cursor's line. */
// eslint-disable-next-line no-control-regex
const ELSEWHERE = /\x1b7[^]*?(\x1b8|$)/g;

export type Token =
  | { kind: 'output'; bytes: Buffer }
  /** `offset` is where the prompt starts, and so where the output before it ends. */
  | { kind: 'prompt'; offset: number }
  /** The prompt's line has ended. It has no `typed` if the prompt was wiped off it first. */
  | { kind: 'entered'; typed?: string; bytes: Buffer; offset: number };

/**
 * Cuts a debugger's output at its prompts. A marked prompt is certain wherever it stands, however
 * the bytes arrive. An unmarked one only counts on the last line, when the caller says so.
 */
export class PromptParser {
  atPrompt = false;
  private marked?: string;
  private nextMark?: string;
  private held: Buffer = Buffer.alloc(0);
  /** The offset of the first held byte. */
  private offset = 0;
  private redraws = false;
  /** The line was entered before its prompt was redrawn, so the editor may echo it again. */
  private mayEchoAgain = false;

  constructor(private readonly unmarked: RegExp) {}

  /** The line that the cursor is on. */
  get cursorLine(): string {
    return lineText(this.held);
  }

  /** What stands after the prompt, not yet entered. */
  get halfTyped(): string {
    return this.atPrompt ? (this.afterPrompt(this.cursorLine) ?? this.cursorLine) : '';
  }

  /** The output ends in what may be an unmarked prompt. */
  get mayBeAtPrompt(): boolean {
    return !this.marked && !this.atPrompt && this.unmarked.test(this.cursorLine);
  }

  /** After the line that is being typed, only this text is a prompt. */
  mark(prompt: string): void {
    this.nextMark = prompt;
  }

  /** Lazy, so that the caller can `assumePrompt` between two tokens. */
  *push(bytes: Buffer, offset: number): Generator<Token> {
    this.offset = offset - this.held.length;
    this.held = Buffer.concat([this.held, bytes]);
    for (let token; (token = this.atPrompt ? this.nextEntered() : this.nextOutput());) yield token;
  }

  /** Takes the cursor's line for a prompt, on evidence that the bytes do not hold. */
  assumePrompt(): Token {
    this.atPrompt = true;
    return { kind: 'prompt', offset: this.offset };
  }

  private nextEntered(): Token | undefined {
    const end = this.held.indexOf(NEWLINE) + 1;
    if (end === 0 && this.held.length <= 4 * MAX_HELD) return undefined;
    const bytes = this.take(end || this.held.length - MAX_HELD);
    this.atPrompt = false;
    const typed = end === 0 ? undefined : this.afterPrompt(lineText(bytes))?.trim();
    this.marked = this.nextMark;
    this.mayEchoAgain = this.redraws && !bytes.includes(REDRAW);
    this.redraws ||= bytes.includes(REDRAW);
    return { kind: 'entered', typed, bytes, offset: this.offset };
  }

  private nextOutput(): Token | undefined {
    const prompt = this.marked ? this.held.indexOf(this.marked) : -1;
    if (this.mayEchoAgain && prompt > 0 && isRedraw(this.held.subarray(0, prompt))) {
      const end = this.held.indexOf(NEWLINE) + 1;
      if (end === 0) return undefined;
      this.take(end);
      return this.nextOutput();
    }
    if (prompt === 0) return this.assumePrompt();
    const certain = Math.max(this.held.lastIndexOf(NEWLINE) + 1, this.held.length - MAX_HELD);
    const length = prompt > 0 ? prompt : certain;
    return length > 0 ? { kind: 'output', bytes: this.take(length) } : undefined;
  }

  private afterPrompt(line: string): string | undefined {
    const prompt = this.marked ?? this.unmarked.exec(line)?.[0];
    const at = prompt === undefined ? -1 : line.indexOf(prompt);
    return at < 0 ? undefined : line.slice(at + prompt!.length);
  }

  private take(length: number): Buffer {
    const taken = this.held.subarray(0, length);
    this.held = this.held.subarray(length);
    this.offset += length;
    this.mayEchoAgain = false;
    return taken;
  }
}

function isRedraw(beforePrompt: Buffer): boolean {
  return beforePrompt.indexOf(REDRAW) === 0 && plainText(beforePrompt) === '';
}

/** readline wraps a long line with a space and a return, and libedit wipes one with "erase below". */
export function lineText(bytes: Buffer): string {
  const raw = bytes
    .toString()
    .replace(/\r*\n$/, '')
    .replace(ELSEWHERE, '');
  return plainText(raw.replace(/ \r(?=[ -~])/g, '').replaceAll('\x1b[J', '\x1b[K'));
}
