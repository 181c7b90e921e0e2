import { basename } from 'node:path';
import { LineMap, type NumberedLine } from './lineMap';
import { SourceTexts } from './sourceTexts';
import { each, other, SIDES, whole, type Pair, type SideName } from './pair';
import { withoutParameters } from '../../../presentation/comparison';

export interface Place {
  function: string;
  file?: string;
  line?: number;
  /** Each line of the function that has code, with a digest of that code. */
  outline?: number[][];
}

/** `within`: both are in one rewritten stretch, whose lines cannot be paired. */
export type Relation = 'same' | 'within' | 'apart';

/** Matches places in two builds, by their source files or, failing those, by their code. */
export class Sources {
  private readonly paired = new Set<string>();
  /** By file, or by function where it has a map of its own. */
  private readonly maps = each(() => new Map<string, LineMap>());
  private readonly outlines = each(() => new Map<string, number[][]>());
  /** Each function's namesake on the other side. */
  private readonly twins = each(() => new Map<string, string>());

  constructor(
    private readonly onFilesPaired?: (files: Pair<string>) => void,
    private readonly texts = new SourceTexts(),
  ) {}

  line(place: Omit<Place, 'function'>): string | undefined {
    return this.texts.line(place);
  }

  learn(side: SideName, place: Place): void {
    if (place.outline) this.outlines[side].set(keyOf(place), place.outline);
  }

  /** Undefined where the two are one file, or one cannot be read. */
  ofFiles(files: Pair<string>): LineMap | undefined {
    const key = `${files.left}\0${files.right}`;
    const map = this.texts.map(files);
    if (!this.paired.has(key) && files.left !== files.right) {
      this.paired.add(key);
      this.onFilesPaired?.(files);
      if (map) for (const side of SIDES) this.maps[side].set(files[side], map);
    }
    return map;
  }

  relate(places: Pair<Place>): Relation {
    const { left, right } = places;
    const isOneFunction = nameOf(left) === nameOf(right);
    if (!left.file || !right.file) return isOneFunction ? 'same' : 'apart';
    if (!isOneFunction && basename(left.file) !== basename(right.file)) return 'apart';
    const ofFiles = this.ofFiles({ left: left.file, right: right.file });
    const ofFunction = () => (ofFiles ? this.ofMoved(places, ofFiles) : this.ofCode(places));
    const map = (isOneFunction ? ofFunction() : undefined) ?? ofFiles;
    if (isOneFunction) {
      for (const side of SIDES)
        this.twins[side].set(keyOf(places[side]), keyOf(places[other(side)]));
    }
    if (!map) return isOneFunction && left.line === right.line ? 'same' : 'apart';
    if (map.partner('left', left.line!) === right.line) return 'same';
    const change = map.changeAt('left', left.line!);
    const isRewritten = change && change.left.length !== change.right.length;
    return isRewritten && change === map.changeAt('right', right.line!) ? 'within' : 'apart';
  }

  /** The line was edited or added, or the other build has no code for it. */
  isChanged(side: SideName, place?: Place): boolean {
    if (!place) return false;
    if (this.mapAt(side, place)?.changeAt(side, place.line!)) return true;
    const twin = this.outlines[other(side)].get(this.twins[side].get(keyOf(place)) ?? '');
    const partner = this.partner(side, place);
    return twin !== undefined && !twin.some(([line]) => line === partner);
  }

  /** The other side's number for this line. */
  partner(side: SideName, place: Place): number | undefined {
    const map = this.mapAt(side, place);
    return map ? map.partner(side, place.line!) : place.line;
  }

  private mapAt(side: SideName, place: Place): LineMap | undefined {
    return this.maps[side].get(keyOf(place)) ?? this.maps[side].get(place.file ?? '');
  }

  /** A diff of the files takes a function that has moved for one removed and another added. */
  private ofMoved(places: Pair<Place>, ofFiles: LineMap): LineMap | undefined {
    const known = this.maps.left.get(keyOf(places.left));
    const outlines = whole(each((side) => this.outlines[side].get(keyOf(places[side]))));
    if (known || !outlines) return known;
    const isInside = (side: SideName, line = -1) =>
      (outlines[side][0]?.[0] ?? 0) <= line && line <= (outlines[side].at(-1)?.[0] ?? 0);
    const partners = outlines.left.flatMap(([line]) => ofFiles.partner('left', line!) ?? []);
    if (partners.length > 0 && partners.every((line) => isInside('right', line))) return undefined;
    const map = LineMap.between(
      each((side) => this.texts.code(places[side].file!)!.filter(([line]) => isInside(side, line))),
    );
    if (map) for (const side of SIDES) this.maps[side].set(keyOf(places[side]), map);
    return map;
  }

  /** For two builds from one path: the file may have been edited between them. */
  private ofCode(places: Pair<Place>): LineMap | undefined {
    const known = this.maps.left.get(keyOf(places.left));
    const { left, right } = each((side) => this.outlines[side].get(keyOf(places[side])));
    if (known || !left || !right) return known;
    const span = (outline: number[][]) => `${outline[0]?.[0]}-${outline.at(-1)?.[0]}`;
    if (span(left) === span(right)) return undefined;
    const offsets = (outline: number[][]) =>
      outline.map(([line]) => line! - outline[0]![0]!).join();
    const isOnlyMoved = offsets(left) === offsets(right);
    const lines = (outline: number[][]) =>
      outline.map(([line, digest], index): NumberedLine => [line!, isOnlyMoved ? index : digest!]);
    const map = LineMap.between({ left: lines(left), right: lines(right) });
    if (map) for (const side of SIDES) this.maps[side].set(keyOf(places[side]), map);
    return map;
  }
}

const keyOf = (place: Place) => `${place.file}\0${place.function}`;

/** Two Rust programs may be crates of different names. */
function nameOf(place: Place): string {
  const name = withoutParameters(place.function);
  return place.file?.endsWith('.rs') ? name.replace(/^\w+::/, '') : name;
}
