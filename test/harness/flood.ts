import assert from 'node:assert/strict';
import type { SessionClient } from '../../electron/entries/library';

/** Checks that the program pane's spool holds all that numbered.c printed, in order. */
export async function expectEveryLine(gdb: SessionClient, lines: number): Promise<void> {
  const width = 80;
  for (let since = 0; since < lines * width;) {
    const page = await gdb.output({
      pane: 'program',
      since,
      format: 'raw',
      max: 1 << 20,
      wait: 30,
    });
    assert(page.nextOffset > since, `The output ends at byte ${since}`);
    const first = Math.ceil(since / width);
    for (let line = first; (line + 1) * width <= page.nextOffset; line++) {
      const at = line * width - since;
      assert.equal(Number(page.text.slice(at, at + 12)), line);
    }
    since = page.nextOffset;
  }
}
