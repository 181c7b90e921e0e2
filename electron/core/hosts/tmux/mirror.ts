import { swallow } from '../../../platform/log';
import type { Spool } from '../../output/spool';
import type { Mirror, MirrorListener, Size } from '../host';
import { Pacer } from '../pacer';
import { clientsCommand, parseClients } from './clients';
import { ControlClient, textOf } from './controlClient';
import { Format } from './formats';
import type { Typist } from './input';
import { parseSeed, seedCommands, type Seed } from './seed';
import type { TmuxServer } from './server';
import { resizeCommand } from './size';
import { watchTty } from './ttyWatch';

const SHAPE = new Format(['pane_id', 'pane_width', 'pane_height']);
/** After any of these the pane may have another size, or be in another session. */
const RESHAPED = /^(layout-change|(unlinked-)?window-(add|close)|session-changed)$/;
const MAX_FAILED_ATTACHES = 3;
const [ESC, LETTER_K, UNDERSCORE] = [0x1b, 0x6b, 0x5f];

export interface MirroredPane {
  server: TmuxServer;
  id: string;
  typist: Typist;
  spool: Spool;
  resizable: boolean;
  /** The tmux session that holds the pane now, if it still exists. */
  locate(): Promise<string | undefined>;
}

/** Follows one pane through a control client, wherever the pane is moved. */
export class TmuxMirror implements Mirror {
  private readonly pacer = new Pacer({
    start: (history) => this.seed(history),
    stop: () => this.stopStream(),
  });
  private client!: ControlClient;
  private closed = false;
  private streaming = false;
  /** Counts stops and seeds, so that a seed that has been overtaken is dropped. */
  private turn = 0;
  private failedAttaches = 0;
  private shown?: Omit<Seed, 'bytes'>;
  private wanted?: Size;
  private lastByte = 0;
  private unwatchTty?: () => void;

  constructor(
    private readonly pane: MirroredPane,
    session: string,
    private readonly listener: MirrorListener,
  ) {
    this.attach(session);
  }

  write(bytes: Uint8Array): void {
    this.client.run(this.pane.typist.typingCommands(bytes));
  }

  resize(cols: number, rows: number): void {
    if (!this.pane.resizable) return;
    const wanted = (this.wanted = { cols, rows });
    this.client.run([clientsCommand(this.pane.id)], (replies) => {
      if (
        !replies ||
        wanted !== this.wanted ||
        parseClients(textOf(replies.slice(-1))).people.length
      )
        return;
      this.client.run([resizeCommand(this.pane.id, wanted)]);
    });
  }

  pause(): void {
    this.pacer.pause();
  }

  resume(): void {
    if (!this.closed) this.pacer.resume();
  }

  close(): void {
    this.closed = true;
    this.pacer.pause();
    this.unwatchTty?.();
    this.client.close();
  }

  private attach(session: string): void {
    this.client = new ControlClient(this.pane.server, session, {
      output: (pane, bytes) => this.onOutput(pane, bytes),
      notification: (name, argument) => this.onNotification(name, argument),
      ended: () => void this.reattach(),
    });
    this.stopStream();
    this.pacer.refresh();
  }

  private async reattach(): Promise<void> {
    this.client.close();
    const session = await this.pane.locate().catch(swallow('tmux: locate pane'));
    if (this.closed) return;
    if (session && this.failedAttaches++ < MAX_FAILED_ATTACHES) return this.attach(session);
    this.close();
    this.listener.closed();
  }

  /** `off` would do more than `pause`: tmux would stop reading from the pane. */
  private flow(pane: string, state: 'pause' | 'continue'): string[] {
    return ['refresh-client', '-A', `${pane}:${state}`];
  }

  private stopStream(): void {
    this.turn++;
    this.streaming = false;
    this.client.run([this.flow(this.pane.id, 'pause')]);
  }

  private seed(history: number): void {
    const { id, spool } = this.pane;
    this.stopStream();
    const turn = this.turn;
    this.client.run([this.flow(id, 'continue'), ...seedCommands(id, history)], (replies) => {
      if (!replies) return void this.reattach();
      if (turn !== this.turn) return;
      const { bytes, ...shown } = parseSeed(replies, usesBracketedPaste(spool));
      this.shown = shown;
      this.streaming = true;
      this.unwatchTty?.();
      // tmux drops what it had not yet sent us when the pane's command ends.
      this.unwatchTty = shown.tty ? watchTty(shown.tty, () => this.pacer.refresh()) : undefined;
      this.listener.reset(bytes, shown.cols, shown.rows);
    });
  }

  private onOutput(pane: string, bytes: Buffer): void {
    if (pane !== this.pane.id) return this.client.run([this.flow(pane, 'pause')]);
    if (!this.streaming) return;
    // A dead pane that prints has been given a new command.
    if (!this.shown?.tty) return this.pacer.refresh();
    this.listener.data(this.hideTitles(bytes));
    this.pacer.saw(bytes.length);
  }

  private onNotification(name: string, argument: string): void {
    if (name === 'pause' && argument === this.pane.id && this.streaming) this.pacer.skipFrame();
    else if (RESHAPED.test(name)) this.checkShape();
    else if (name === 'client-detached' && this.wanted)
      this.resize(this.wanted.cols, this.wanted.rows);
  }

  private checkShape(): void {
    this.client.run([['list-panes', '-s', '-F', SHAPE.text]], (replies) => {
      const shape = SHAPE.parseLines(textOf(replies ?? [])).find(
        ({ pane_id }) => pane_id === this.pane.id,
      );
      if (!shape) return void this.reattach();
      this.failedAttaches = 0;
      const { cols, rows } = this.shown ?? {};
      const resized = Number(shape.pane_width) !== cols || Number(shape.pane_height) !== rows;
      if (resized && this.streaming) this.pacer.refresh();
    });
  }

  /** Only tmux knows `ESC k title ESC \`. As `ESC _` it is a string that any terminal ignores. */
  private hideTitles(bytes: Buffer): Buffer {
    for (let at = -1; (at = bytes.indexOf(LETTER_K, at + 1)) >= 0;) {
      if ((bytes[at - 1] ?? this.lastByte) === ESC) bytes[at] = UNDERSCORE;
    }
    this.lastByte = bytes.at(-1) ?? this.lastByte;
    return bytes;
  }
}

/** Line editors switch the mode at every prompt, so the end of the output tells. */
function usesBracketedPaste(spool: Spool): boolean {
  const { bytes } = spool.read(Math.max(0, spool.extent().totalBytes - 16_384), 32_768);
  return bytes.lastIndexOf('\x1b[?2004h') > bytes.lastIndexOf('\x1b[?2004l');
}
