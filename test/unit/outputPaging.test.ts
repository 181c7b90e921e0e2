import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { readPage, type PageRequest } from '../../electron/core/output/page';
import { plainText } from '../../electron/core/output/plainText';
import { Spool } from '../../electron/core/output/spool';
import { Paths } from '../../electron/platform/paths';

const state = mkdtempSync(join(tmpdir(), 'gd-paging-'));
afterAll(() => rmSync(state, { recursive: true }));

/** Lays bytes out in segments of the given sizes, as the writer does. */
function spoolOf(bytes: Buffer, sizes: number[], firstOffset = 0) {
  const spool = new Spool(
    new Paths({ XDG_STATE_HOME: state, XDG_RUNTIME_DIR: state }),
    'abc123',
    'main',
  );
  rmSync(spool.folder, { recursive: true, force: true });
  mkdirSync(spool.folder, { recursive: true });
  let at = 0;
  for (const size of [...sizes, bytes.length]) {
    const name = String(firstOffset + Math.min(at, bytes.length)).padStart(16, '0');
    writeFileSync(join(spool.folder, name), bytes.subarray(at, (at += size)));
  }
  return spool;
}

function pages(spool: Spool, request: PageRequest) {
  const texts = [];
  for (let since = 0, more = true; more;) {
    const page = readPage(spool, { ...request, since, ended: true });
    expect(page.offset).toBe(since);
    if (page.more) expect(page.nextOffset).toBeGreaterThan(since);
    texts.push(page.text);
    ({ nextOffset: since, more } = page);
  }
  return texts;
}

const segments = fc.array(fc.integer({ min: 1, max: 30 }), { maxLength: 5 });
const max = fc.integer({ min: 1, max: 40 });
const unicode = fc.string({ unit: 'binary', maxLength: 40 });
const escapes = fc.constantFrom('\x1b[1;31m', '\x1b]0;títle\x07', '\x1b]8;;x\x1b\\', '\x1b(B');

test('pages of any bytes join up exactly', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 120 }), segments, max, (array, sizes, max) => {
      const bytes = Buffer.from(array);
      const spool = spoolOf(bytes, sizes);
      const exact = pages(spool, { max, format: 'base64' }).map((it) => Buffer.from(it, 'base64'));
      expect(Buffer.concat(exact)).toEqual(bytes);
      expect(pages(spool, { max, format: 'raw' }).join('')).toBe(bytes.toString());
    }),
  );
});

test('no page splits a character or an escape sequence', () => {
  const piece = fc.oneof(escapes, fc.constantFrom('a', 'é', '✓', '😀', '\r\n'));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), segments, max, (pieces, sizes, max) => {
      const spool = spoolOf(Buffer.from(pieces.join('')), sizes);
      const visible = pieces.filter((it) => !it.startsWith('\x1b')).join('');
      expect(pages(spool, { max, format: 'plain' }).join('')).toBe(visible.replaceAll('\r', ''));
      expect(pages(spool, { max, format: 'raw' }).join('')).toBe(pieces.join(''));
    }),
  );
});

test('a reader that keeps up with the writer waits for the rest of a character', () => {
  fc.assert(
    fc.property(unicode, fc.nat(), (text, cut) => {
      const bytes = Buffer.from(text);
      const request = { max: 999, format: 'raw' } as const;
      const first = readPage(spoolOf(bytes.subarray(0, cut % (bytes.length + 1)), []), request);
      const second = readPage(spoolOf(bytes, []), { ...request, since: first.nextOffset });
      expect(first.text + second.text).toBe(text);
    }),
  );
});

test('after a drop or at a tail, a page starts on a whole character', () => {
  const bytes = Buffer.from('😀😀😀');
  const dropped = readPage(spoolOf(bytes.subarray(1), [], 1), { max: 99, format: 'raw' });
  expect(dropped).toMatchObject({ text: '😀😀', offset: 4, earliestOffset: 1, truncated: true });
  const tail = readPage(spoolOf(bytes, []), { max: 6, format: 'raw', tail: true });
  expect(tail).toMatchObject({ text: '😀', nextOffset: 12, truncated: false });
});

test('plain text holds no control character, whatever was printed', () => {
  const noise = fc.array(
    fc.oneof(unicode, escapes, fc.constantFrom('\x1b', '\x1b[', '\x9b', '\r')),
  );
  fc.assert(
    fc.property(noise, (parts) => {
      expect(plainText(parts.join(''))).not.toMatch(/(?![\n\t])\p{Cc}/u);
    }),
  );
});

test.each([
  ['10%\r20%\r100%\r\n', '100%\n'],
  ['(gdb) \r\x1b[K(gdb) next\r\n\x1b[?2004l\r5\tx++;', '(gdb) next\n5\tx++;'],
  ['pint\b\b\b\x1b[1@r', 'print'],
  ['prrint\x1b[4D\x1b[P', 'print'],
  ['\x1bktitle\x1b\\$ ', '$ '],
  ['\x1b]0;never ends\nnext', '0;never ends\nnext'],
])('plain text of %j', (raw, plain) => expect(plainText(raw)).toBe(plain));
