import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Investigation } from '../../electron/core/comparison/investigation';
import { each, type Pair } from '../../electron/core/comparison/pair';
import type { Params } from '../../protocol';
import { coreMethods } from '../../protocol/methods';
import { ScriptedSide } from './scriptedSide';

const folder = mkdtempSync(join(tmpdir(), 'gd-'));
afterAll(() => rmSync(folder, { recursive: true }));

const PROGRAM = `function add(n) {
  c = 1;
  a += n;
  c = 0;
}
function sum() {
  for (let i = 0; i < 9; i++) {
    add(i);
  }
}
function main() {
  b = 5;
  sum();
  if (a > 30) {
    b = a * 2;
  }
  print(b);
}`;

const edited = (from: string, to: string, source = PROGRAM) => source.replace(from, to);

async function diff(sources: Pair<string>, params: Partial<Params<'diff'>> = {}) {
  const files = each((side) => join(folder, `${side}.js`));
  const sides = each((side) => {
    writeFileSync(files[side], sources[side]);
    return new ScriptedSide(files[side], sources[side]);
  });
  const result = await new Investigation(
    files,
    coreMethods.diff.params.parse({ ...files, ...params }),
    { signal: new AbortController().signal, progress: () => {} },
    { from: performance.now(), ms: 60_000 },
  ).run(sides);
  return { ...result, lines: [result.left?.line, result.right?.line], sides };
}

const against = (right: string, params?: Partial<Params<'diff'>>) =>
  diff({ left: PROGRAM, right }, params);

test('one program agrees with itself, whatever comments are added', async () => {
  expect(await against(`// A comment\n\n${PROGRAM}`)).toMatchObject({
    outcome: 'agreed',
    unstable: [],
  });
});

test('blames the line that wrote the value, two calls down, in the iteration that did', async () => {
  const result = await against(edited('a += n;', 'a += n == 6 ? 7 : n;'));
  expect(result).toMatchObject({
    kind: 'data',
    lines: [3, 3],
    left: { function: 'add' },
    differences: [{ path: 'a', left: '21', right: '22' }],
  });
  // Both are left just before that line.
  for (const side of Object.values(result.sides)) {
    expect(side.position).toMatchObject({ line: 3, depth: 3 });
    expect(side.globals).toEqual([15, 5, 1]);
  }
});

test("gives each side's own line number", async () => {
  const result = await against(`// One\n// Two\n${edited('a * 2', 'a * 3')}`);
  expect(result).toMatchObject({
    lines: [15, 17],
    differences: [{ path: 'b', left: '72', right: '108' }],
  });
});

test('passes over an earlier edit that changes nothing', async () => {
  const harmless = edited('b = 5;', 'b = 2 + 3;');
  expect((await against(edited('a * 2', 'a * 3', harmless))).lines).toEqual([15, 15]);
});

test('blames the branch, not what it leads to', async () => {
  expect(await against(edited('a > 30', 'a > 40'))).toMatchObject({
    kind: 'control',
    lines: [14, 14],
  });
});

test('blames an added line, not the one above it', async () => {
  const result = await against(edited('  b = 5;\n', '  b = 5;\n  a = 1;\n'));
  expect(result).toMatchObject({
    right: { line: 13 },
    differences: [{ path: 'a', left: '0', right: '1' }],
  });
});

test('blames the line that prints something else', async () => {
  expect(await against(edited('print(b)', 'print(a)'))).toMatchObject({
    lines: [17, 17],
    differences: [{ path: '$output', left: '"72\\n"', right: '"36\\n"' }],
  });
});

test('only an exhaustive search sees a difference that does not outlast its call', async () => {
  const passing = edited('c = 1;', 'c = 2;');
  expect((await against(passing)).outcome).toBe('agreed');
  expect((await against(passing, { exhaustive: true })).lines).toEqual([2, 2]);
});

test('an ignored variable is not blamed, but what it leads to is', async () => {
  const result = await against(edited('a += n;', 'a += 2 * n;'), { ignore: ['a'] });
  expect(result).toMatchObject({ lines: [15, 15], differences: [{ path: 'b' }] });
});

test('a value that varies from run to run is set aside, and the real cause is found', async () => {
  const left = edited('b = 5;', 'b = RUN;');
  const right = edited('b = RUN;', 'b = RUN + 100;', edited('a += n;', 'a += n + 1;', left));
  expect(await diff({ left, right })).toMatchObject({
    lines: [3, 3],
    differences: [{ path: 'a' }],
    unstable: [{ path: 'b' }],
  });
});

test('blames no line of a program whose path varies from run to run', async () => {
  const left = edited('a > 30', 'RUN % 2');
  const result = await diff({ left, right: edited('a > 30', 'RUN % 2 == 0') });
  expect(result).toMatchObject({ outcome: 'unstable', diverged: false });
});
