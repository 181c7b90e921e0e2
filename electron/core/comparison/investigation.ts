import type { Divergence, LoopFrame, ValidParams } from '../../../protocol';
import { MAX_TIMER_MS } from '../../platform/deadline';
import type { CallContext } from '../context';
import { chainFrom } from './chain';
import { IgnoreRules } from './ignoreRules';
import { withCounters } from './loops';
import { notesOn } from './notes';
import { each, together, type Pair } from './pair';
import { Search, type Finding, type Scope } from './search';
import type { Side } from './side';
import { Sources } from './sources';
import type { SourceTexts } from './sourceTexts';
import { PairWalker } from './pairWalker';
import { verdictOn, type Verdict } from './verdict';
import { Walker } from './walker';

/** A move that takes both sides this share of the budget may never end, so it is made finer. */
const STUCK_SHARE = 1 / 5;

export type DiffParams = ValidParams<'diff'>;

export interface Budget {
  from: number;
  ms: number;
}

/** What the experiments know of the cause. */
export interface Focus {
  /** Without it, the search is for the first difference, which may well be the cause. */
  scope?: Scope;
  /** Whether a verdict is about that cause. No other is worth pausing at. */
  fits(verdict: Verdict): boolean;
}

/** One `diff` of two sides: the search within its budget, and the answer. */
export class Investigation {
  readonly sources: Sources;
  private readonly halt = new AbortController();
  private readonly rules: IgnoreRules;
  private pairWalker!: PairWalker;
  private search!: Search;

  constructor(
    private readonly programs: Pair<string>,
    private readonly params: DiffParams,
    private readonly context: Pick<CallContext, 'signal' | 'progress'>,
    private readonly budget: Budget,
    private readonly focus?: Focus,
    texts?: SourceTexts,
  ) {
    this.sources = new Sources((files) => this.rules.addOwnPaths(files), texts);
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
      const notes = this.focus ? [] : notesOn(verdict, this.search, this.pairWalker);
      if (this.focus && !this.focus.fits(verdict)) return this.answer(verdict, notes);
      const spreads = this.focus && verdict.kind === 'data';
      const chain = spreads ? await chainFrom(this.pairWalker) : undefined;
      stacks = await this.pauseAt(verdict);
      return { ...this.answer(verdict, notes, stacks), chain };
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
      this.focus?.scope,
    );
    return this.search.run();
  }

  private async pauseAt({ points }: Verdict): Promise<Pair<LoopFrame[]> | undefined> {
    if (!points) return undefined;
    this.context.progress({ message: 'Found it. Running both to that line.' });
    if (!(await this.pairWalker.rewind(points, { ...this.search.options, stay: true })))
      return undefined;
    const { walkers, stacks } = this.pairWalker;
    return together((side) => withCounters(walkers[side].side, stacks[side], this.sources));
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
