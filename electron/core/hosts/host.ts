import type { HostName, PaneName, Result } from '../../../protocol';
import type { Spool } from '../output/spool';
import type { Env, Paths } from '../../platform/paths';
import type { Placement } from './placement';

/** The size of a pane until somebody asks for another. */
export const DEFAULT_SIZE: Size = { cols: 120, rows: 36 };

export interface HostContext {
  readonly env: Env;
  readonly paths: Paths;
}

export interface Size {
  cols: number;
  rows: number;
}

export interface LaunchRequest {
  /** Program and arguments; never passed through a shell. */
  command: string[];
  cwd: string;
  /** The whole environment of the command. */
  env: Env;
  title: string;
  /** Also open a pane whose terminal a debugged program can take over. */
  programPane?: boolean;
  /** The command may print a lot just before it exits. On tmux, keeping that costs a process. */
  linger?: boolean;
  /** Keep out of the user's own tmux window. */
  detached?: boolean;
}

export function panesOf(request: LaunchRequest): PaneName[] {
  return request.programPane ? ['main', 'program'] : ['main'];
}

export interface Launched {
  placement: Placement;
  /** The process that runs `command`. */
  pid: number;
  programTty?: string;
}

export interface Exit {
  code?: number;
  signal?: string;
}

export interface Screen extends Size {
  /** Wrapped lines are joined, and trailing blank lines dropped. */
  text: string;
  /** The whole line that the cursor is on, without trailing blanks. */
  cursorLine: string;
  /** The program has asked for the other encoding of the arrow keys. */
  applicationCursor: boolean;
}

export interface MirrorListener {
  /** Reset the terminal to this size, then write `seed`: scrollback, screen, cursor and modes. */
  reset(seed: Uint8Array, cols: number, rows: number): void;
  data(bytes: Uint8Array): void;
  /** The pane is gone. */
  closed(): void;
}

/** A live view of a pane. It only has to be current: the spool is what is complete. */
export interface Mirror {
  write(bytes: Uint8Array): void;
  /** Asks for a size. A person's attached client wins; `reset` tells what came of it. */
  resize(cols: number, rows: number): void;
  /** Drops output, without slowing the program, until `resume` seeds the view again. */
  pause(): void;
  resume(): void;
  close(): void;
}

/** The panes of one session. They outlive this object and the process that made them. */
export interface Terminal {
  screen(pane: PaneName, history?: number): Promise<Screen>;
  /** Reaches the program even while the pane is in copy mode. */
  send(pane: PaneName, bytes: Uint8Array): Promise<void>;
  /** Gives the size that came of it: a person's own window is never resized. */
  resize(pane: PaneName, size: Size): Promise<Size>;
  /** Everything that the pane has printed. */
  spool(pane: PaneName): Promise<Spool>;
  /** Settles when the spool's writer has been handed all that was printed before the call. */
  drain(pane: PaneName, signal: AbortSignal): Promise<void>;
  mirror(pane: PaneName, listener: MirrorListener): Promise<Mirror>;
  /** Makes the pane the current one, and tells whether a person is attached to see it. */
  focus(pane: PaneName): Promise<Result<'focus'>>;
  /** How the main command ended, or undefined while it runs. Empty if its pane has vanished. */
  exit(): Promise<Exit | undefined>;
  /** Settles after the command's last output can be read. */
  waitForExit(signal?: AbortSignal): Promise<Exit>;
  /** Runs a new command in the main pane once the old one has ended, keeping the output. */
  relaunch(request: LaunchRequest): Promise<Launched>;
  /** Ends the processes and removes the panes, spools and sockets, in bounded time. */
  close(how: 'gracefully' | 'now'): Promise<void>;
}

/** Gives terminals. It knows nothing of what runs in them. */
export interface Host {
  readonly name: HostName;
  /** Output is spooled from its first byte. Leaves nothing behind if it fails. */
  launch(sessionId: string, request: LaunchRequest): Promise<Launched>;
  /** Removes what a launch left if its process was killed before it could store a placement. */
  abandon(sessionId: string): Promise<void>;
  open(sessionId: string, placement: Placement): Terminal;
}
