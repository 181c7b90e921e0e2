/** The lines of a source file, as compilers count them. */
export function sourceLines(bytes: Buffer): string[] {
  const lines = decode(bytes).split(/\r\n|\n|\r/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** A byte order mark decides; otherwise UTF-8, and where that fails the usual Western encoding. */
function decode(bytes: Buffer): string {
  const marked = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  try {
    return new TextDecoder(marked ?? 'utf-8', { fatal: !marked }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes).replace(/^\xef\xbb\xbf/, '');
  }
}
