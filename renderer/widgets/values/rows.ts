// Turns root values, what the user has opened and what has been read into the rows of a tree.
import type { Format, Value } from '../../../protocol';

/** Long arrays open as ranges of this many, nested, so that no level is long. */
const RANGE = 100;
/** Members of a struct are never grouped. */
const MEMBERS = 1000;

/** What the user chose for a row. It is kept by the row's path, so it outlives each stop. */
export interface Choice {
  open?: boolean;
  format?: Format;
  /** Show a pointer as an array of this many. */
  length?: number;
  /** How many pages to show of children whose number is unknown. */
  pages?: number;
}

export type Read =
  | { method: 'children'; params: { ref: string; start: number; count: number; format?: Format } }
  | {
      method: 'evaluate';
      params: { expression: string; pure: true; format?: Format; length?: number };
    };

export interface Answer {
  epoch: number;
  values: Value[];
  more?: boolean;
  error?: string;
}

interface RowBase {
  path: string;
  depth: number;
  stale: boolean;
  /** Absent on a row that cannot open. */
  open?: boolean;
}

export interface ValueRow extends RowBase {
  kind: 'value';
  value: Value;
  /** As the debugger first gave it, before any format or length. */
  plain: Value;
  choice: Choice;
  format?: Format;
}

export type Row =
  | ValueRow
  | (RowBase & { kind: 'range' | 'error' | 'note'; label: string })
  | (RowBase & { kind: 'more'; owner: string })
  | (RowBase & { kind: 'loading' });

interface Input {
  roots: readonly Value[];
  scope: string;
  stale: boolean;
  /** The values are of a past stop, so `answers` holds all that can be known of them. */
  frozen: boolean;
  epoch: number;
  choices: ReadonlyMap<string, Choice>;
  answers: ReadonlyMap<string, Answer>;
}

type Parent = Pick<ValueRow, 'path' | 'depth' | 'stale' | 'format'>;

class Builder {
  readonly rows: Row[] = [];
  /** What must be read to bring the rows up to date, by the key of its answer. */
  readonly reads = new Map<string, Read>();

  constructor(private readonly input: Input) {}

  values(values: readonly Value[], parent: Parent): void {
    // Shadowed names are counted from the outermost, which then keeps its path as blocks come and go.
    const left = new Map<string, number>();
    for (const { name } of values) left.set(name, (left.get(name) ?? 0) + 1);
    for (const value of values) {
      const repeat = left.get(value.name)! - 1;
      left.set(value.name, repeat);
      const path = `${parent.path}\n${value.name}\t${repeat}`;
      this.value(value, { ...parent, path });
    }
  }

  private value(plain: Value, place: Parent): void {
    const choice = this.input.choices.get(place.path) ?? {};
    const format = choice.format ?? place.format;
    const row: ValueRow = { ...place, kind: 'value', value: plain, plain, choice, format };
    const { expression } = plain;
    if (expression && (choice.format || choice.length)) {
      const params = { expression, pure: true, format, length: choice.length } as const;
      const answer = this.answer(
        `${row.path}\n${format} ${choice.length}`,
        { method: 'evaluate', params },
        row,
      );
      row.value = {
        ...(answer?.values[0] ?? { ...plain, error: answer?.error }),
        name: plain.name,
      };
      row.stale ||= !this.isCurrent(answer);
      if (!answer) row.format = place.format;
    }
    const { ref, hasChildren, kind, length } = row.value;
    if (hasChildren && ref) row.open = !!choice.open;
    this.rows.push(row);
    if (!row.open || !ref) return;
    const inner = { path: row.path, depth: row.depth + 1, stale: row.stale, format };
    if (length !== undefined && kind !== 'struct') this.span(ref, 0, length, inner);
    else
      this.pages(
        ref,
        kind === 'struct' || kind === 'pointer' ? MEMBERS : RANGE,
        choice.pages ?? 1,
        inner,
      );
  }

  private span(ref: string, start: number, count: number, parent: Parent): void {
    if (count <= RANGE) return void this.page(ref, start, count, parent);
    let width = RANGE;
    while (count > width * RANGE) width *= RANGE;
    for (let from = start; from < start + count; from += width) {
      const size = Math.min(width, start + count - from);
      const path = `${parent.path}\n${from}+${width}`;
      const open = !!this.input.choices.get(path)?.open;
      this.rows.push({
        ...parent,
        kind: 'range',
        path,
        open,
        label: `[${from} … ${from + size - 1}]`,
      });
      if (open) this.span(ref, from, size, { ...parent, path, depth: parent.depth + 1 });
    }
  }

  private pages(ref: string, size: number, pages: number, parent: Parent): void {
    for (let page = 0; page < pages; page++) {
      if (!this.page(ref, page * size, size, parent)) return;
    }
    this.rows.push({ ...parent, kind: 'more', path: `${parent.path}\nmore`, owner: parent.path });
  }

  /** Returns whether more children follow. */
  private page(ref: string, start: number, count: number, parent: Parent): boolean {
    const { format } = parent;
    const path = `${parent.path}\n${start} ${format} children`;
    const read = {
      method: 'children',
      params: { ref, start, count: Math.max(1, count), format },
    } as const;
    const answer = this.answer(path, read, parent);
    const stale = parent.stale || !this.isCurrent(answer);
    if (!answer && this.input.frozen)
      this.rows.push({ ...parent, kind: 'note', path, label: 'Not captured at this stop' });
    else if (!answer) this.rows.push({ ...parent, kind: 'loading', path });
    else if (answer.error)
      this.rows.push({ ...parent, kind: 'error', path, stale, label: answer.error });
    else this.values(answer.values, { ...parent, stale });
    return !!answer?.more;
  }

  /** An old answer stays on screen until the new one comes, which needs its parent's new handle. */
  private answer(key: string, read: Read, parent: Parent): Answer | undefined {
    const answer = this.input.answers.get(key);
    if (!this.isCurrent(answer) && !parent.stale) this.reads.set(key, read);
    return answer;
  }

  private isCurrent(answer: Answer | undefined): boolean {
    return this.input.frozen || answer?.epoch === this.input.epoch;
  }
}

export function buildRows(input: Input): { rows: Row[]; reads: ReadonlyMap<string, Read> } {
  const builder = new Builder(input);
  builder.values(input.roots, { path: input.scope, depth: 0, stale: input.stale });
  return builder;
}
