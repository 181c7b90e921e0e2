import { basename } from 'node:path';
import type { Frame } from '../../../protocol';

const escape = (control: string) =>
  control === '\n' ? '\\n' : `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;

/** Spells out every control character, so that text cannot leave its line. */
export const oneLine = (text: string) => text.replace(/\p{Cc}/gu, escape);

/** The same, but for line breaks and tabs. */
export const printable = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, escape);

export function placeOf({ function: name, file, line, pc }: Frame): string {
  const place = file ? `${basename(file)}:${line}` : pc;
  return place ? `${name} at ${place}` : name;
}
