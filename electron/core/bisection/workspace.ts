// A private clone of the user's repository. Theirs is only ever read.
import { createHash } from 'node:crypto';
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { DriverError } from '../../../protocol';
import { identify, isAlive } from '../../platform/processIdentity';
import type { Shell } from './shell';

const KEPT_MS = 7 * 24 * 3600 * 1000;
const MAX_UNTRACKED_BYTES = 4 << 20;
/** With a fixed date, the same contents make the same commit, so a search can be resumed. */
const EPOCH = { GIT_AUTHOR_DATE: '@1 +0000', GIT_COMMITTER_DATE: '@1 +0000' };

export interface Entry {
  mode: string;
  object: string;
  file: string;
}

export class Workspace {
  /** Where each commit is built in turn, and where the last good build goes at the end. */
  readonly right: string;
  readonly left: string;
  private hasCopy = false;

  private constructor(
    private readonly shell: Shell,
    readonly top: string,
    readonly folder: string,
  ) {
    [this.left, this.right] = [join(folder, 'left'), join(folder, 'right')];
  }

  /** One for each `question`, so that asking again finds the builds and verdicts of last time. */
  static async open(
    shell: Shell,
    top: string,
    parent: string,
    question: unknown,
  ): Promise<Workspace> {
    const name = createHash('sha256')
      .update(JSON.stringify([top, question]))
      .digest('hex')
      .slice(0, 12);
    const workspace = new Workspace(shell, top, join(parent, name));
    mkdirSync(workspace.folder, { recursive: true, mode: 0o700 });
    for (const old of readdirSync(parent).filter((each) => each !== name))
      if (Date.now() - lstatSync(join(parent, old)).mtimeMs > KEPT_MS)
        rmSync(join(parent, old), { recursive: true, force: true });
    workspace.claim();
    await workspace.clone();
    return workspace;
  }

  git(...args: string[]): Promise<string> {
    return this.shell.git(this.right, args);
  }

  release(): void {
    rmSync(join(this.folder, 'owner'), { force: true });
  }

  /** The user's files as they are now, as a commit; or `head` itself, if they are the same. */
  async snapshot(head: string): Promise<string> {
    const listed = async (...flags: string[]) =>
      (await this.shell.git(this.top, ['ls-files', '-z', ...flags])).split('\0').filter(Boolean);
    // What a build left behind would keep ours from running.
    const isSource = (file: string) => {
      const status = lstatSync(join(this.top, file));
      return (
        status.isFile() &&
        status.size < MAX_UNTRACKED_BYTES &&
        !readFileSync(join(this.top, file)).includes(0)
      );
    };
    const untracked = (await listed('--others', '--exclude-standard')).filter(isSource);
    const committed = (await this.git('ls-tree', '-rz', '--name-only', head))
      .split('\0')
      .filter(Boolean);
    const input = [...new Set([...committed, ...(await listed()), ...untracked])].join('\0');
    return this.commit(head, 'Uncommitted changes', (env) => {
      const outside = { ...env, GIT_DIR: join(this.right, '.git'), GIT_WORK_TREE: this.top };
      return this.shell.git(this.top, ['update-index', '--add', '--remove', '-z', '--stdin'], {
        env: outside,
        input,
      });
    });
  }

  /**
   * Where `path` is in a copy of the user's present files, unless it lies outside their checkout.
   * The copy has the other files too, since one input may refer to another.
   */
  async copyOf(path: string): Promise<string | undefined> {
    const [inner, root] = [relative(this.top, path), join(this.folder, 'inputs')];
    if (inner.split('/')[0] === '..') return undefined;
    const copy = (name: string, depth: number) => {
      const [from, to] = [join(this.top, name), join(root, name)];
      // A link is followed, since a write through its copy would reach the user's file.
      const status = existsSync(from) ? statSync(from) : undefined;
      if (status?.isFile() && !existsSync(to)) {
        mkdirSync(dirname(to), { recursive: true });
        copyFileSync(from, to, constants.COPYFILE_FICLONE);
      } else if (status?.isDirectory() && (depth === 0 || !lstatSync(from).isSymbolicLink())) {
        mkdirSync(to, { recursive: true });
        for (const each of readdirSync(from))
          if (each !== '.git' && join(from, each) !== this.folder)
            copy(join(name, each), depth + 1);
      }
    };
    if (!this.hasCopy) {
      rmSync(root, { recursive: true, force: true });
      const listed = await this.shell.git(this.top, ['ls-files', '-zco', '--exclude-standard']);
      for (const name of listed.split('\0').filter(Boolean)) copy(name, 1);
      this.hasCopy = true;
    }
    if (existsSync(dirname(path))) mkdirSync(dirname(join(root, inner)), { recursive: true });
    copy(inner, 0);
    return join(root, inner);
  }

  /** `parent` with these files changed. A mode of zero removes one. */
  withFiles(parent: string, entries: Entry[]): Promise<string> {
    const input = entries.map(({ mode, object, file }) => `${mode} ${object}\t${file}\0`).join('');
    return this.commit(parent, 'Some hunks', (env) =>
      this.shell.git(this.right, ['update-index', '-z', '--index-info'], { env, input }),
    );
  }

  /** Takes away all that builds have left in `tree`. A checkout brings the sources back. */
  empty(tree: string): void {
    for (const name of existsSync(tree) ? readdirSync(tree) : [])
      if (name !== '.git') rmSync(join(tree, name), { recursive: true, force: true });
  }

  async checkOut(commit: string, tree = this.right): Promise<void> {
    if (!existsSync(tree))
      await this.git('worktree', 'add', '-f', '--detach', '--no-checkout', tree, commit);
    await this.shell.git(tree, ['checkout', '-qf', '--detach', commit]);
    if (!existsSync(join(tree, '.gitmodules'))) return;
    const { stdout } = await this.shell.tryGit(tree, [
      'config',
      '-z',
      '-f',
      '.gitmodules',
      '--get-regexp',
      '\\.path$',
    ]);
    for (const [key, path] of stdout
      .toString()
      .split('\0')
      .filter(Boolean)
      .map((each) => each.split('\n'))) {
      // The user's own copy needs no network.
      const theirs = join(this.top, path!);
      if (existsSync(join(theirs, '.git')))
        await this.git('config', key!.replace(/path$/, 'url'), theirs);
    }
    await this.shell.tryGit(tree, ['submodule', 'update', '--init', '--recursive', '--force']);
  }

  private async commit(
    parent: string,
    subject: string,
    edit: (env: Record<string, string>) => Promise<unknown>,
  ) {
    const env = { GIT_INDEX_FILE: join(this.folder, 'index'), ...EPOCH };
    const git = (...args: string[]) => this.shell.git(this.right, args, { env });
    rmSync(env.GIT_INDEX_FILE, { force: true });
    await git('read-tree', parent);
    await edit(env);
    const tree = await git('write-tree');
    const isSame = tree === (await git('rev-parse', `${parent}^{tree}`));
    return isSame ? parent : git('commit-tree', '-p', parent, '-m', subject, tree);
  }

  private claim(): void {
    const file = join(this.folder, 'owner');
    const [pid, started] = existsSync(file) ? readFileSync(file, 'utf8').split(' ') : [];
    if (pid && isAlive({ pid: Number(pid), started })) {
      throw new DriverError(
        'busy',
        `Process ${pid} is making the same bisection.`,
        'Wait for it, or end it.',
      );
    }
    writeFileSync(file, `${process.pid} ${identify(process.pid).started}`);
  }

  private async clone(): Promise<void> {
    const ready = join(this.folder, 'cloned');
    if (!existsSync(ready)) {
      rmSync(this.right, { recursive: true, force: true });
      await this.shell.git(this.folder, [
        'clone',
        '-q',
        '--shared',
        '--no-checkout',
        this.top,
        this.right,
      ]);
      writeFileSync(ready, '');
    }
    // git shares no objects with a shallow clone, and in a linked worktree misses that it is one.
    const theirs = async (name: string) =>
      resolve(this.top, await this.shell.git(this.top, ['rev-parse', '--git-path', name]));
    const [shallow, ours] = [await theirs('shallow'), join(this.right, '.git')];
    writeFileSync(join(ours, 'objects/info/alternates'), `${await theirs('objects')}\n`);
    if (existsSync(shallow)) copyFileSync(shallow, join(ours, 'shallow'));
    else rmSync(join(ours, 'shallow'), { force: true });
    // A search that was killed may have left these.
    for (const lock of [
      'index.lock',
      'right/.git/index.lock',
      'right/.git/worktrees/left/index.lock',
    ])
      rmSync(join(this.folder, lock), { force: true });
  }
}
