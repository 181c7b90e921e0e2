/** Lines of scrollback in a seed. */
export const FULL_HISTORY = 10_000;
const BRIEF_HISTORY = 100;

/** More than this many bytes in one frame is a flood. */
const FLOOD_BYTES = 128 << 10;
const FRAME_MS = 100;
const QUIET_MS = 300;

export interface Feed {
  /** Seeds the view, with this many lines of scrollback, and then streams to it. */
  start(history: number): void;
  stop(): void;
}

/**
 * Decides when a mirror streams. In a flood nobody can read the text anyway, so the view gets a
 * cheap picture of the screen every frame, and its scrollback once the pane has gone quiet.
 */
export class Pacer {
  private held = false;
  private frameStart = 0;
  private frameBytes = 0;
  private rest?: NodeJS.Timeout;
  private quiet?: NodeJS.Timeout;

  constructor(private readonly feed: Feed) {}

  saw(bytes: number): void {
    this.quiet?.refresh();
    const now = performance.now();
    if (now - this.frameStart > FRAME_MS) [this.frameStart, this.frameBytes] = [now, 0];
    this.frameBytes += bytes;
    if (this.frameBytes > FLOOD_BYTES) this.skipFrame();
  }

  skipFrame(): void {
    if (this.held) return;
    this.cancel();
    this.feed.stop();
    this.rest = setTimeout(() => this.catchUp(), FRAME_MS);
  }

  /** Seeds the view in full, unless the viewer has paused it. */
  refresh(): void {
    this.cancel();
    if (!this.held) this.feed.start(FULL_HISTORY);
  }

  pause(): void {
    this.cancel();
    if (!this.held) this.feed.stop();
    this.held = true;
  }

  resume(): void {
    if (!this.held) return;
    this.held = false;
    this.catchUp();
  }

  cancel(): void {
    clearTimeout(this.rest);
    clearTimeout(this.quiet);
    this.quiet = undefined;
  }

  private catchUp(): void {
    this.quiet = setTimeout(() => this.refresh(), QUIET_MS);
    this.feed.start(BRIEF_HISTORY);
  }
}
