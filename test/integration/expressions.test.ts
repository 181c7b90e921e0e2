import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { coreMethods, debuggerMethods } from '../../protocol/methods';
import { at, expect, lineOf, pausedAt, sourceOf, test, valueOf } from '../harness';

test("an element's expression still means it once its container has grown", async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  const [first] = (await gdb.children('items')).children;
  const { expression } = (await gdb.children({ ref: first!.ref })).children[1]!;
  expect(expression).toBe('items[0].qty');
  await gdb.runTo(at('cart.cpp', 'GROWN'));
  expect(await valueOf(gdb, expression!)).toBe('3');
  expect(await valueOf(gdb, 'stock["nut"] + items[items[0].qty - 2].qty')).toBe('12');
  await gdb.setValue({ expression: 'stock["nut"]', value: '9' });
  expect((await gdb.why('stock["nut"]')).writes[0]).toMatchObject({ old: '8', new: '9' });
  expect((await gdb.children('queue')).children[1]!.expression).toBe('queue[1]');
  expect(
    await valueOf(gdb, 'items.size() > 100 && items[100].qty || "bolt" == items[0].name'),
  ).toBe('true');
  await expect(gdb.evaluate('items[100]')).rejects.toThrow('has no element 100');
});

test('a condition can compare a std::string with a literal', async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  const condition = 'item.name == "yoyo" && stock["bolt"] == 7';
  expect((await gdb.break({ location: at('cart.cpp', 'EACH'), condition })).condition).toBe(
    condition,
  );
  await gdb.break({ location: at('cart.cpp', 'EACH'), condition: 'raw[1] == 7' });
  await gdb.continue();
  expect(await valueOf(gdb, 'item.qty')).toBe('4');
  expect((await gdb.command('info breakpoints')).output).toContain('stop only if raw[1] == 7');
  await expect(gdb.break({ location: 'main', condition: 'itmes[0].qty' })).rejects.toThrow('itmes');
});

test('objects show their real type and all that can be read, and say if they cannot be set', async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  for (const expression of ['shape', '*owned', 'owned.get()']) {
    const radius = (await gdb.children(expression)).children.at(-1)!;
    expect([radius.name, await valueOf(gdb, radius.expression!)]).toEqual(['radius', '77']);
  }
  expect(await gdb.evaluate({ expression: '*owned', pure: true })).toMatchObject({
    type: 'Disc',
    value: expect.stringContaining('radius = 77'),
  });
  expect(await gdb.evaluate('dangling')).toMatchObject({
    value: expect.stringMatching(/^{lost = <error.*, kept = 6}$/),
    hasChildren: true,
  });
  expect((await gdb.evaluate('items[0].name')).readOnly).toBe(true);
  for (const expression of ['items[0].name', 'flags[0]'])
    await expect(gdb.setValue({ expression, value: '0' })).rejects.toMatchObject({
      code: 'unsupported',
    });
  expect((await gdb.evaluate({ expression: 'raw', length: 3 })).value).toBe('"\\001\\000\\002"');
});

test('no read changes the program, whatever text it is given', async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  const twin = await pausedAt(box, 'cart.cpp', 'FILLED');
  const memory = async () => {
    const { regions } = await gdb.memoryMap();
    const writable = regions.filter(({ permissions }) => permissions?.includes('w'));
    return Promise.all(
      writable.map(({ start, end }) =>
        gdb.readMemory({ address: start, length: Number(BigInt(end) - BigInt(start)) }),
      ),
    );
  };
  const before = await memory();
  await gdb.command('python calls = []; gdb.events.inferior_call.connect(calls.append)');

  const texts = ['"abc"', '*"abc"', '(long) malloc(8)', 'items[0].qty = 5', '*(raw = 0)'];
  const others = {
    ...{ pure: true, expression: 'sum', left: gdb.id, right: twin.id },
    ...{ file: sourceOf('cart.cpp'), line: lineOf('cart.cpp', 'FILLED') },
  };
  const tried = new Set<string>();
  const methods = { ...debuggerMethods, compare: coreMethods.compare };
  for (const [method, { effect, params }] of Object.entries(methods)) {
    if (effect !== 'read' || method === 'hello') continue;
    const shape: Record<string, z.ZodType> = params.shape;
    const base = Object.fromEntries(Object.entries(others).filter(([name]) => name in shape));
    const session = method in debuggerMethods && { session: gdb.id };
    for (const [name, schema] of Object.entries(shape)) {
      for (const value of texts.flatMap((text) => [text, [text]])) {
        if (!schema.safeParse(value).success) continue;
        tried.add(`${method}.${name}`);
        const given = { ...session, ...base, [name]: value } as never;
        await box.core.call(method as 'evaluate', given).catch(() => {});
      }
    }
  }
  expect([...tried]).toEqual(
    expect.arrayContaining(['readMemory.address', 'disassemble.location', 'compare.watches']),
  );
  expect((await gdb.command('python print(len(calls))')).output.trim()).toBe('0');
  expect(before.length).toBeGreaterThan(2);
  expect(isDeepStrictEqual(await memory(), before)).toBe(true);
});

test('a stop says when its condition could not be tested', async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  await gdb.break({ location: at('cart.cpp', 'EACH'), condition: '*(int *) 8 == item.qty' });
  expect((await gdb.continue()).warnings).toEqual([
    expect.stringMatching(/condition of breakpoint 2 failed: Cannot access memory/),
  ]);

  await gdb.deleteBreakpoint({ all: true });
  await gdb.command(`break ${at('cart.cpp', 'EACH')} if item.name == "yoyo"`);
  expect((await gdb.run()).warnings).toEqual([expect.stringContaining('3 failed in gdb')]);
  expect((await gdb.run()).warnings).toBeUndefined();
  expect(await valueOf(gdb, 'item.qty')).toBe('4');
});

test('names mean what they do at their line, and no value is given before there is one', async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'INNER');
  const hover = (expression: string, marker: string) =>
    gdb.hover({ expression, file: sourceOf('cart.cpp'), line: lineOf('cart.cpp', marker) });
  const shown = ['INNER', 'OUTER', 'CALLER', 'GLOBAL'].map((marker) => hover('result', marker));
  expect((await Promise.all(shown)).map(({ value }) => value)).toEqual(['5', '9', '1', '9']);
  expect((await hover('items[1].qty', 'GROWN')).value).toBe('4');
  await expect(hover('x', 'GROWN')).rejects.toMatchObject({ code: 'not_found' });
  await expect(hover('item', 'EACH')).rejects.toMatchObject({ code: 'not_found' });

  const { variables } = await gdb.locals({ frame: 1 });
  expect(variables.filter((each) => each.uninitialized).map(({ name }) => name)).toEqual(['area']);

  await gdb.runTo('even');
  const { returnValue, reason, warnings } = await gdb.finish();
  expect(returnValue).toBeUndefined();
  if (reason === 'finish') expect(warnings).toEqual([expect.stringContaining('never returned')]);

  // Here a longjmp and a catch lead to the very place that a return would.
  await gdb.runTo('skips');
  expect(await valueOf(gdb, 'input')).toBe('<incomplete type>');
  const returned = [];
  for (const callee of ['even', 'odd', 'even', 'odd']) {
    await gdb.runTo(callee);
    returned.push((await gdb.finish()).returnValue?.value);
  }
  expect(returned).toEqual([undefined, undefined, '42', '43']);
});

test("a child's expression is in its frame's language", async ({ box }) => {
  const fortran = await pausedAt(box, 'slice.f90', 'print');
  const second = (await fortran.children('row')).children[1]!;
  expect([second.expression, await valueOf(fortran, second.expression!)]).toEqual(['row(2)', '22']);
});
