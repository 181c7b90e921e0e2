// The smallest changes between two commits, and commits made of only some of them.
import type { Hunk } from '../../../protocol';
import type { Shell } from './shell';
import type { Entry, Workspace } from './workspace';

const PATCH_LINES = 200;
/** Whatever the user's git config says. */
const PLAIN_DIFF = ['--no-color', '--no-ext-diff', '--no-textconv'];

const isPlainFile = (mode: string) => mode.startsWith('100');

interface FileChange {
  before: Entry;
  after: Entry;
}

export interface Change extends Hunk {
  of: FileChange;
  /** The lines that it replaces, from 0. Absent where the file can only change as a whole. */
  replaces?: { from: number; count: number };
}

export class Changes {
  constructor(
    private readonly shell: Shell,
    private readonly workspace: Workspace,
    private readonly parent: string,
  ) {}

  async upTo(commit: string): Promise<Change[]> {
    const raw = await this.workspace.git(
      'diff-tree',
      '-r',
      '-z',
      '--no-renames',
      this.parent,
      commit,
    );
    const changes: Change[] = [];
    for (const [, oldMode, mode, oldObject, object, file] of raw.matchAll(
      /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)/g,
    )) {
      const before = { mode: oldMode!, object: oldObject!, file: file! };
      changes.push(
        ...(await this.within({ before, after: { mode: mode!, object: object!, file: file! } })),
      );
    }
    return changes;
  }

  /** The parent with only these made. */
  async commitOf(chosen: Change[]): Promise<string> {
    const entries: Entry[] = [];
    for (const of of new Set(chosen.map((each) => each.of))) {
      const own = chosen.filter((each) => each.of === of).sort((a, b) => b.start - a.start);
      if (!own[0]!.replaces) {
        entries.push(of.after);
        continue;
      }
      const [lines, later] = [await this.lines(of.before), await this.lines(of.after)];
      for (const { replaces, start, count } of own)
        lines.splice(replaces!.from, replaces!.count, ...later.slice(start - 1, start - 1 + count));
      const input = Buffer.from(lines.join(''), 'latin1');
      const object = await this.shell.git(this.workspace.right, ['hash-object', '-w', '--stdin'], {
        input,
      });
      entries.push({ ...of.after, object });
    }
    return this.workspace.withFiles(this.parent, entries);
  }

  async patch(from: string, to: string): Promise<string> {
    const text = await this.workspace.git('diff-tree', '-p', '-U1', ...PLAIN_DIFF, from, to);
    const lines = text.split('\n').filter((line) => !/^(diff|index) /.test(line));
    return lines.slice(0, PATCH_LINES).join('\n');
  }

  private async within(of: FileChange): Promise<Change[]> {
    const { before, after } = of;
    const isEdit = isPlainFile(before.mode) && isPlainFile(after.mode);
    const flags = ['-U0', '--inter-hunk-context=0', ...PLAIN_DIFF];
    const patch = isEdit
      ? await this.workspace.git('diff', ...flags, before.object, after.object)
      : '';
    const found = [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)];
    if (found.length === 0) {
      const count = isPlainFile(after.mode) ? (await this.lines(after)).length : 0;
      return [{ file: after.file, start: 1, count, of }];
    }
    return found.map(([, from, removed = '1', start, count = '1']) => ({
      ...{ file: after.file, start: Number(start), count: Number(count), of },
      // A side with no lines names the one before.
      replaces: { from: Number(from) - Number(removed !== '0'), count: Number(removed) },
    }));
  }

  /** Each byte is a character, so that any encoding survives. */
  private async lines({ object }: Entry): Promise<string[]> {
    const bytes = await this.shell.gitBytes(this.workspace.right, ['cat-file', 'blob', object]);
    return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
  }
}

type Suffices<T> = (part: T[]) => Promise<boolean>;

/** A part of `items`, which suffice together, from which none can be left out. */
export async function fewest<T>(items: T[], suffices: Suffices<T>): Promise<T[]> {
  let needed = await halved(items, suffices, []);
  // A hunk may have been kept for the sake of one that has gone since, as a declaration for its use.
  for (const item of needed.toReversed()) {
    const rest = needed.filter((each) => each !== item);
    if (rest.length > 0 && (await suffices(rest))) needed = rest;
  }
  return needed;
}

async function halved<T>(items: T[], suffices: Suffices<T>, kept: T[]): Promise<T[]> {
  if (items.length <= 1) return items;
  const [first, second] = [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
  for (const half of [first, second])
    if (await suffices([...kept, ...half])) return halved(half, suffices, kept);
  const needed = await halved(first, suffices, [...kept, ...second]);
  return [...needed, ...(await halved(second, suffices, [...kept, ...needed]))];
}
