import type { Author, Frame } from '../../protocol';

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** `file.c:12`; without source, the library or the address. */
export function placeOf({ file, line, library, pc }: Partial<Frame>): string {
  if (file) return line ? `${baseName(file)}:${line}` : baseName(file);
  return library ? baseName(library) : (pc ?? '');
}

/** A C string's value is its address and then its text; people look for the text. */
export function splitString(value: string): { text: string; address?: string } {
  const [, address, text = value] = /^(0x[0-9a-f]+) (?:<[^"]*> )?(\w*".*)$/s.exec(value) ?? [];
  return { text, address };
}

export const nameOf = ({ kind, name }: Author): string => name || kind;

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
