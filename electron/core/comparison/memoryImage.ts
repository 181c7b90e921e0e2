import type { BlockLink, Capture, CapturedVariable, TypeLayout } from '../../../protocol';

export interface Layout extends Omit<TypeLayout, 'element' | 'fields'> {
  element?: Layout;
  fields: { name: string; offset: number; layout: Layout; bits?: number[] }[];
  /** Set if it holds no pointers. Two values of one shape are equal if their bytes are. */
  shape?: string;
}

/** Never changed, so that holding on to one remembers what the memory was. */
export interface Block {
  id: string;
  /** 0 for a value that is not in memory. */
  address: number;
  layout: Layout;
  bytes: Buffer;
  links: Record<string, BlockLink>;
  /** The capture in which it became reachable. */
  since: number;
}

/** One side's variables and what they lead to, rebuilt from the plugin's changes. */
export class MemoryImage {
  captures = 0;
  scopes: Capture['scopes'] = [];
  globals: CapturedVariable[] = [];
  result?: CapturedVariable;
  truncated = false;
  readonly blocks = new Map<string, Block>();
  private readonly layouts = new Map<number, Layout>();
  private mapped: number[][] = [];

  apply(capture: Partial<Capture>): this {
    this.captures++;
    // A layout's parts may have a later number than it has.
    const described = capture.layouts ?? {};
    for (const id of Object.keys(described)) this.resolve(Number(id), described);
    for (const id of capture.dropped ?? []) this.blocks.delete(id);
    for (const [id, change] of Object.entries(capture.blocks ?? {})) {
      const old = this.blocks.get(id);
      let bytes = Buffer.from(change.hex, 'hex');
      if (old && change.patchAt !== undefined) {
        const patch = bytes;
        patch.copy((bytes = Buffer.from(old.bytes)), change.patchAt);
      }
      this.blocks.set(id, {
        id,
        address: Number(change.address),
        layout: this.layouts.get(change.layout)!,
        bytes,
        links: change.links ?? {},
        since: old?.since ?? this.captures,
      });
    }
    this.scopes = capture.scopes ?? [];
    this.globals = capture.globals ?? this.globals;
    this.result = capture.result;
    this.truncated = capture.truncated ?? false;
    this.mapped = capture.mapped?.map((range) => range.map(Number)) ?? this.mapped;
    return this;
  }

  /** The same variables, with other contents. */
  edited(edit: (block: Block) => Block): MemoryImage {
    const blocks = new Map([...this.blocks].map(([id, block]) => [id, edit(block)]));
    return Object.assign(new MemoryImage(), this, { blocks });
  }

  /** Without a memory map, as for a core file, anything past the first pages may be an address. */
  isAddress(value: bigint): boolean {
    if (this.mapped.length === 0) return value > 0xffffn && value < 1n << 47n;
    return this.mapped.some(([start, end]) => start! <= value && value <= end!);
  }

  private resolve(id: number, described: Capture['layouts']): Layout {
    const known = this.layouts.get(id);
    if (known) return known;
    const { element, fields = [], ...rest } = described[id]!;
    const layout: Layout = {
      ...rest,
      element: element === undefined ? undefined : this.resolve(element, described),
      fields: fields.map((field) => ({ ...field, layout: this.resolve(field.layout, described) })),
    };
    layout.shape = shapeOf(layout);
    this.layouts.set(id, layout);
    return layout;
  }
}

function shapeOf({ kind, size, element, fields }: Layout): string | undefined {
  if (['pointer', 'reference', 'container', 'untyped'].includes(kind)) return undefined;
  const parts = element ? [{ name: '', offset: 0, layout: element }] : fields;
  if (parts.some((part) => !part.layout.shape)) return undefined;
  const inner = parts.map((part) => `${part.name}@${part.offset}:${part.layout.shape}`);
  return `${kind}${size}{${inner.join()}}`;
}
