// The adapter's own reads. They show in the pane, so each is typed once between two commands.
import { isDeepStrictEqual } from 'node:util';
import { DriverError, type Breakpoint, type Snapshot, type Value } from '../../../protocol';
import type { Format, Stop } from '../../../protocol';
import type { Dialogue } from './dialogue';
import type { Extractor } from './extract';
import type { Profile } from './profile';
import { fill } from './template';
import { formatted, ValueTrees } from './values/trees';

/** Frames are asked for in blocks, so that a snapshot and the first page share one read. */
const FRAME_BLOCK = 64;
const SNAPSHOT_FRAMES = 20;

export class Inspector {
  /** As last listed. */
  breakpoints: Breakpoint[] = [];
  /** What the debugger printed for our read, if that is the last thing that it was given. */
  lastAnswer?: string;
  /** Absent if the profile's values are only summaries. */
  readonly trees?: ValueTrees;
  private readonly answers = new Map<string, string>();

  constructor(
    private readonly profile: Profile,
    private readonly dialogue: Dialogue,
    private readonly extract: Extractor,
    private readonly onBreakpoints: (breakpoints: Breakpoint[]) => void,
    stop: () => Stop,
  ) {
    const prompt = { read: this.read.bind(this), error: extract.error.bind(extract) };
    this.trees = profile.values && new ValueTrees(profile.values, prompt, stop);
  }

  /** A command has been entered, so anything may have changed. */
  forget({ keepsAnswers = false }): void {
    if (!keepsAnswers) this.answers.clear();
    this.lastAnswer = undefined;
  }

  async read(command: string): Promise<string> {
    const known = this.answers.get(command);
    if (known !== undefined) return known;
    const { output, interrupts } = await this.dialogue.ask(command);
    if (interrupts > 0) throw new DriverError('cancelled', `\`${command}\` was interrupted.`);
    if (!this.dialogue.current) this.answers.set(command, (this.lastAnswer = output));
    return output;
  }

  /** At least `count` frames, if there are that many. */
  async stack(count = 1): Promise<ReturnType<Extractor['frames']>> {
    const { backtrace } = this.profile;
    const values = { count: Math.ceil(count / FRAME_BLOCK) * FRAME_BLOCK };
    return this.extract.frames(backtrace ? await this.read(fill(backtrace.command, values)) : '');
  }

  async locals(format?: Format): Promise<Value[]> {
    if (this.trees) return this.trees.locals(format);
    const { locals } = this.profile;
    const variables = locals ? this.extract.variables(await this.read(locals.command)) : [];
    return variables.map((variable) => formatted(variable, format));
  }

  async snapshot(): Promise<Snapshot> {
    const { frames } = await this.stack();
    return {
      frames: frames.slice(0, SNAPSHOT_FRAMES),
      moreFrames: frames.length > SNAPSHOT_FRAMES,
      variables: await this.locals(),
      registers: [],
    };
  }

  async listBreakpoints(): Promise<Breakpoint[]> {
    if (!this.profile.breakpoints) return [];
    const listed = this.extract.breakpoints(await this.read(this.profile.breakpoints.list));
    if (!isDeepStrictEqual(listed, this.breakpoints)) this.onBreakpoints(listed);
    return (this.breakpoints = listed);
  }
}
