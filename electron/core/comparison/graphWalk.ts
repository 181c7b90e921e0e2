import type { BlockLink, Difference } from '../../../protocol';
import {
  addressOf,
  bytesOf,
  cellOf,
  firstMismatch,
  isFreed,
  isUntouched,
  linkOf,
  numberOf,
  partOf,
  quote,
  show,
  textOf,
  unsignedOf,
  type Cell,
} from './cells';
import type { Leftovers } from './leftovers';
import type { Leniency } from './leniency';
import type { Block, Mirror } from './mirror';
import { each, SIDES, type Pair, type SideName } from './pair';

/** How a value is reached. */
export interface Trail {
  path: string;
  scope: Difference['scope'];
  /** The variable that it starts from, and the function that has it. */
  variable: string;
  owner: string;
  /** The variable or struct member that holds it, whichever way it is reached. */
  origin: string;
  inStruct?: boolean;
}

export interface Found extends Difference {
  trail: Trail;
  cells?: Pair<Cell>;
}

const NUMERIC = new Set(['signed', 'unsigned', 'char', 'bool', 'float']);

const operand = (path: string) => (/^[\w$(][\w$.:>()[\]"-]*$/.test(path) ? path : `(${path})`);
const indexed = (trail: Trail, index: number | string): Trail => ({
  ...trail,
  path: `${operand(trail.path)}[${index}]`,
});
const memberPath = (path: string, name: string) =>
  path.startsWith('*') ? `${operand(path.slice(1))}->${name}` : `${operand(path)}.${name}`;

/** Walks two graphs in step, breadth first, so that each difference gets its shortest path. */
export class GraphWalk {
  readonly found: Found[] = [];
  private readonly queue: (() => void)[] = [];
  private readonly visited = new Set<string>();
  private readonly reported = new Set<number>();

  constructor(
    private readonly mirrors: Pair<Mirror>,
    private readonly leniency: Leniency,
    private readonly max: number,
    private readonly leftovers?: Leftovers,
  ) {}

  get full(): boolean {
    return this.found.length >= this.max;
  }

  add(trail: Trail, blocks: Pair<Block>): void {
    if (this.leniency.ignores(trail.owner, trail.path, trail.origin)) return;
    this.visited.add(`${blocks.left.id} ${blocks.right.id}`);
    this.queue.push(() =>
      this.value(
        trail,
        each((side) => cellOf(blocks[side])),
      ),
    );
  }

  run(): void {
    for (let index = 0; index < this.queue.length && !this.full; index++) this.queue[index]!();
    this.queue.length = 0;
  }

  private value(trail: Trail, cells: Pair<Cell>): void {
    const { left, right } = each((side) => cells[side].layout);
    const isComparable = left.shape && left.shape === right.shape;
    if (this.full || (isComparable && bytesOf(cells.left).equals(bytesOf(cells.right)))) return;
    if (NUMERIC.has(left.kind) && NUMERIC.has(right.kind)) return this.number(trail, cells);
    if (left.kind !== right.kind) return;
    if (left.kind === 'pointer' || left.kind === 'reference') this.pointer(trail, cells);
    else if (left.kind === 'container') this.container(trail, cells);
    else if (left.kind === 'struct') this.struct(trail, cells);
    else if (left.kind === 'union') this.union(trail, cells);
    else if (left.kind === 'array') {
      const first = each((side) => ({ ...cells[side], layout: cells[side].layout.element! }));
      const sizes = each((side) => bytesOf(cells[side]).length);
      this.elements(trail, first, sizes, (index) => indexed(trail, index));
    }
  }

  private number(trail: Trail, cells: Pair<Cell>): void {
    if (this.numbersDiffer(cells))
      this.report(
        trail,
        cells,
        each((side) => show(cells[side])),
      );
  }

  private numbersDiffer(cells: Pair<Cell>): boolean {
    if (SIDES.some((side) => !bytesOf(cells[side]).length || isFreed(cells[side]))) return false;
    const [left, right] = [numberOf(cells.left), numberOf(cells.right)];
    const isFloat = typeof left === 'number' || typeof right === 'number';
    if (isFloat ? this.leniency.sameFloat(Number(left), Number(right)) : left === right)
      return false;
    return !SIDES.every((side) => this.isInAddress(side, cells[side]));
  }

  /** An address stays an address when it is kept in an integer. */
  private isInAddress(side: SideName, cell: Cell): boolean {
    const start = cell.offset - (addressOf(cell) % 8);
    if (start < 0 || start + 8 > cell.block.bytes.length) return false;
    const word = cell.block.bytes.readBigUInt64LE(start);
    return word > 1n << 40n && this.mirrors[side].isAddress(word);
  }

  /** Members are matched by name, so that a struct may gain or lose some. */
  private members(trail: Trail, cells: Pair<Cell>): [Trail, Pair<Cell>][] {
    const { fields, name } = cells.left.layout;
    const others = cells.right.layout.fields;
    return fields.flatMap((field, index) => {
      const counterpart =
        others[index]?.name === field.name
          ? others[index]
          : others.find((each) => each.name === field.name);
      if (!counterpart) return [];
      const member = field.name
        ? {
            ...trail,
            path: memberPath(trail.path, field.name),
            origin: `${name}.${field.name}`,
            inStruct: true,
          }
        : trail;
      return [
        [member, { left: partOf(cells.left, field), right: partOf(cells.right, counterpart) }],
      ];
    });
  }

  private struct(trail: Trail, cells: Pair<Cell>): void {
    for (const member of this.members(trail, cells)) this.value(...member);
  }

  /** Nothing says which member is in use, so a union differs only if every member does. */
  private union(trail: Trail, cells: Pair<Cell>): void {
    const findings = this.members(trail, cells).map((member) => {
      const walk = new GraphWalk(this.mirrors, this.leniency, 1, this.leftovers);
      walk.value(...member);
      return walk.found[0];
    });
    if (findings[0] && findings.every(Boolean)) this.found.push(findings[0]);
  }

  private elements(
    whole: Trail,
    first: Pair<Cell>,
    sizes: Pair<number>,
    trailOf: (index: number) => Trail,
  ): void {
    const { left, right } = each((side) => first[side].layout);
    if (!left.size || !right.size) return;
    const count = Math.floor(Math.min(sizes.left / left.size, sizes.right / right.size));
    const bytes = each((side) => {
      const { block, offset } = first[side];
      return block.bytes.subarray(offset, offset + sizes[side]);
    });
    const isFlat = left.shape !== undefined && left.shape === right.shape;
    if (isFlat && bytes.left.equals(bytes.right)) return;
    const texts = isFlat && left.kind === 'char' ? this.texts(bytes) : undefined;
    const end = texts && Math.min(texts.left.length, texts.right.length);
    const isSameText = texts && this.leniency.sameText(each((side) => texts[side].toString()));
    // A string's buffer keeps leftovers after the terminator, and a struct's copy takes them along.
    if (isSameText && (!texts.left.equals(texts.right) || (whole.inStruct && end))) return;

    for (let index = 0; index < count && !this.full; index++) {
      const [from, to] = [index * left.size, (index + 1) * left.size];
      if (isFlat && bytes.left.compare(bytes.right, from, to, from, to) === 0) continue;
      const cells = each((side) => {
        const { layout } = first[side];
        return partOf(first[side], { offset: index * layout.size, layout });
      });
      if (!texts || index > end!) this.value(trailOf(index), cells);
      else if (this.numbersDiffer(cells) && this.report(whole, cells, this.quoted(texts), 'string'))
        return;
    }
  }

  private texts(bytes: Pair<Buffer>): Pair<Buffer> | undefined {
    const { left, right } = each((side) => textOf(bytes[side]));
    return left && right && { left, right };
  }

  private quoted(texts: Pair<Buffer>): Pair<string> {
    return each((side) => quote(texts[side], firstMismatch(texts.left, texts.right)));
  }

  private pointer(trail: Trail, cells: Pair<Cell>): void {
    const links = each((side) => linkOf(cells[side]));
    const shown = each((side) => this.showPointer(side, cells[side]));
    if (SIDES.some((side) => isFreed(cells[side]))) return;
    const isAddress = each((side) => shown[side] === 'non-null');
    if (
      shown.left !== shown.right &&
      !(links.left?.text && isAddress.right) &&
      !(links.right?.text && isAddress.left)
    ) {
      this.report(trail, cells, shown);
      return;
    }
    const blocks = this.blocksAt(each((side) => links[side]?.blocks?.[0]));
    if (!blocks || this.isGarbage(cells)) return;
    const isReference = cells.left.layout.kind === 'reference';
    this.follow(blocks, () => {
      const sizes = each((side) => blocks[side].bytes.length);
      const { size, kind } = blocks.left.layout;
      const isOne = sizes.left === size || kind === 'struct';
      const pointee = { ...trail, inStruct: false };
      const target = isReference ? pointee : { ...pointee, path: `*${trail.path}` };
      this.elements(
        pointee,
        each((side) => cellOf(blocks[side])),
        sizes,
        (index) => (index === 0 && isOne ? target : indexed(pointee, index)),
      );
    });
  }

  private showPointer(side: SideName, cell: Cell): string {
    const value = unsignedOf(bytesOf(cell));
    if (value === 0n) return 'NULL';
    if (isUntouched(cell)) return '<uninitialised>';
    // A small number is a tag or a count. A large one may be an address that is no longer mapped.
    const isAddress =
      this.mirrors[side].isAddress(value) || (value > 1n << 32n && value < 1n << 48n);
    return linkOf(cell)?.text ?? (isAddress ? 'non-null' : `0x${value.toString(16)}`);
  }

  private container(trail: Trail, cells: Pair<Cell>): void {
    const { left, right } = each((side) => linkOf(cells[side]));
    if (!left || !right || this.isGarbage(cells)) return;
    const links = { left, right };
    if (left.shape === 'string' && this.string(trail, cells, links)) return;
    const texts = each((side) => links[side].text ?? '');
    if (!this.leniency.sameText(texts)) this.report(trail, cells, texts);
    if (left.length !== right.length) {
      const size = { ...trail, path: memberPath(trail.path, 'size()') };
      this.report(
        size,
        cells,
        each((side) => String(links[side].length)),
        'size_t',
      );
    }
    const inner = { ...trail, inStruct: false };
    const count = Math.min(left.blocks?.length ?? 0, right.blocks?.length ?? 0);
    for (let position = 0; position < count; position++) {
      const blocks = this.blocksAt(each((side) => links[side].blocks![position]));
      if (!blocks) continue;
      const first = each((side) => cellOf(blocks[side]));
      const sizes = each((side) => blocks[side].bytes.length);
      if (left.shape !== 'map') {
        this.follow(blocks, () =>
          this.elements(inner, first, sizes, (index) => indexed(inner, position + index)),
        );
      } else if (!this.entry(inner, first, blocks)) return;
    }
  }

  /** Returns false for a string that is not one of `char`. */
  private string(trail: Trail, cells: Pair<Cell>, links: Pair<BlockLink>): boolean {
    const blocks = each((side) => this.mirrors[side].blocks.get(links[side].blocks?.[0] ?? ''));
    if (SIDES.some((side) => blocks[side] && blocks[side].layout.size > 1)) return false;
    if (
      SIDES.some(
        (side) =>
          links[side].length &&
          (!blocks[side] || isFreed(cellOf(blocks[side], blocks[side].bytes.length - 1))),
      )
    )
      return true;
    const texts = each((side) => blocks[side]?.bytes ?? Buffer.alloc(0));
    if (this.leniency.sameText(each((side) => texts[side].toString('latin1')))) return true;
    const at = firstMismatch(texts.left, texts.right);
    const isInside = SIDES.every((side) => at < texts[side].length);
    const where = isInside ? each((side) => cellOf(blocks[side]!, at)) : cells;
    this.report(trail, where, this.quoted(texts), 'std::string');
    return true;
  }

  /** Returns whether the keys match. Once they do not, later entries cannot be paired. */
  private entry(map: Trail, pairs: Pair<Cell>, blocks: Pair<Block>): boolean {
    const [keys, values] = ['first', 'second'].map((name) =>
      each((side) =>
        partOf(
          pairs[side],
          pairs[side].layout.fields.find((field) => field.name === name)!,
        ),
      ),
    ) as [Pair<Cell>, Pair<Cell>];
    const shown = each((side) => this.showKey(side, keys[side]));
    if (shown.left !== shown.right) {
      this.report(
        map,
        keys,
        each((side) => `key ${shown[side]}`),
      );
      return false;
    }
    this.follow(blocks, () => this.value(indexed(map, shown.left), values));
    return true;
  }

  private showKey(side: SideName, key: Cell): string {
    if (NUMERIC.has(key.layout.kind))
      return key.layout.kind === 'char' ? String(numberOf(key)) : show(key);
    const text =
      linkOf(key)?.shape === 'string' &&
      this.mirrors[side].blocks.get(linkOf(key)?.blocks?.[0] ?? '');
    return text ? quote(text.bytes) : '…';
  }

  private isGarbage(cells: Pair<Cell>): boolean {
    return !bytesOf(cells.left).equals(bytesOf(cells.right)) && !!this.leftovers?.isUnset(cells);
  }

  private blocksAt(ids: Pair<string | undefined>): Pair<Block> | undefined {
    const { left, right } = each((side) => this.mirrors[side].blocks.get(ids[side] ?? ''));
    return left && right && { left, right };
  }

  private follow(blocks: Pair<Block>, compare: () => void): void {
    const key = `${blocks.left.id} ${blocks.right.id}`;
    if (this.visited.has(key)) return;
    this.visited.add(key);
    this.queue.push(compare);
  }

  /** Returns false if it was excused. */
  private report(
    trail: Trail,
    cells: Pair<Cell>,
    shown: Pair<string>,
    type = cells.left.layout.name,
  ): boolean {
    if (this.leftovers?.excuses(cells, trail.inStruct ? trail.origin : undefined)) return false;
    const address = cells.left.block.address && !cells.left.bits && addressOf(cells.left);
    if (address && this.reported.has(address)) return true;
    if (address) this.reported.add(address);
    if (this.leniency.ignores(trail.owner, trail.path, trail.origin)) return true;
    this.found.push({ path: trail.path, ...shown, type, scope: trail.scope, trail, cells });
    return true;
  }
}
