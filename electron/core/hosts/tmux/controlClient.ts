import { spawn, type ChildProcess } from 'node:child_process';
import type { Writable } from 'node:stream';
import { logSwallowed, swallow } from '../../../platform/log';
import { ControlParser, quote, type ControlEvents } from './controlParser';
import type { TmuxServer } from './server';

export type ControlCommand = (string | Uint8Array)[];
/** The lines that each command printed, or undefined if one failed. */
export type Replies = Buffer[][] | undefined;

export interface ControlListener extends Omit<ControlEvents, 'reply'> {
  ended(): void;
}

/** These tell our clients from a person's. */
export const CLIENT_FLAGS = ['ignore-size', 'pause-after=2'];

/**
 * Runs its arguments from the first line on descriptor 3 until that closes, as it does even when we
 * are killed. A control client that nobody reads would freeze the pane's program.
 */
const GUARD = `read line <&3 || exit
exec 4<&0; "$@" <&4 3<&- 4<&- &
exec <&- >&- 4<&-; read line <&3; kill -9 $!; wait`;

/** A control-mode connection to one tmux session. It is always drained. */
export class ControlClient {
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;
  private readonly waiting: { marker: string; done: (replies: Replies) => void }[] = [];
  private replies: Buffer[][] = [];
  private sent = 0;
  private closed = false;

  /** `session` must not name a window or a pane: attaching would select it. */
  constructor(
    private readonly server: TmuxServer,
    session: string,
    listener: ControlListener,
  ) {
    const attach = ['-N', '-C', 'attach-session', '-E', '-f', CLIENT_FLAGS.join(), '-t', session];
    this.child = spawn('/bin/sh', ['-c', GUARD, 'sh', ...server.client, ...attach], {
      env: { ...server.env, TMUX: undefined },
      cwd: '/',
      stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
      detached: true,
    });
    const end = () => {
      if (this.closed) return;
      this.close();
      listener.ended();
    };
    const parser = new ControlParser({
      output: (pane, bytes) => this.closed || listener.output(pane, bytes),
      reply: (lines, failed) => this.onReply(lines, failed),
      notification: (name, argument) => {
        if (name === 'session-changed') this.child.stdin?.uncork();
        if (name === 'exit') end();
        else if (!this.closed) listener.notification(name, argument);
      },
    });
    // tmux may run a waiting command ahead of the attach itself, and then has no client for it.
    this.child.stdin?.cork();
    const fail = (error: unknown) => logSwallowed('tmux: control client', error) ?? end();
    this.child.on('error', fail);
    this.child.stdin?.on('error', fail);
    this.child.stdout?.on('data', (chunk: Buffer) => parser.push(chunk)).on('close', end);
    this.exited = new Promise((resolve) => this.child.on('exit', resolve).on('error', resolve));
    void server.lock.during('attaching', () => this.start()).catch(fail);
  }

  /**
   * Runs the commands with no pane output between them. `done` is called before any later output
   * is passed on, which a promise would be too late for; it is never called once the client has ended.
   */
  run(commands: ControlCommand[], done?: (replies: Replies) => void): void {
    if (this.closed || commands.length === 0) return;
    // Nested commands reply too, so the replies cannot simply be counted.
    const marker = `gdb-driver-done-${++this.sent}`;
    if (done) this.waiting.push({ marker, done });
    const line = (done ? [...commands, ['display-message', '-p', marker]] : commands)
      .map((command) => command.map(quote).join(' '))
      .join(' ; ');
    this.child.stdin?.write(`${line}\n`);
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.waiting.length = 0;
    const hangUp = () => {
      for (const stream of this.child.stdio) stream?.destroy();
      return this.exited;
    };
    void this.server.lock
      .during('announcing', hangUp)
      .catch((error) => logSwallowed('tmux: hang up', error) ?? hangUp());
  }

  /** Settles once tmux has taken the client in, or turned it away. */
  private async start(): Promise<void> {
    if (this.closed) return;
    (this.child.stdio[3] as Writable).on('error', swallow('tmux: control start')).write('\n');
    await new Promise((resolve) => this.child.stdout?.once('data', resolve).once('close', resolve));
  }

  private onReply(lines: Buffer[], failed: boolean): void {
    if (this.waiting.length === 0) return;
    const only = lines.length === 1 ? lines[0]!.toString() : '';
    if (failed || only === this.waiting[0]?.marker) {
      const replies = this.replies;
      this.replies = [];
      this.waiting.shift()?.done(failed ? undefined : replies);
    } else if (!/^gdb-driver-done-\d+$/.test(only)) {
      this.replies.push(lines);
    }
  }
}

export function textOf(replies: Buffer[][]): string {
  return replies.flat().join('\n');
}
