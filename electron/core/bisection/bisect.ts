// From "it worked at that commit" to the commit, its hunks and a paused debugger.
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DriverError, type Bisection, type Hunk, type ValidParams } from '../../../protocol';
import { within } from '../../platform/deadline';
import type { CallContext } from '../context';
import type { Verdict } from './behaviour';
import { Changes, fewest } from './hunks';
import { Shell } from './shell';
import { StaleBuild, Trials } from './trials';
import { Workspace } from './workspace';

const DEFAULT_BUDGET_S = 4 * 3600;
/** Few subsets of a large rewrite build, so reducing one could take hours. */
const MAX_TRIES = 100;

type Params = ValidParams<'bisect'>;

export async function bisect(params: Params, outer: CallContext): Promise<Bisection> {
  const seconds = params.timeout ?? DEFAULT_BUDGET_S;
  const found = await within(seconds, outer.signal, (signal) =>
    search(params, { ...outer, signal }),
  );
  if (found) return found;
  const hint = 'Start it again, and it goes on from there.';
  throw new DriverError('timeout', `The bisection took over ${seconds} s.`, hint);
}

async function search(params: Params, context: CallContext): Promise<Bisection> {
  const { core, signal } = context;
  requireValid(params.match);
  const cwd = resolve(core.cwd, params.cwd ?? '.');
  const shell = new Shell(core.env, signal);
  const ask = async (args: string[], problem: string, hint: string) => {
    const { status, stdout } = await shell.tryGit(cwd, ['rev-parse', ...args]);
    if (status !== 0) throw new DriverError('not_found', problem, hint);
    return stdout.toString().trimEnd();
  };
  const commitOf = (name: string) =>
    ask(
      ['--verify', '--end-of-options', `${name}^{commit}`],
      `There is no commit ${name}.`,
      'Give a tag, a branch or a hash.',
    );
  const top = await ask(
    ['--show-toplevel'],
    `${cwd} is not in a git repository.`,
    "Start from the project's folder.",
  );
  const [good, head] = [await commitOf(params.good), await commitOf(params.bad ?? 'HEAD')];

  const { build, test, match, program, args, env, stdin } = params;
  const question = [cwd, good, head, build, test, match, program, args, env, stdin];
  const workspace = await Workspace.open(shell, top, join(core.paths.state, 'bisect'), question);
  const trials = new Trials(shell, workspace, { ...params, cwd }, context);
  try {
    const bad = params.bad ? head : await workspace.snapshot(head);
    await trials.copyInputs();
    const attempt = async () =>
      (await trials.calibrate(good, bad))
        ? new Narrowing(shell, workspace, trials, context).run(good, bad, params)
        : undefined;
    let found = await attempt().catch((error) => {
      if (!(error instanceof StaleBuild)) throw error;
    });
    // Two ends may also seem the same because nothing was rebuilt.
    if (!found) {
      trials.distrustBuilds();
      found = (await attempt()) ?? { hunks: [], notes: [] };
    }
    // Paused sessions need their builds. Otherwise nothing is left to resume.
    if (!found.divergence?.sessions) rmSync(workspace.folder, { recursive: true, force: true });
    const isUncommitted = bad !== head && found.commit?.sha === bad;
    return { ...found, uncommitted: isUncommitted || undefined, builds: trials.builds };
  } finally {
    workspace.release();
    await trials.close();
  }
}

function requireValid(match: string | undefined): void {
  try {
    new RegExp(match ?? '');
  } catch (error) {
    throw new DriverError('invalid_params', (error as Error).message, 'Give a regular expression.');
  }
}

class Narrowing {
  private readonly notes: string[] = [];

  constructor(
    private readonly shell: Shell,
    private readonly workspace: Workspace,
    private readonly trials: Trials,
    private readonly context: CallContext,
  ) {}

  async run(good: string, bad: string, params: Params): Promise<Omit<Bisection, 'builds'>> {
    const { workspace, trials, context } = this;
    const sha = await this.firstBad(good, bad);
    const parent = await this.goodBefore(sha, good);
    if (!trials.isIncremental)
      this.notes.push('Incremental builds gave no sound answer, so each was made from nothing.');
    await this.confirmAfresh(parent, 'good');
    await trials.confirm(sha, 'bad');

    const changes = new Changes(this.shell, workspace, parent);
    const all = await changes.upTo(sha);
    let tries = 0;
    const needed = await fewest(all, async (part) => {
      if (++tries > MAX_TRIES) return false;
      context.progress({
        message: `Trying ${part.length} of the ${all.length} hunks of ${sha.slice(0, 10)}`,
      });
      return (await trials.verdict(await changes.commitOf(part))) === 'bad';
    });
    if (tries > MAX_TRIES)
      this.notes.push(`Fewer hunks may be enough: only ${MAX_TRIES} sets of them were tried.`);
    // The closer the two builds, the surer the search between them.
    const without = await changes.commitOf(all.filter((each) => !needed.includes(each)));
    const left = (await trials.verdict(without)) === 'good' ? without : parent;
    context.progress({ message: 'Building the two to compare' });
    if (needed.length < all.length) await this.confirmAfresh(await changes.commitOf(needed), 'bad');
    await this.confirmAfresh(sha, 'bad');
    trials.clean(workspace.left);
    await trials.require(left, 'last good', workspace.left);
    await trials.require(sha, 'first bad', workspace.right);
    const { program: right, ...inputs } = trials.launch(workspace.right);
    const { gdb, noInit, close, hangAfter } = params;
    const earlier = trials.launch(workspace.left);
    const pair = {
      left: earlier.program,
      leftCwd: earlier.cwd,
      right,
      gdb,
      noInit,
      close,
      hangAfter,
    };
    const options = { signal: context.signal, onProgress: context.progress };
    const divergence = await context.core
      .call('diff', { ...pair, ...inputs }, options)
      .catch((error) => {
        context.signal.throwIfAborted();
        this.notes.push(`The two builds could not be compared: ${DriverError.from(error).message}`);
        return undefined;
      });
    const hunks = needed.map(({ file, start, count }) => ({ file, start, count }));
    const patch = await changes.patch(without, sha);
    return { ...(await this.attribute(parent, sha, hunks)), patch, divergence, notes: this.notes };
  }

  /** The answer must not rest on what an earlier build has left. */
  private confirmAfresh(commit: string, expected: Verdict): Promise<void> {
    this.trials.clean(this.workspace.right);
    return this.trials.confirm(commit, expected);
  }

  /** git chooses each commit to try. Where some cannot be judged, gives the first that is bad. */
  private async firstBad(good: string, bad: string): Promise<string> {
    const { workspace } = this;
    const step = async (...args: string[]) => {
      const { stdout, stderr } = await this.shell.tryGit(workspace.right, ['bisect', ...args]);
      return Buffer.concat([stdout, stderr]).toString();
    };
    await step('reset', 'HEAD');
    let said = await step('start', '--no-checkout', bad, good);
    while (said.includes('Bisecting: ')) {
      const commit = await workspace.git('rev-parse', 'BISECT_HEAD');
      const left = Number(
        await workspace.git(
          'rev-list',
          '--count',
          'refs/bisect/bad',
          '--not',
          '--glob=refs/bisect/good-*',
        ),
      );
      const subject = await workspace.git('log', '-1', '--format=%h %s', commit);
      this.context.progress({ message: `${left} commits left; trying ${subject}` });
      said = await step(await this.trials.verdict(commit), commit);
    }
    if (/first '?bad'? commit/.test(said)) return workspace.git('rev-parse', 'refs/bisect/bad');
    throw new DriverError(
      'invalid_params',
      `git cannot bisect this: ${said.trim()}`,
      'The good commit should be an ancestor of the bad one.',
    );
  }

  /** Its parent, unless that cannot be judged. */
  private async goodBefore(sha: string, good: string): Promise<string> {
    const line = await this.workspace.git('rev-list', '--first-parent', `${sha}^`, `^${good}`);
    for (const commit of line.split('\n').filter(Boolean))
      if ((await this.trials.verdict(commit)) === 'good') return commit;
    return good;
  }

  /** Among commits that could not be judged, the one that wrote the hunks is to blame. */
  private async attribute(parent: string, bad: string, hunks: Hunk[]) {
    const { workspace } = this;
    const describe = async (sha: string) => ({
      sha,
      subject: await workspace.git('log', '-1', '--format=%s', sha),
    });
    const between = (await workspace.git('rev-list', '--first-parent', `${parent}..${bad}`)).split(
      '\n',
    );
    if (between.length === 1) return { commit: await describe(bad), hunks };
    const origins = [];
    for (const { file, start, count } of hunks.filter((each) => each.count > 0)) {
      const blamed = await workspace.git(
        'blame',
        '--porcelain',
        '-L',
        `${start},+1`,
        bad,
        '--',
        file,
      );
      const [sha, line] = blamed.split(' ');
      origins.push({ sha: sha!, hunk: { file, start: Number(line), count } });
    }
    const [sha, ...others] = new Set(origins.map((each) => each.sha));
    const isClear =
      sha && others.length === 0 && origins.length === hunks.length && between.includes(sha);
    this.notes.push(
      `${between.length - 1} of the commits here could not be built or judged. ${isClear ? 'This is the one that wrote these lines.' : 'The change may be from one of those.'}`,
    );
    return isClear
      ? { commit: await describe(sha), hunks: origins.map((each) => each.hunk) }
      : { commit: await describe(bad), hunks };
  }
}
