import type { Divergence, LoopFrame, ValidParams } from '../../../protocol';
import type { CallContext } from '../context';
import { IgnoreRules } from './ignoreRules';
import { notesOn } from './notes';
import { each, together, type Pair } from './pair';
import { Search, type Finding } from './search';
import type { Side } from './side';
import { Sources } from './sources';
import { PairWalker } from './pairWalker';
import { verdictOn, type Verdict } from './verdict';
import { Walker } from './walker';

/** A move that takes both sides this share of the budget may never end, so it is made finer. */
const STUCK_SHARE = 1 / 5;
const MAX_TIMER_MS = 2 ** 31 - 1;

export type DiffParams = ValidParams<'diff'>;

export interface Budget {
  from: number;
  ms: number;
}

/** One `diff` of two sides: the search within its budget, and the answer. */
export class Investigation {
  readonly sources = new Sources((files) => this.rules.addOwnPaths(files));
  private readonly halt = new AbortController();
  private readonly rules: IgnoreRules;
  private pairWalker!: PairWalker;
  private search!: Search;

  constructor(
    private readonly programs: Pair<string>,
    private readonly params: DiffParams,
    private readonly context: Pick<CallContext, 'signal' | 'progress'>,
    private readonly budget: Budget,
  ) {
    this.rules = new IgnoreRules(params);
    this.rules.addOwnPaths(programs);
  }

  /** Aborts when the time runs out or the caller gives up. The sides must then stop. */
  get halted(): AbortSignal {
    return this.halt.signal;
  }

  /** The answer has `stacks` if both sides were left paused at the line to blame. */
  async run(sides: Pair<Side>): Promise<Divergence> {
    const hangLimits = {
      aloneMs: this.params.hangAfter * 1000,
      bothMs: this.budget.ms * STUCK_SHARE,
    };
    const walkers = each((side) => new Walker(sides[side]));
    this.pairWalker = new PairWalker(walkers, this.sources, this.rules, hangLimits);
    const stop = () => this.halt.abort();
    this.context.signal.throwIfAborted();
    this.context.signal.addEventListener('abort', stop);
    let stacks: Pair<LoopFrame[]> | undefined;
    try {
      const verdict = verdictOn(await this.searchInTime(), this.search, this.pairWalker);
      const notes = notesOn(verdict, this.search, this.pairWalker);
      stacks = await this.pauseAt(verdict);
      return this.answer(verdict, notes, stacks);
    } finally {
      this.context.signal.removeEventListener('abort', stop);
      if (!stacks && this.params.sessions) await together((side) => sides[side].abandon());
    }
  }

  /** Searches within the budget. Gives undefined if the time ran out. */
  private async searchInTime(): Promise<Finding | undefined> {
    const left = this.budget.from + this.budget.ms - performance.now();
    const timer = setTimeout(() => this.halt.abort(), Math.min(left, MAX_TIMER_MS));
    try {
      const finding = await this.searchOnce(!this.params.rawHeap);
      // The patterns in the heap may be what made a flaw of both programs fatal.
      const bothCrash = finding.outcome === 'agreed' && finding.interval.ends.left?.signal;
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
      this.pairWalker,
      this.rules,
      { exhaustive, limit, scrub },
      this.context.progress,
    );
    return this.search.run();
  }

  private async pauseAt({ points }: Verdict): Promise<Pair<LoopFrame[]> | undefined> {
    if (!points) return undefined;
    this.context.progress({ message: 'Found it. Running both to that line.' });
    if (!(await this.pairWalker.rewind(points, { ...this.search.options, stay: true })))
      return undefined;
    return together((side) =>
      Promise.all(
        this.pairWalker.stacks[side].map((frame) =>
          this.withCounters(this.pairWalker.walkers[side].side, frame),
        ),
      ),
    );
  }

  /** Adds each loop's counters, by which people know an iteration better than by its number. */
  private async withCounters(side: Side, frame: LoopFrame): Promise<LoopFrame> {
    if (!frame.loops) return frame;
    const variables = await side.locals(frame.level);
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
      runs: this.pairWalker.runs,
      comparisons: this.pairWalker.comparisons,
      seconds: Math.round(performance.now() - this.budget.from) / 1000,
    };
  }
}
