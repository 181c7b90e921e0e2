import { basename, dirname } from 'node:path';
import type { MemoryImage } from './memoryImage';
import { each, SIDES, type Pair, type SideName } from './pair';

const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/gi;
/** Twelve decimal digits are a number, unless they begin just as a fixed address does. */
const ADDRESS =
  /\b0x(?:0000)?[0-9a-f]{12}\b|\b(?!(?!55555)\d{12}\b)(?:0000)?(?:5[56]|7f)[0-9a-f]{10}\b/gi;
/** A checksum looks the same as a low address, so only the memory map tells. */
const LONG_HEX = /\b0x[0-9a-f]{6,16}\b/gi;
/** A shorter name is too likely to be an ordinary word. */
const MIN_NAME = 3;

const escapeRegExp = (text: string) => text.replace(/[^\w\s]/g, '\\$&');

/** What two sides may differ in and still agree. */
export class IgnoreRules {
  private readonly ignored?: RegExp;
  private readonly ownNames = each(() => new Map<string, string>());
  private readonly unstableOrigins = new Set<string>();
  private readonly unstableLines = new Set<string>();

  constructor(private readonly options: { tolerance: number; ignore: string[] }) {
    const patterns = options.ignore.map((pattern) =>
      pattern.split('*').map(escapeRegExp).join('\\w*'),
    );
    if (patterns.length === 0) return;
    this.ignored = new RegExp(`(^|\\.|->|::|[*(])(${patterns.join('|')})($|\\.|->|[[)]|::)`);
  }

  /** Each side's own program and source files go by different names, which may end up in text. */
  addOwnPaths(paths: Pair<string>): void {
    for (const part of [(path: string) => path, dirname, basename]) {
      const names = each((side) => part(paths[side]));
      if (names.left === names.right || SIDES.some((side) => names[side].length < MIN_NAME))
        continue;
      for (const side of SIDES) this.ownNames[side].set(names[side], `\0${names.left}\0`);
    }
  }

  addUnstable(origin: string): void {
    this.unstableOrigins.add(origin);
  }

  /** From now on, the numbers in a line of output like this one do not count. */
  addUnstableOutput(text: string): void {
    for (const line of text.split('\n')) this.unstableLines.add(withoutNumbers(line));
  }

  ignores(owner: string, path: string, origin = ''): boolean {
    return this.unstableOrigins.has(origin) || (this.ignored?.test(`${owner}::${path}`) ?? false);
  }

  sameFloat(left: number, right: number): boolean {
    if (left === right || (Number.isNaN(left) && Number.isNaN(right))) return true;
    const scale = Math.max(1, Math.abs(left), Math.abs(right));
    return Number.isFinite(scale) && Math.abs(left - right) <= this.options.tolerance * scale;
  }

  sameText(texts: Pair<string>, images: Pair<MemoryImage>): boolean {
    if (texts.left === texts.right) return true;
    const { left, right } = each((side) => this.neutral(side, texts[side], images[side]));
    if (left === right) return true;
    if (!this.options.tolerance || withoutNumbers(left) !== withoutNumbers(right)) return false;
    const others = right.match(NUMBER) ?? [];
    return (left.match(NUMBER) ?? []).every((number, index) => {
      const counterpart = others[index] ?? '';
      const isFloat = /[.e]/i.test(number + counterpart);
      return isFloat ? this.sameFloat(Number(number), Number(counterpart)) : number === counterpart;
    });
  }

  private neutral(side: SideName, text: string, image: MemoryImage): string {
    const names = [...this.ownNames[side].keys()].sort((a, b) => b.length - a.length);
    const own = new RegExp(`(?<!\\w)(${names.map(escapeRegExp).join('|')})(?!\\w)`, 'g');
    const named = names.length ? text.replace(own, (name) => this.ownNames[side].get(name)!) : text;
    return named
      .split('\n')
      .map((line) => (this.unstableLines.has(withoutNumbers(line)) ? withoutNumbers(line) : line))
      .join('\n')
      .replace(ADDRESS, '0x')
      .replace(LONG_HEX, (hex) => (image.isAddress(BigInt(hex)) ? '0x' : hex));
  }
}

const withoutNumbers = (text: string) => text.replace(/ *-?\d[\da-fx.]*/gi, '#');
