import type { BlockLink, Difference } from '../../../protocol';
import {
  addressOf,
  bytesOf,
  cellOf,
  firstMismatch,
  isFreed,
  linkOf,
  partOf,
  quote,
  show,
  textOf,
  unsignedOf,
  type Cell,
} from './cells';
import { Cursors } from './cursors';
import { haveSameBytes, isNumeric, numbersDiffer, pointersDiffer, showKey } from './leaves';
import type { StaleMemory } from './staleMemory';
import type { IgnoreRules } from './ignoreRules';
import type { Block, Layout, MemoryImage } from './memoryImage';
import { mapPair, SIDES, whole, type Pair, type SideName } from './pair';
import { castTo, dereferenced, indexed, memberOf, type Trail } from './trail';

export interface Found extends Difference {
  trail: Trail;
  cells?: Pair<Cell>;
}

const BYTE: Layout = { kind: 'unsigned', name: 'unsigned char', size: 1, fields: [] };
const BOOL: Layout = { kind: 'bool', name: 'bool', size: 1, fields: [] };
const INT: Layout = { kind: 'signed', name: 'int', size: 4, fields: [] };

const firstCells = (blocks: Pair<Block>) => mapPair(blocks, (block) => cellOf(block));
const partsOf = (cells: Pair<Cell>, offset: number, layout: Layout) =>
  mapPair(cells, (cell) => partOf(cell, { offset, layout }));
const sizesOf = (blocks: Pair<Block>) => mapPair(blocks, (block) => block.bytes.length);

function quoted(texts: Pair<Buffer>): Pair<string> {
  return mapPair(texts, (text) => quote(text, firstMismatch(texts.left, texts.right)));
}

/** Walks two graphs in step, breadth first, so that each difference gets its shortest path. */
export class GraphWalk {
  readonly found: Found[] = [];
  private readonly queue: (() => void)[] = [];
  private readonly visited = new Set<string>();
  private readonly cursors = new Cursors();
  private readonly reported = new Set<number>();

  constructor(
    private readonly images: Pair<MemoryImage>,
    private readonly rules: IgnoreRules,
    private readonly max: number,
    private readonly stale?: StaleMemory,
  ) {}

  add(trail: Trail, blocks: Pair<Block>): void {
    if (this.rules.ignores(trail.owner, trail.path, trail.origin)) return;
    this.visited.add(`${blocks.left.id} ${blocks.right.id}`);
    this.queue.push(() => this.value(trail, firstCells(blocks)));
  }

  run(): void {
    for (let index = 0; index < this.queue.length && !this.full; index++) this.queue[index]!();
    this.queue.length = 0;
    for (const { trail, cells, shown } of this.cursors.takeApart())
      if (!this.full) this.report(trail, cells, shown);
  }

  private get full(): boolean {
    return this.found.length >= this.max;
  }

  private value(trail: Trail, cells: Pair<Cell>): void {
    const { kind, shape } = cells.left.layout;
    if (kind === 'array') this.cursors.addArray(trail, cells);
    if (this.full || (shape && shape === cells.right.layout.shape && haveSameBytes(cells))) return;
    if (isNumeric(cells.left) && isNumeric(cells.right)) {
      if (this.numbersDiffer(cells)) this.report(trail, cells, mapPair(cells, show));
      return;
    }
    if (kind !== cells.right.layout.kind) return;
    if (kind === 'pointer' || kind === 'reference') this.pointer(trail, cells);
    else if (kind === 'container') this.container(trail, cells);
    else if (kind === 'struct') this.struct(trail, cells);
    else if (kind === 'union') this.union(trail, cells);
    else if (kind === 'array') this.array(trail, cells);
  }

  private numbersDiffer(cells: Pair<Cell>): boolean {
    return numbersDiffer(cells, this.images, this.rules);
  }

  private sameText(texts: Pair<string>): boolean {
    return this.rules.sameText(texts, this.images);
  }

  /** Members are matched by name, so that a struct may gain or lose some. */
  private members(trail: Trail, cells: Pair<Cell>): [Trail, Pair<Cell>][] {
    const { fields, name } = cells.left.layout;
    const others = cells.right.layout.fields;
    const isSame = haveSameBytes(cells);
    const members: [Trail, Pair<Cell>][] = [];
    for (const [index, field] of fields.entries()) {
      const isInPlace = others[index]?.name === field.name;
      const twin = isInPlace ? others[index] : others.find((each) => each.name === field.name);
      if (!twin) continue;
      // Most of a large graph is equal, and there only what leads somewhere is worth a look.
      const leadsNowhere =
        field.layout.kind === 'pointer'
          ? !cells.left.block.links[cells.left.offset + field.offset]
          : field.layout.kind !== 'array' &&
            !!field.layout.shape &&
            field.layout.shape === twin.layout.shape;
      if (isSame && leadsNowhere && twin.offset === field.offset) continue;
      const member = field.name ? memberOf(trail, field.name, `${name}.${field.name}`) : trail;
      members.push([member, { left: partOf(cells.left, field), right: partOf(cells.right, twin) }]);
    }
    return members;
  }

  private struct(trail: Trail, cells: Pair<Cell>): void {
    for (const member of this.members(trail, cells)) this.value(...member);
  }

  /**
   * Nothing says which member is in use. So a union differs if every member does, or if bytes
   * differ that are known to have been written; the smallest member that differs shows that.
   */
  private union(trail: Trail, cells: Pair<Cell>): void {
    const members = this.members(trail, cells);
    for (const [member, parts] of members)
      if (parts.left.layout.kind === 'pointer') this.pointee(member, parts);
    if (haveSameBytes(cells)) return;
    const findings = members.map((member) => {
      const walk = new GraphWalk(this.images, this.rules, 1, this.stale);
      walk.value(...member);
      return walk.found[0];
    });
    const sizeOf = (found: Found) => found.cells!.left.layout.size;
    const written = findings
      .flatMap((found) => (found && this.hasWrittenDifference(found) ? found : []))
      .sort((one, another) => sizeOf(one) - sizeOf(another));
    const found = findings.every(Boolean) ? findings[0] : written[0];
    if (found?.cells && this.isFirstAt(found.cells.left)) this.found.push(found);
  }

  private hasWrittenDifference({ cells, trail }: Found): boolean {
    const { stale } = this;
    if (!stale || !cells) return true;
    // Every byte is looked at, so that each unset one is known when it is copied.
    const written = [...bytesOf(cells.left).keys()].filter((offset) => {
      const bytes = partsOf(cells, offset, BYTE);
      return !haveSameBytes(bytes) && !stale.excuses(bytes, `${trail.origin}+${offset}`);
    });
    return written.length > 0;
  }

  private array(trail: Trail, cells: Pair<Cell>): void {
    const first = mapPair(cells, (cell) => ({ ...cell, layout: cell.layout.element! }));
    const sizes = mapPair(cells, (cell) => bytesOf(cell).length);
    this.elements(trail, first, sizes, (index) => indexed(trail, index));
  }

  private elements(
    all: Trail,
    first: Pair<Cell>,
    sizes: Pair<number>,
    trailOf: (index: number) => Trail,
  ): void {
    const { left, right } = mapPair(first, (cell) => cell.layout);
    if (!left.size || !right.size) return;
    const count = Math.floor(Math.min(sizes.left / left.size, sizes.right / right.size));
    const bytes = mapPair(first, ({ block, offset }, side) =>
      block.bytes.subarray(offset, offset + sizes[side]),
    );
    const isFlat = left.shape !== undefined && left.shape === right.shape;
    if (isFlat && bytes.left.equals(bytes.right)) return;
    const texts = isFlat && left.kind === 'char' ? whole(mapPair(bytes, textOf)) : undefined;
    const end = texts ? Math.min(texts.left.length, texts.right.length) : -1;
    const isSameText = texts && this.sameText(mapPair(texts, String));
    // A string's buffer keeps old bytes after the terminator, and a struct's copy takes them along.
    if (isSameText && (!texts.left.equals(texts.right) || (all.inStruct && end > 0))) return;

    for (let index = 0; index < count && !this.full; index++) {
      const [from, to] = [index * left.size, (index + 1) * left.size];
      if (isFlat && bytes.left.compare(bytes.right, from, to, from, to) === 0) continue;
      const cells = mapPair(first, (cell) => ({
        ...cell,
        offset: cell.offset + index * cell.layout.size,
      }));
      if (!texts || index > end) this.value(trailOf(index), cells);
      else if (this.numbersDiffer(cells) && this.report(all, cells, quoted(texts), 'string'))
        return;
    }
  }

  private pointer(trail: Trail, cells: Pair<Cell>): void {
    const shown = pointersDiffer(cells, this.images);
    if (shown) return void this.report(trail, cells, shown);
    this.cursors.addPointer(trail, cells);
    this.pointee(trail, cells);
  }

  private pointee(trail: Trail, cells: Pair<Cell>): void {
    const blocks = whole(this.blocksAt(mapPair(cells, linkOf), 0));
    if (!blocks || this.isGarbage(cells)) return;
    const classes = mapPair(blocks, ({ layout }) => layout.polymorphic && layout.name);
    const isDerived = !SIDES.every((side) => cells[side].layout.name.includes(`${classes[side]}`));
    if (classes.left && classes.right && classes.left !== classes.right && isDerived)
      return void this.report(
        trail,
        cells,
        mapPair(classes, (name) => `points to ${name}`),
      );
    this.follow(blocks, () => {
      const sizes = sizesOf(blocks);
      const { size, kind, fields } = blocks.left.layout;
      const isOne = sizes.left === size || kind === 'struct';
      const needsCast = classes.left && isDerived && cells.left.layout.name.endsWith('*');
      const pointer = {
        ...(needsCast ? castTo(trail, `${classes.left} *`) : trail),
        inStruct: false,
      };
      if (kind === 'untyped') return this.untyped({ ...pointer, untyped: true }, blocks);
      const target = cells.left.layout.kind === 'reference' ? pointer : dereferenced(pointer);
      const last = fields.at(-1)?.layout;
      if (last?.element && !last.size) return this.flexible(target, blocks);
      if (sizes.left > size) this.cursors.addAllocation(pointer, blocks);
      const trailOf = (index: number) => (index === 0 && isOne ? target : indexed(pointer, index));
      this.elements(pointer, firstCells(blocks), sizes, trailOf);
    });
  }

  /** A struct whose last member takes up the rest of its allocation. */
  private flexible(trail: Trail, blocks: Pair<Block>): void {
    const cells = mapPair(firstCells(blocks), (cell) => {
      const size = cell.block.bytes.length;
      const fields = cell.layout.fields.map((field) =>
        field.layout.element && !field.layout.size
          ? { ...field, layout: { ...field.layout, size: size - field.offset } }
          : field,
      );
      return { ...cell, layout: { ...cell.layout, size, fields } };
    });
    this.value(trail, cells);
  }

  /** Each word is taken for a pointer if it holds an address, and otherwise for integers. */
  private untyped(pointer: Trail, blocks: Pair<Block>): void {
    const { size } = blocks.left.layout;
    const count = Math.min(blocks.left.bytes.length, blocks.right.bytes.length) / size;
    for (let index = 0; index < count && !this.full; index++) {
      const words = mapPair(blocks, (block) => cellOf(block, index));
      if (linkOf(words.left)) this.pointee(indexed(castTo(pointer, 'void **'), index), words);
      const isAddress = (side: SideName) =>
        this.images[side].isAddress(unsignedOf(bytesOf(words[side])));
      if (haveSameBytes(words) || SIDES.some(isAddress)) continue;
      for (let offset = 0; offset < size; offset += INT.size) {
        const trail = indexed(castTo(pointer, 'int *'), (index * size + offset) / INT.size);
        this.value(trail, partsOf(words, offset, INT));
      }
    }
  }

  private container(trail: Trail, cells: Pair<Cell>): void {
    const links = whole(mapPair(cells, linkOf));
    if (!links || this.isGarbage(cells)) return;
    const { left, right } = links;
    if (left.shape === 'string' && this.string(trail, cells, links)) return;
    const texts = mapPair(links, (link) => link.text ?? '');
    if (!this.sameText(texts)) this.report(trail, cells, texts);
    if (left.length !== right.length) {
      const lengths = mapPair(links, (link) => String(link.length));
      this.report(memberOf(trail, 'size()', trail.origin), cells, lengths, 'size_t');
    }
    const inner = { ...trail, inStruct: false };
    if (left.shape === 'bits') return this.bits(inner, links);
    const count = Math.min(left.blocks?.length ?? 0, right.blocks?.length ?? 0);
    for (let position = 0; position < count; position++) {
      const blocks = whole(this.blocksAt(links, position));
      if (!blocks) continue;
      const trailOf = (index: number) => indexed(inner, position + index);
      if (left.shape !== 'map') {
        this.follow(blocks, () =>
          this.elements(inner, firstCells(blocks), sizesOf(blocks), trailOf),
        );
      } else if (!this.entry(inner, blocks)) return;
    }
  }

  private bits(trail: Trail, links: Pair<BlockLink>): void {
    const blocks = whole(this.blocksAt(links, 0));
    if (!blocks || blocks.left.bytes.equals(blocks.right.bytes)) return;
    const count = Math.min(...SIDES.map((side) => links[side].length ?? 0));
    const start = 8 * firstMismatch(blocks.left.bytes, blocks.right.bytes);
    for (let index = start; index < count && !this.full; index++) {
      const bit = { offset: index >> 3, layout: BOOL, bits: [index & 7, 1] };
      const cells = mapPair(firstCells(blocks), (cell) => partOf(cell, bit));
      this.value(indexed(trail, index), cells);
    }
  }

  /** Returns false for a string that is not one of `char`. */
  private string(trail: Trail, cells: Pair<Cell>, links: Pair<BlockLink>): boolean {
    const blocks = this.blocksAt(links, 0);
    if (SIDES.some((side) => blocks[side] && blocks[side].layout.size > 1)) return false;
    const isGone = (block?: Block) => !block || isFreed(cellOf(block, block.bytes.length - 1));
    if (SIDES.some((side) => links[side].length && isGone(blocks[side]))) return true;
    const texts = mapPair(blocks, (block) => block?.bytes ?? Buffer.alloc(0));
    if (this.sameText(mapPair(texts, (text) => text.toString('latin1')))) return true;
    const at = firstMismatch(texts.left, texts.right);
    const isInside = SIDES.every((side) => at < texts[side].length);
    const where = isInside ? mapPair(blocks, (block) => cellOf(block!, at)) : cells;
    this.report(trail, where, quoted(texts), 'std::string');
    return true;
  }

  /** Returns whether the keys match. Once they do not, later entries cannot be paired. */
  private entry(map: Trail, blocks: Pair<Block>): boolean {
    const part = (name: string) =>
      mapPair(firstCells(blocks), (pair) =>
        partOf(
          pair,
          pair.layout.fields.find((field) => field.name === name)!,
        ),
      );
    const keys = part('first');
    const shown = mapPair(keys, (key, side) => showKey(key, this.images[side]));
    if (shown.left !== shown.right) {
      this.report(map, keys, { left: `key ${shown.left}`, right: `key ${shown.right}` });
      return false;
    }
    this.follow(blocks, () => {
      if (keys.left.layout.kind === 'struct')
        this.value(memberOf(indexed(map, '…'), 'key', map.origin), keys);
      this.value(indexed(map, shown.left), part('second'));
    });
    return true;
  }

  private isGarbage(cells: Pair<Cell>): boolean {
    return !haveSameBytes(cells) && !!this.stale?.isUnset(cells);
  }

  private blocksAt(links: Pair<BlockLink | undefined>, index: number): Pair<Block | undefined> {
    return mapPair(links, (link, side) =>
      this.images[side].blocks.get(link?.blocks?.[index] ?? ''),
    );
  }

  private follow(blocks: Pair<Block>, compare: () => void): void {
    const key = `${blocks.left.id} ${blocks.right.id}`;
    if (this.visited.has(key)) return;
    this.visited.add(key);
    this.queue.push(compare);
  }

  /** Memory that several paths lead to is reported by the first. */
  private isFirstAt(cell: Cell): boolean {
    if (!cell.block.address || cell.bits) return true;
    if (this.reported.has(addressOf(cell))) return false;
    this.reported.add(addressOf(cell));
    return true;
  }

  /** Returns false if it was excused. */
  private report(
    trail: Trail,
    cells: Pair<Cell>,
    shown: Pair<string>,
    type = cells.left.layout.name,
  ): boolean {
    if (this.stale?.excuses(cells, trail.inStruct ? trail.origin : undefined)) return false;
    if (!this.isFirstAt(cells.left)) return true;
    if (this.rules.ignores(trail.owner, trail.path, trail.origin)) return true;
    this.found.push({ path: trail.path, ...shown, type, scope: trail.scope, trail, cells });
    return true;
  }
}
