const NEWLINE = 0x0a;

/** Cuts a byte stream into lines, decoding only whole ones so that no character is split. */
export class LineSplitter {
  private parts: Buffer[] = [];

  /** Bytes held of a line that has not ended yet. */
  get pendingBytes(): number {
    return this.parts.reduce((sum, part) => sum + part.length, 0);
  }

  push(chunk: Buffer): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const held = this.parts.splice(0);
      lines.push(
        held.length > 0
          ? Buffer.concat([...held, chunk.subarray(start, end)]).toString()
          : chunk.toString('utf8', start, end),
      );
    }
    if (start < chunk.length) this.parts.push(chunk.subarray(start));
    return lines;
  }
}
