import { homedir } from 'node:os';
import { join } from 'node:path';
import { findExecutable } from '../../electron/platform/executables';
import { describe, expect, lineOf, pausedAt, sourceOf, test } from '../harness';
import { SETUPS } from '../harness/gef';
import { byName, texts } from '../harness/values';

describe.each(SETUPS)('under $name', ({ init }) => {
  test('answers within bounds about containers that are still garbage', async ({ box }) => {
    const gdb = await pausedAt(box, 'containers.cpp', '// garbage', { init });
    const { variables } = await gdb.locals();
    expect(variables).toHaveLength(7);
    expect(JSON.stringify(variables).length).toBeLessThan(20_000);
    for (const { ref } of variables.filter(({ hasChildren }) => hasChildren)) {
      expect((await gdb.children({ ref, count: 20 })).children.length).toBeLessThanOrEqual(20);
    }
    const { snapshot } = await gdb.next({ count: 2, snapshot: true });
    const made = byName(snapshot!.variables);
    expect(made.before!.value).toBe('1');
    expect(made.numbers!.value).toBe('std::vector of length 3, capacity 3 {1, 2, 3}');
  });
});

test('pages C++ containers, and names the parts of a class', async ({ box }) => {
  const gdb = await pausedAt(box, 'containers.cpp', '// ready');
  const locals = byName((await gdb.locals()).variables);
  expect(locals.text!.value).toBe('"nul\\000\\377"');
  expect(locals.flags!.value).toBe('std::bitset {[0] = 1, [2] = 1}');
  expect(locals.pile!.value).toMatch(/^std::stack.*4}$/);
  expect(locals.empty).toMatchObject({ hasChildren: false, length: 0 });
  expect(locals.numbers).toMatchObject({ kind: 'container', length: 1_000_000 });
  expect(await gdb.children({ expression: 'numbers', start: 999_999 })).toMatchObject({
    children: [{ name: '[999999]', value: '9' }],
    more: false,
  });

  const { ref, length } = locals.squares!;
  expect(length).toBe(1_000_000);
  for (const start of [1500, 1502, 3]) {
    const { children, more } = await gdb.children({ ref, start, count: 2 });
    expect(more).toBe(true);
    expect(texts(children)).toEqual([start, start + 1].map((i) => `[${i}] = ${(i % 1000) ** 2}`));
  }
  const cancelled = new AbortController();
  const options = { signal: cancelled.signal, onProgress: () => cancelled.abort() };
  await expect(gdb.children({ ref, start: 999_999 }, options)).rejects.toMatchObject({
    code: 'cancelled',
  });

  const odd = byName((await gdb.children('groups')).children)['["odd"]']!;
  await gdb.setValue({ ref: odd.ref, index: 1, value: '5' });
  expect((await gdb.evaluate(odd.expression!)).value).toContain('{1, 5}');

  const actual = byName((await gdb.children('named')).children);
  const hidden = byName((await gdb.children({ ref: actual['<Shape>']!.ref })).children).id!;
  expect((await gdb.evaluate(actual.id!.expression!)).value).toBe('2');
  expect((await gdb.evaluate(hidden.expression!)).value).toBe('1');
  expect((await gdb.evaluate(actual['<Named>']!.expression!)).value).toBe('{name = "disc"}');
});

test("survives a user's printers that fail or never return", async ({ box }) => {
  const gdb = await pausedAt(box, 'values.c', 'ready');
  const printers = `
class Endless:
    def to_string(self):
        while True:
            pass
class Broken:
    def to_string(self):
        raise KeyError("oops")
gdb.pretty_printers.append(lambda v: {"packet": Endless(), "colour": Broken()}.get(v.type.tag))
`;
  await gdb.command(`source ${box.write('printers.py', printers)}`);
  const { packet, colour, big } = byName((await gdb.locals()).variables);
  expect(packet!.error).toContain('did not finish');
  expect(colour!.error).toContain('oops');
  expect(big!.value).toBe('9007199254740993');
});

test('shows Rust collections and enums', async ({ box, skip }) => {
  skip(!findExecutable('rustc', process.env, '.'), 'rustc is not installed');
  // rustup finds its toolchains through the home folder, which the sandbox replaces.
  box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
  const gdb = await pausedAt(box, 'collections.rs', '// ready');
  const { variables } = await gdb.locals();
  expect(texts(variables)).toEqual(
    expect.arrayContaining(['text = "héllo"', 'slice = "borrowed"', 'nothing = None']),
  );
  const [last] = (await gdb.children({ expression: 'numbers', start: 99_999 })).children;
  expect((await gdb.evaluate(last!.expression!)).value).toBe('99999');
  expect(await gdb.evaluate('numbers.len()')).toMatchObject({ type: 'usize', value: '100000' });
  expect(last!.expression).toBe('numbers[99999]');
  expect(texts((await gdb.children('ages')).children)).toEqual(['["ada"] = 36']);
  expect((await gdb.children('maybe')).children).toMatchObject([
    { expression: 'maybe.0', value: '{x = -1, y = 200}' },
  ]);
  const elements = async (name: string) =>
    (await gdb.children(name)).children.map(({ value }) => value);
  expect(await elements('mixed')).toEqual(['None', 'Some {2}', 'None']);
  expect(await elements('view')).toEqual(['Some {2}', 'None']);
  expect((await gdb.sourceFiles()).main).toMatchObject({ line: lineOf('collections.rs', 'main') });

  const { locations } = await gdb.break({ location: 'collections::halved', enabled: false });
  expect(locations[0]!.function).toBe('collections::halved');
  const { files } = await gdb.sourceFiles();
  expect([files[0], files.filter((file) => file.includes('/@/'))]).toEqual([
    sourceOf('collections.rs'),
    [],
  ]);

  await gdb.runTo('collections::halved');
  const { reason, returnValue } = await gdb.finish();
  expect([reason, returnValue]).toEqual(['finish', undefined]);

  await gdb.nameFunction({ location: 'collections::main', name: 'entry' });
  await gdb.kill();
  await gdb.break('entry');
  expect((await gdb.run()).frame?.function).toBe('entry');
});
