// Gives a reader's values their handles and formats, as the gdb plugin does for its own.
import { randomBytes } from 'node:crypto';
import { DriverError, type Format, type Stop, type Value } from '../../../../protocol';
import { LldbValues } from './lldb';
import { PdbValues } from './pdb';
import type { Found, Prompt, ValueReader } from './reader';

const READERS = { lldb: LldbValues, pdb: PdbValues };
const MAX_REFS = 200_000;
const RADIXES = { hex: ['0x', 16], binary: ['0b', 2], octal: ['0o', 8] } as const;

interface Held {
  found: Found;
  frame: number;
  thread?: number;
}

export class ValueTrees {
  private readonly reader: ValueReader;
  private readonly prefix = randomBytes(3).toString('hex');
  private readonly held = new Map<string, Held>();
  private count = 0;

  constructor(
    reader: keyof typeof READERS,
    prompt: Prompt,
    private readonly stop: () => Stop,
  ) {
    this.reader = new READERS[reader](prompt);
  }

  isPath(expression: string): boolean {
    return this.reader.isPath(expression);
  }

  async locals(format?: Format): Promise<Value[]> {
    return (await this.reader.locals()).map((found) => this.give(found, format));
  }

  /** Gives nothing if only running code can tell. */
  async find(
    path: string,
    { maxLength, format, length }: { maxLength: number; format?: Format; length?: number },
  ): Promise<Value | undefined> {
    const found = await this.reader.find(path, maxLength);
    return found && this.give(length ? asArray(found, length) : found, format);
  }

  async children(ref: string, start: number, count: number, format?: Format) {
    const { children, more } = await this.reader.children(this.holding(ref).found, start, count);
    return { children: children.map((child) => this.give(child, format)), more };
  }

  holding(ref: string): Held {
    const held = this.held.get(ref);
    if (held) return held;
    const message = `The ref "${ref.slice(0, 80)}" is not from this stop.`;
    throw new DriverError('stale_ref', message, 'Read the value again, or give its `expression`.');
  }

  /** The program has resumed. */
  invalidate(): void {
    this.held.clear();
  }

  private give(found: Found, format?: Format): Value {
    const value = formatted(found.value, format);
    if (!value.hasChildren) return value;
    const ref = `${this.prefix}.${++this.count}`;
    const { frame, thread } = this.stop();
    this.held.set(ref, { found, frame: frame?.level ?? 0, thread });
    this.held.delete(`${this.prefix}.${this.count - MAX_REFS}`);
    return { ...value, ref };
  }
}

function asArray(found: Found, length: number): Found {
  const { value } = found;
  if (!value.pointsTo || /^[*&]/.test(found.path)) {
    const message = `${value.name} is not a pointer variable, so it has no length to give.`;
    throw new DriverError('invalid_params', message, 'Leave out `length`.');
  }
  return { ...found, value: { ...value, kind: 'array', length, hasChildren: true } };
}

/** A prompt does not tell an integer's width, so a negative one keeps its sign. */
export function formatted(value: Value, format?: Format): Value {
  if (!format || format === 'decimal' || !/^-?\d+$/.test(value.value) || value.kind === 'float')
    return value;
  const number = BigInt(value.value);
  if (format === 'char') {
    const isPrintable = number >= 32 && number < 127;
    return isPrintable
      ? { ...value, value: `${number} '${String.fromCharCode(Number(number))}'` }
      : value;
  }
  const [prefix, radix] = RADIXES[format];
  return { ...value, value: number.toString(radix).replace(/^-?/, `$&${prefix}`) };
}
