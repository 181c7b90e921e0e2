import fc from 'fast-check';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Paths } from '../../electron/platform/paths';
import { SavedState } from '../../electron/window/savedState';
import type { Breakpoint } from '../../protocol';

let dir: string;
let file: string;
let saved: SavedState;
let notices: string[];

beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'gd-saved-'));
  const paths = new Paths({ HOME: dir });
  mkdirSync(paths.config, { recursive: true });
  file = join(paths.config, 'window.json');
  notices = [];
  saved = new SavedState(paths, ({ message }) => notices.push(message));
});
afterEach(() => rmSync(dir, { recursive: true }));

const breakpoint = (location: string, rest?: Partial<Breakpoint>): Breakpoint => ({
  ...{ number: 1, kind: 'breakpoint', location, enabled: true, pending: false },
  ...{ temporary: false, hits: 0, ignoreCount: 0, locations: [], ...rest },
});
const locations = () => saved.program('/p').breakpoints.map(({ location }) => location);

test('changes add up in a versioned file', () => {
  saved.savePreferences({ theme: 'dark' });
  saved.savePreferences({ fontSize: 15 });
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    version: 1,
    theme: 'dark',
    fontSize: 15,
  });
});

test('reads a file that an editor gave a byte order mark and CRLF', () => {
  writeFileSync(file, '\uFEFF{\r\n"version": 1,\r\n"theme": "light"\r\n}\r\n');
  expect([saved.preferences(), notices]).toEqual([{ theme: 'light' }, []]);
});

test.each([
  ['{"version":1,"the', 'not JSON'],
  ['null', 'no valid format version'],
  ['{"version":2,"theme":"dark"}', 'a newer gdb-driver'],
  ['{"version":1,"fontSize":"big"}', 'fontSize'],
])('sets %s aside, and never overwrites it', (content, cause) => {
  for (const copy of [1, 2]) {
    writeFileSync(file, content);
    saved.savePreferences({ fontSize: 14 });
    expect(readFileSync(`${file}.aside-${copy}`, 'utf8')).toBe(content);
  }
  expect(notices).toEqual([expect.stringContaining(cause), expect.stringContaining(cause)]);
  expect(saved.preferences()).toEqual({ fontSize: 14 });
});

test('whatever the file holds is either used or kept', () => {
  const versioned = fc.dictionary(fc.constantFrom('theme', 'fontSize', 'layout'), fc.jsonValue());
  const contents = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    versioned.map((fields) => JSON.stringify({ version: 1, ...fields })),
  );
  fc.assert(
    fc.property(contents, (content) => {
      writeFileSync(file, content);
      const before = notices.length;
      saved.preferences();
      const kept = notices.length > before ? `${file}.aside-${notices.length}` : file;
      expect(readFileSync(kept)).toEqual(Buffer.from(content));
    }),
  );
});

test('a file that cannot be read is reported and left alone', () => {
  mkdirSync(file);
  saved.savePreferences({ theme: 'dark' });
  expect(notices).toEqual([expect.stringContaining('Cannot save')]);
});

test("a second session of a program does not erase the first one's breakpoints", () => {
  saved.rememberBreakpoints('/p', 'one', [breakpoint('main'), breakpoint('f')]);
  saved.rememberBreakpoints('/p', 'two', [breakpoint('g')]);
  saved.rememberBreakpoints('/p', 'one', [breakpoint('f')]);
  expect(locations()).toEqual(['g', 'f']);
});

test('two sessions keep both their watches, and both their conditions for one line', () => {
  saved.rememberWatches('/p', ['a', 'b'], []);
  saved.rememberWatches('/p', ['c'], []);
  saved.rememberWatches('/p', ['b'], ['a', 'b']);
  expect(saved.program('/p').watches).toEqual(['b', 'c']);
  saved.rememberBreakpoints('/p', 'one', [breakpoint('f', { condition: 'x' })]);
  saved.rememberBreakpoints('/p', 'two', [breakpoint('f', { condition: 'y' })]);
  expect(locations()).toEqual(['f', 'f']);
});

test('temporary breakpoints and raw addresses are not kept', () => {
  const all = [breakpoint('*0x401000'), breakpoint('f', { temporary: true }), breakpoint('g')];
  saved.rememberBreakpoints('/p', 'one', all);
  expect(locations()).toEqual(['g']);
});
