import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { codeLines, LineMap, type Change, type NumberedLine } from './lineMap';
import { each, SIDES, type Pair, type SideName } from './pair';

export interface Place {
  function: string;
  file?: string;
  line?: number;
  /** Each line of the function with a digest of its code. */
  outline?: number[][];
}

/** `within`: both are in one rewritten stretch, whose lines cannot be paired. */
export type Relation = 'same' | 'within' | 'apart';

/** Matches places in two builds, by their source files or, failing those, by their code. */
export class Sources {
  private readonly texts = new Map<string, string | undefined>();
  private readonly byFiles = new Map<string, LineMap | undefined>();
  private readonly maps = each(() => new Map<string, LineMap | undefined>());
  private readonly outlines = each(() => new Map<string, number[][]>());

  constructor(private readonly onFilesPaired?: (files: Pair<string>) => void) {}

  text(file: string): string | undefined {
    if (!this.texts.has(file)) this.texts.set(file, readSource(file));
    return this.texts.get(file);
  }

  line({ file, line }: Place): string | undefined {
    return file && line ? this.text(file)?.split('\n', line)[line - 1]?.trim() : undefined;
  }

  learn(side: SideName, place: Place): void {
    if (place.outline) this.outlines[side].set(keyOf(place), place.outline);
  }

  /** Undefined where the two are one file, or one cannot be read. */
  ofFiles(files: Pair<string>): LineMap | undefined {
    const key = `${files.left}\0${files.right}`;
    if (!this.byFiles.has(key) && files.left !== files.right) {
      this.onFilesPaired?.(files);
      const { left, right } = each((side) => this.text(files[side]));
      const lines = left && right && { left: codeLines(left), right: codeLines(right) };
      this.byFiles.set(key, lines ? LineMap.between(lines) : undefined);
    }
    return this.byFiles.get(key);
  }

  relate(places: Pair<Place>): Relation {
    const { left, right } = places;
    const isOneFunction = nameOf(left) === nameOf(right);
    if (!left.file || !right.file) return isOneFunction ? 'same' : 'apart';
    if (!isOneFunction && basename(left.file) !== basename(right.file)) return 'apart';
    const files = { left: left.file, right: right.file };
    const map = this.ofFiles(files) ?? (isOneFunction ? this.ofCode(places) : undefined);
    if (!map) return isOneFunction && left.line === right.line ? 'same' : 'apart';
    for (const side of SIDES) {
      this.maps[side].set(map === this.ofFiles(files) ? files[side] : keyOf(places[side]), map);
    }
    if (map.partner('left', left.line!) === right.line) return 'same';
    const change = map.changeAt('left', left.line!);
    const isRewritten = change && change.left.length !== change.right.length;
    return isRewritten && change === map.changeAt('right', right.line!) ? 'within' : 'apart';
  }

  changeAt(side: SideName, place?: Place): Change | undefined {
    return place && this.mapAt(side, place)?.changeAt(side, place.line!);
  }

  /** The other side's line for this one. */
  partner(side: SideName, place: Place): number | undefined {
    return this.mapAt(side, place)?.partner(side, place.line!);
  }

  private mapAt(side: SideName, place: Place): LineMap | undefined {
    return this.maps[side].get(place.file ?? '') ?? this.maps[side].get(keyOf(place));
  }

  /** For two builds from one path: the file may have been edited between them. */
  private ofCode(places: Pair<Place>): LineMap | undefined {
    const known = this.maps.left.get(keyOf(places.left));
    const { left, right } = each((side) => this.outlines[side].get(keyOf(places[side])));
    if (known || !left || !right) return known;
    const offsets = (outline: number[][]) => outline.map(([line]) => line! - outline[0]![0]!);
    const isOnlyMoved = String(offsets(left)) === String(offsets(right));
    const lines = (outline: number[][]) =>
      outline.map(([line, digest], index): NumberedLine => [line!, isOnlyMoved ? index : digest!]);
    return LineMap.between({ left: lines(left), right: lines(right) });
  }
}

const keyOf = (place: Place) => `${place.file}\0${place.function}`;
const nameOf = (place: Place) => place.function.replace(/\(.*/s, '');

function readSource(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}
