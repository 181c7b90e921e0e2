const escape = (control: string) =>
  control === '\n' ? '\\n' : `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;

/** Spells out every control character, so that text cannot leave its line. */
export const oneLine = (text: string) => text.replace(/\p{Cc}/gu, escape);

/** The same, but for line breaks and tabs. */
export const printable = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, escape);

/** Cuts text to a length, and marks the cut. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** Such as `1 frame` or `1,200 frames`. */
export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Aligns columns. A cell may be painted. */
export function table(rows: string[][]): string {
  // eslint-disable-next-line no-control-regex -- colours take no room
  const width = (cell: string) => cell.replace(/\x1b\[\d*m/g, '').length;
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, width(cell))));
  return rows
    .map((row) =>
      row
        .map((cell, i) => cell + ' '.repeat(widths[i]! - width(cell)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
