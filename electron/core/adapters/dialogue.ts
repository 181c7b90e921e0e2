// Shares one prompt with the person: types commands there, and tells theirs from ours.
import { setTimeout as delay } from 'node:timers/promises';
import { DriverError, remedy, type Author } from '../../../protocol';
import { Changes } from './changes';
import { Exchange, PERSON } from './exchange';
import type { Profile } from './profile';
import { lineText, PromptParser, type Token } from './promptParser';

/** Ctrl-E and Ctrl-U clear the line in readline, in libedit and on a bare terminal. */
const CLEAR_LINE = '\x05\x15';
/** We type only when the person's keys have rested this long. */
const KEYS_REST_MS = 120;
const STRAY_CHECK_MS = 200;
const ECHO_WITHIN_MS = 10_000;
/** A terminal with no line editor drops what goes past 4095 bytes. */
const MAX_COMMAND_BYTES = 4000;

export interface DialogueTerminal {
  send(keys: string): Promise<void>;
  isEditingLine(): Promise<boolean>;
  /** How much it has printed by now, which may be more than has been fed. */
  printedBytes(): Promise<number>;
}

export interface DialogueListener {
  /** Whether the line is a command that the profile names. */
  knows(line: string): boolean;
  began(exchange: Exchange): void;
  /** It has printed more. `cursorLine` is the line that has not ended yet. */
  progressed(exchange: Exchange, cursorLine: string): void;
  /** Whether a prompt that comes now ends it. */
  isComplete(exchange: Exchange): boolean;
  ended(exchange: Exchange): void;
}

export class Dialogue {
  /** What is between two prompts now. At first that is the debugger's start. */
  current: Exchange | undefined = new Exchange(undefined, PERSON);
  private readonly parser: PromptParser;
  private readonly changes = new Changes();
  /** What we have typed and not yet seen echoed. */
  private unechoed?: Exchange;
  /** The person's half-typed line, while ours has its place. */
  private setAside = '';
  private personActiveAt = 0;
  private fedBytes = 0;
  private quietTimer?: NodeJS.Timeout;
  private isCheckingStray = false;
  private keyboard: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly prompt: Profile['prompt'],
    private readonly terminal: DialogueTerminal,
    private readonly listener: DialogueListener,
  ) {
    this.parser = new PromptParser(prompt.pattern);
  }

  mark(prompt: string): void {
    this.parser.mark(prompt);
  }

  feed(bytes: Buffer, offset: number): void {
    if (!this.current && !this.unechoed) this.personActiveAt = performance.now();
    this.fedBytes = offset + bytes.length;
    this.handle(this.parser.push(bytes, offset));
    clearTimeout(this.quietTimer);
    if (this.parser.mayBeAtPrompt) {
      const settle = () => this.handle([this.parser.assumePrompt()]);
      this.quietTimer = setTimeout(settle, this.prompt.quietMs);
    }
    if (this.prompt.interleaved && !this.isCheckingStray) void this.checkForStrayOutput();
  }

  /** Types a command, and resolves at the prompt that follows it. */
  async ask(command: string, author?: Author): Promise<Exchange> {
    requireTypable(command);
    const exchange = new Exchange(command, author);
    await this.withKeyboard(() => this.type(exchange));
    await this.changes.until(() => this.current !== exchange);
    return exchange;
  }

  /** Gives the person back the line that `ask` cleared. */
  async restoreLine(): Promise<void> {
    if (!this.setAside) return;
    await this.withKeyboard(async () => {
      const line = this.setAside;
      if (!line || this.current) return;
      this.setAside = '';
      await this.terminal.send(line);
      const isBack = () => this.parser.halfTyped.includes(line) || this.current !== undefined;
      await this.changes.until(isBack, ECHO_WITHIN_MS / 10);
    });
  }

  /** A line that another thread prints at the prompt looks like a command that never ends. */
  private async checkForStrayOutput(): Promise<void> {
    const suspect = this.current;
    if (!suspect?.beganAt || suspect.isDriven) return;
    if (suspect.command !== undefined && this.listener.knows(suspect.command)) return;
    this.isCheckingStray = true;
    await delay(STRAY_CHECK_MS);
    const isStray = this.current === suspect && (await this.terminal.isEditingLine());
    this.isCheckingStray = false;
    if (this.current !== suspect) return this.checkForStrayOutput();
    if (isStray && !this.parser.cursorLine) this.handle([this.parser.assumePrompt()]);
  }

  private withKeyboard(work: () => Promise<void>): Promise<void> {
    const done = this.keyboard.then(work);
    this.keyboard = done.catch(() => {});
    return done;
  }

  private async type(exchange: Exchange): Promise<void> {
    // The person's last keys may be on the screen, and not yet have reached us.
    const printed = await this.terminal.printedBytes();
    await this.changes.until(() => this.fedBytes >= printed);
    await this.changes.until(() => !this.current || this.current.author !== undefined);
    for (let rest; !this.current && (rest = this.untilKeysRest()) > 0;) await delay(rest);
    if (this.current) {
      const message = 'Another command was entered in the pane first.';
      throw new DriverError('busy', message, remedy('await_prompt'));
    }
    const { halfTyped } = this.parser;
    this.setAside += halfTyped;
    this.unechoed = exchange;
    try {
      await this.terminal.send(`${halfTyped && CLEAR_LINE}${exchange.command}\r`);
      if (await this.changes.until(() => this.unechoed !== exchange, ECHO_WITHIN_MS)) return;
    } finally {
      this.unechoed = undefined;
    }
    const message = `The debugger did not echo \`${exchange.command}\`.`;
    throw new DriverError('busy', message, remedy('see_screen'));
  }

  private untilKeysRest(): number {
    return this.personActiveAt + KEYS_REST_MS - performance.now();
  }

  private handle(tokens: Iterable<Token>): void {
    for (const token of tokens) {
      if (token.kind === 'output') this.current?.add(token.bytes);
      else if (token.kind === 'prompt') this.finish(token.offset);
      else this.begin(token);
    }
    if (this.current) this.listener.progressed(this.current, this.parser.cursorLine);
    this.changes.notify();
  }

  private begin({ typed, bytes, offset }: Token & { kind: 'entered' }): void {
    const line = typed ?? lineText(bytes);
    if (this.current) return this.current.add(Buffer.from(`${line}\n`));
    const ours = this.unechoed && isEcho(this.unechoed.command!, typed, bytes) && this.unechoed;
    const isKnown = this.prompt.interleaved && this.listener.knows(line);
    // Another thread's output has come between our keys and their echo.
    if (this.unechoed && !ours && this.prompt.interleaved && !isKnown)
      return void this.parser.assumePrompt();
    const exchange = ours || new Exchange(isKnown ? line : typed, PERSON);
    if (ours) this.unechoed = undefined;
    if (exchange.command === undefined) exchange.add(Buffer.from(`${line}\n`));
    exchange.startOffset = offset;
    exchange.beganAt = performance.now();
    this.current = exchange;
    this.listener.began(exchange);
  }

  private finish(offset: number): void {
    const exchange = this.current;
    if (!exchange || !this.listener.isComplete(exchange)) return;
    exchange.endOffset = offset;
    this.current = undefined;
    // They may have typed ahead, and that is only echoed now.
    if (!exchange.isDriven) this.personActiveAt = performance.now();
    this.listener.ended(exchange);
  }
}

/** A line editor redraws parts of a long line, so its echo holds the command's letters and more. */
function isEcho(command: string, typed: string | undefined, bytes: Buffer): boolean {
  if ((typed ?? lineText(bytes).trim()).endsWith(command.trim())) return true;
  const isRedrawn = /[\b\r](?![\r\n])/.test(bytes.toString('latin1'));
  const wanted = Buffer.from(command);
  const found = bytes.reduce((count, byte) => count + Number(byte === wanted[count]), 0);
  return found === wanted.length && (wanted.length > 16 || (isRedrawn && typed === undefined));
}

export function requireTypable(command: string): void {
  if (/\p{Cc}/u.test(command)) {
    throw new DriverError(
      'invalid_params',
      'The command holds a tab or another control character, which the prompt would take for a key.',
      remedy('escape_or_press'),
    );
  }
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    const message = `The command is longer than ${MAX_COMMAND_BYTES} bytes.`;
    throw new DriverError('limit', message, 'Put it in a file, and have the debugger read that.');
  }
}
