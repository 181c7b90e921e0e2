import type { Divergence, LoopFrame, ValidParams } from '../../../protocol';
import type { CallContext } from '../context';
import { Leniency } from './leniency';
import { translateLocation } from './locations';
import { notesOn } from './notes';
import { each, together, type Pair, type SideName } from './pair';
import { Search, type Finding } from './search';
import { Side } from './side';
import { Sources } from './sources';
import { Tandem } from './tandem';
import { verdictOn, type Verdict } from './verdict';

/** A move that takes both sides this share of the budget may never end, so it is made finer. */
const STUCK_SHARE = 1 / 5;
const MAX_TIMER_MS = 2 ** 31 - 1;

export type DiffParams = ValidParams<'diff'>;

interface Budget {
  from: number;
  ms: number;
}

/** One `diff` of two sessions: the search within its budget, and the answer. */
export class Investigation {
  private readonly halt = new AbortController();
  private readonly leniency: Leniency;
  private readonly sources: Sources;
  private tandem!: Tandem;
  private search!: Search;
  private programs!: Pair<string>;

  private constructor(
    private readonly sessions: Pair<string>,
    private readonly params: DiffParams,
    private readonly context: CallContext,
    private readonly budget: Budget,
  ) {
    this.leniency = new Leniency(params);
    this.sources = new Sources((files) => this.leniency.addOwnPaths(files));
  }

  static async prepare(
    sessions: Pair<string>,
    params: DiffParams,
    context: CallContext,
    budget: Budget,
  ): Promise<Investigation> {
    const { core } = context;
    const made = new Investigation(sessions, params, context, budget);
    const { leniency, sources, halt } = made;
    const statuses = await together((side) => core.call('info', { session: sessions[side] }));
    made.programs = each((side) => statuses[side].program ?? params[side]);
    leniency.addOwnPaths(made.programs);
    const { checkpoint, hangAfter } = params;
    const checkpoints = checkpoint
      ? await translateLocation(core, sessions, checkpoint, sources)
      : undefined;
    const sides = each((side) => new Side(core, sessions[side], halt.signal, checkpoints?.[side]));
    const patience = { aloneMs: hangAfter * 1000, bothMs: budget.ms * STUCK_SHARE };
    made.tandem = new Tandem(sides, sources, leniency, patience);
    return made;
  }

  async run(): Promise<Divergence> {
    const stop = () => this.halt.abort();
    this.context.signal.throwIfAborted();
    this.context.signal.addEventListener('abort', stop);
    let stacks: Pair<LoopFrame[]> | undefined;
    try {
      const verdict = verdictOn(await this.searchInTime(), this.search, this.tandem);
      const notes = notesOn(verdict, this.search, this.tandem);
      stacks = await this.pauseAt(verdict);
      return this.answer(verdict, notes, stacks);
    } finally {
      this.context.signal.removeEventListener('abort', stop);
      if (!stacks && this.params.sessions)
        await together((side) => this.tandem.sides[side].abandon());
    }
  }

  /** Undefined if the time ran out. */
  private async searchInTime(): Promise<Finding | undefined> {
    const left = this.budget.from + this.budget.ms - performance.now();
    const timer = setTimeout(() => this.halt.abort(), Math.min(left, MAX_TIMER_MS));
    try {
      const finding = await this.searchOnce(!this.params.rawHeap);
      // The patterns in the heap may be what made a flaw of both programs fatal.
      const bothCrash = finding.outcome === 'agreed' && finding.stride.ends.left?.signal;
      return bothCrash && !this.params.rawHeap ? await this.searchOnce(false) : finding;
    } catch (error) {
      if (this.halt.signal.aborted && !this.context.signal.aborted) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  private searchOnce(scrub: boolean): Promise<Finding> {
    const { exhaustive, limit } = this.params;
    this.search = new Search(
      this.tandem,
      this.leniency,
      { exhaustive, limit, scrub },
      this.context.progress,
    );
    return this.search.run();
  }

  private async pauseAt({ marks }: Verdict): Promise<Pair<LoopFrame[]> | undefined> {
    if (!marks) return undefined;
    this.context.progress({ message: 'Found it. Running both to that line.' });
    if (!(await this.tandem.rewind(marks, { ...this.search.options, stay: true })))
      return undefined;
    return together((side) =>
      Promise.all(this.tandem.stacks[side].map((frame) => this.withCounters(side, frame))),
    );
  }

  /** People know an iteration by its counter, more than by its number. */
  private async withCounters(side: SideName, frame: LoopFrame): Promise<LoopFrame> {
    if (!frame.loops) return frame;
    const { core, signal } = this.context;
    const { variables } = await core.call(
      'locals',
      { session: this.sessions[side], frame: frame.level },
      { signal },
    );
    const loops = frame.loops.map((loop) => {
      const names: string[] =
        this.sources.line({ file: frame.file, line: loop.line })?.match(/\w+/g) ?? [];
      const counters = variables.filter(
        ({ kind, name }) => kind === 'integer' && names.includes(name),
      );
      return {
        ...loop,
        counters: Object.fromEntries(counters.map(({ name, value }) => [name, value])),
      };
    });
    return { ...frame, loops };
  }

  private answer(verdict: Verdict, notes: string[], stacks?: Pair<LoopFrame[]>): Divergence {
    const { outcome, kind, summary, differences, then } = verdict;
    const frames = each((side) => {
      const [blamed, top] = [verdict[side], stacks?.[side][0]];
      return top && blamed && !verdict.isDeclaration ? { ...top, line: blamed.line } : blamed;
    });
    return {
      diverged: outcome === 'diverged',
      ...{ outcome, kind, summary, ...frames, differences, then, stacks, notes },
      source: frames.left && frames.right && each((side) => this.sources.line(frames[side]!)),
      unstable: this.search.unstable,
      programs: this.programs,
      sessions: stacks && !this.params.close ? this.sessions : undefined,
      runs: this.tandem.runs,
      comparisons: this.tandem.comparisons,
      seconds: Math.round(performance.now() - this.budget.from) / 1000,
    };
  }
}
