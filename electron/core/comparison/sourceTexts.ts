import { readFileSync } from 'node:fs';
import { onDisk } from '../../platform/files';
import { logSwallowed } from '../../platform/log';
import { sourceLines } from '../sourceLines';
import { codeLines, LineMap, type NumberedLine } from './lineMap';
import { each, whole, type Pair } from './pair';

/** Reads and matches each source file once. For a large one that takes seconds. */
export class SourceTexts {
  private readonly texts = new Map<string, string[] | undefined>();
  private readonly codes = new Map<string, NumberedLine[] | undefined>();
  private readonly maps = new Map<string, LineMap | undefined>();

  line({ file, line }: { file?: string; line?: number }): string | undefined {
    return file && line ? this.text(file)?.[line - 1]?.trim() : undefined;
  }

  code(file: string): NumberedLine[] | undefined {
    if (!this.codes.has(file)) {
      const text = this.text(file)?.join('\n');
      this.codes.set(file, text ? codeLines(text) : undefined);
    }
    return this.codes.get(file);
  }

  /** Undefined where the two are one file, or one cannot be read. */
  map(files: Pair<string>): LineMap | undefined {
    const key = `${files.left}\0${files.right}`;
    if (!this.maps.has(key) && files.left !== files.right) {
      const lines = whole(each((side) => this.text(files[side])));
      this.maps.set(key, lines && LineMap.ofTexts(lines));
    }
    return this.maps.get(key);
  }

  private text(file: string): string[] | undefined {
    if (!this.texts.has(file)) this.texts.set(file, readSource(file));
    return this.texts.get(file);
  }
}

function readSource(file: string): string[] | undefined {
  try {
    return sourceLines(readFileSync(onDisk(file)));
  } catch (error) {
    return logSwallowed('comparison: read source', error);
  }
}
