import { debuggerMethods } from '../../protocol/methods';
import { at, expect, pausedAt, test, valueOf } from '../harness';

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
  await expect(gdb.evaluate('items[100]')).rejects.toThrow('has no element 100');
});

test('a condition can compare a std::string with a literal', async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  const condition = 'item.name == "yoyo" && stock["bolt"] == 7';
  expect((await gdb.break({ location: at('cart.cpp', 'EACH'), condition })).condition).toBe(
    condition,
  );
  await gdb.continue();
  expect(await valueOf(gdb, 'item.qty')).toBe('4');
});

test('a reference shows its real type, and a length goes past a NUL', async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  const { children } = await gdb.children('shape');
  expect(children.at(-1)).toMatchObject({ name: 'radius', value: '77' });
  expect((await gdb.evaluate({ expression: 'raw', length: 3 })).value).toBe('"\\001\\000\\002"');
});

test('no read changes the program, whatever its expression', async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  await gdb.command('python calls = []; gdb.events.inferior_call.connect(calls.append)');
  const tried = [];
  for (const [method, { effect, params }] of Object.entries(debuggerMethods)) {
    const shape: Record<string, unknown> = params.shape;
    for (const name of ['expression', 'address', 'location'].filter((each) => each in shape)) {
      if (effect !== 'read') continue;
      tried.push(method);
      for (const text of [
        '"abc"',
        '*"abc"',
        '(long) malloc(8)',
        'items[0].qty = 5',
        '*(raw = 0)',
      ]) {
        const pure = 'pure' in shape && { pure: true };
        const given = { session: gdb.id, [name]: text, ...pure } as never;
        await box.core.call(method as 'evaluate', given).catch(() => {});
      }
    }
  }
  expect(tried).toEqual(expect.arrayContaining(['evaluate', 'readMemory', 'disassemble']));
  expect((await gdb.command('python print(len(calls))')).output.trim()).toBe('0');
  expect([await valueOf(gdb, 'items[0].qty'), await valueOf(gdb, 'raw != 0')]).toEqual([
    '3',
    'true',
  ]);
});

test('a stop says when its condition could not be tested', async ({ box }) => {
  const gdb = await pausedAt(box, 'cart.cpp', 'FILLED');
  await gdb.break({ location: at('cart.cpp', 'EACH'), condition: '*(int *) 8 == item.qty' });
  expect((await gdb.continue()).warnings).toEqual([
    expect.stringMatching(/condition of breakpoint 2 failed: Cannot access memory/),
  ]);
});
