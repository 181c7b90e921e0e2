// Builds a commit and judges it. Verdicts are kept on disk, so that a search can be resumed.
import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { DriverError, type ValidParams } from '../../../protocol';
import { writeAtomically } from '../../platform/files';
import { logSwallowed } from '../../platform/log';
import type { CallContext } from '../context';
import { Judge, type Behaviour, type Verdict } from './behaviour';
import type { Shell } from './shell';
import type { Workspace } from './workspace';

const Saved = z.object({
  version: z.literal(1),
  verdicts: z.record(z.string(), z.enum(['good', 'bad', 'skip'])),
});
const CANNOT_TEST = 125;
const FIRST_RUN_S = 300;
const SLOWER_BY = 10;
const REPEATS = 3;

/** An incremental build has misled, as one does whose rules leave out a header. */
export class StaleBuild extends Error {}

export class Trials {
  builds = 0;
  isIncremental = true;
  private verdicts: Record<string, Verdict> = {};
  private judge?: Judge;
  private runner?: string;
  private args: string[] = [];
  private patience = FIRST_RUN_S;
  /** In seconds, on the good commit. The first run may have had something to build. */
  private slowestTest = 0;
  /** What each tree was last built from. */
  private readonly built = new Map<string, string>();

  constructor(
    private readonly shell: Shell,
    private readonly workspace: Workspace,
    private readonly params: ValidParams<'bisect'> & { cwd: string },
    private readonly context: CallContext,
  ) {
    try {
      if (existsSync(this.file))
        this.verdicts = Saved.parse(JSON.parse(readFileSync(this.file, 'utf8'))).verdicts;
    } catch (error) {
      logSwallowed('bisect: saved verdicts', error);
    }
  }

  /** The program and its inputs, for a build in `tree`. Input files are the user's present ones. */
  launch(tree: string) {
    const { program, env, stdin, cwd } = this.params;
    const inTree = (path: string) => {
      const inner = relative(this.workspace.top, resolve(cwd, path));
      return inner.startsWith('..') ? resolve(cwd, path) : join(tree, inner);
    };
    const folder = inTree(cwd);
    return {
      ...{ program: inTree(program), args: this.args, env },
      ...{ cwd: existsSync(folder) ? folder : tree, stdin: stdin && resolve(cwd, stdin) },
    };
  }

  /** An argument may name a file to write, so those in the user's checkout lead to a copy. */
  async copyInputs(): Promise<void> {
    const { args = [], cwd } = this.params;
    this.args = [];
    for (const word of args) {
      const path = resolve(cwd, word);
      const isPath = isAbsolute(word) || (/[./]/.test(word) && existsSync(path));
      const copy = isPath ? await this.workspace.copyOf(path) : word;
      this.args.push(copy ?? (isAbsolute(word) ? word : path));
    }
  }

  /** Learns what good and bad look like. Returns whether they differ. */
  async calibrate(good: string, bad: string): Promise<boolean> {
    const seen: Behaviour[][] = [];
    const tested: Verdict[][] = [];
    this.clean(this.workspace.right);
    for (const [name, commit] of Object.entries({ good, bad })) {
      this.context.progress({ message: `Building the ${name} commit` });
      await this.require(commit, name, this.workspace.right);
      const runs = { seen: [] as Behaviour[], tested: [] as Verdict[] };
      for (let run = 0; run < REPEATS; run++) {
        if (this.params.test) runs.tested.push(await this.test(this.params.test, name === 'good'));
        else runs.seen.push(await this.observe(name === 'good'));
      }
      seen.push(runs.seen);
      tested.push(runs.tested);
    }
    if (!this.params.test) {
      const match = this.params.match === undefined ? undefined : new RegExp(this.params.match);
      const judge = (this.judge = new Judge(seen[0]![0]!, seen[1]![0]!, match));
      if (!judge.seesDifference) return false;
      tested.splice(0, 2, ...seen.map((runs) => runs.map((each) => judge.verdict(each))));
    }
    if (tested.some((runs) => new Set(runs).size > 1)) throw flaky('one build');
    if (tested[0]![0] === 'good') return tested[1]![0] === 'bad';
    throw new DriverError(
      'invalid_params',
      'The test fails on the good commit.',
      'Name an earlier one, or mend the test.',
    );
  }

  async verdict(commit: string): Promise<Verdict> {
    if (!this.verdicts[commit]) {
      this.verdicts[commit] = await this.tryOut(commit);
      writeAtomically(this.file, JSON.stringify({ version: 1, verdicts: this.verdicts }));
    }
    return this.verdicts[commit];
  }

  /** One wrong verdict would have led the whole search astray. */
  async confirm(commit: string, expected: Verdict): Promise<void> {
    const seen = new Set<Verdict>();
    for (let run = 0; run < REPEATS; run++) seen.add(await this.tryOut(commit));
    if (seen.size === 1 && seen.has(expected)) return;
    this.forgetVerdicts();
    throw seen.size === 1 && this.isIncremental
      ? new StaleBuild()
      : flaky(`commit ${commit.slice(0, 10)}`);
  }

  /** The next build in `tree` starts from nothing. */
  clean(tree: string): void {
    this.built.delete(tree);
    this.workspace.empty(tree);
  }

  /** From now on every build starts from nothing. */
  distrustBuilds(): void {
    this.isIncremental = false;
    this.forgetVerdicts();
  }

  async require(commit: string, name: string, tree: string): Promise<void> {
    const failure = await this.build(commit, tree);
    if (failure === undefined) return;
    throw new DriverError(
      'bad_program',
      `The ${name} commit does not build: ${failure}`,
      'The build command runs in a fresh checkout, and must make the program there.',
    );
  }

  async close(): Promise<void> {
    if (this.runner) await this.context.core.call('stop', { session: this.runner });
  }

  private get file(): string {
    return join(this.workspace.folder, 'verdicts.json');
  }

  private forgetVerdicts(): void {
    this.verdicts = {};
    writeAtomically(this.file, JSON.stringify({ version: 1, verdicts: {} }));
  }

  private async tryOut(commit: string): Promise<Verdict> {
    if ((await this.build(commit, this.workspace.right)) !== undefined) return 'skip';
    return this.params.test
      ? this.test(this.params.test, false)
      : this.judge!.verdict(await this.observe(false));
  }

  /** Gives why it failed, if it did. */
  private async build(commit: string, tree: string): Promise<string | undefined> {
    if (this.built.get(tree) === commit) return undefined;
    this.built.delete(tree);
    if (!this.isIncremental) this.workspace.empty(tree);
    this.builds++;
    await this.workspace.checkOut(commit, tree);
    const { cwd, program } = this.launch(tree);
    const { status, output } = await this.shell.line(this.params.build, cwd);
    if (status !== 0) return output || `its command exited with ${status}`;
    if (!existsSync(program)) return `its command did not make ${this.params.program}`;
    this.built.set(tree, commit);
    return undefined;
  }

  private async test(command: string, setsPace: boolean): Promise<Verdict> {
    const [{ cwd }, began] = [this.launch(this.workspace.right), performance.now()];
    const limit = setsPace ? Infinity : this.params.hangAfter + SLOWER_BY * this.slowestTest;
    const { status } = await this.shell.line(command, cwd, limit);
    if (setsPace) this.slowestTest = Math.max(this.slowestTest, (performance.now() - began) / 1000);
    return status === 0 ? 'good' : status === CANNOT_TEST ? 'skip' : 'bad';
  }

  private async observe(setsPace: boolean): Promise<Behaviour> {
    const { core, signal } = this.context;
    const launch = this.launch(this.workspace.right);
    const { gdb } = this.params;
    this.runner ??= (
      await core.call('spawn', { program: launch.program, gdb, noInit: true, detached: true })
    ).id;
    const params = {
      session: this.runner,
      launch,
      seconds: this.patience,
      timeout: 2 * FIRST_RUN_S + this.patience,
    };
    const behaviour = await core.call('observe', params, { signal });
    if (setsPace) this.patience = this.params.hangAfter + SLOWER_BY * behaviour.seconds;
    return behaviour;
  }
}

const flaky = (what: string) =>
  new DriverError(
    'not_repeatable',
    `The result is flaky: ${what} was good in one run and not in another.`,
    'Give a test command that runs the program often enough to be sure.',
  );
