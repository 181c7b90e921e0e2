import type { SessionClient, Value } from '../../../electron/entries/library';
import { expect, lineOf, program, sourceOf, test, type Sandbox } from '../../harness';

async function filled(box: Sandbox, adapter: string, source: string, command: string[]) {
  const session = await box.term({ adapter, command });
  await session.break(`${sourceOf(source)}:${lineOf(source, 'filled')}`);
  await session.run();
  return session;
}

/** Opens a local, and then the children of those names in turn. */
async function open(session: SessionClient, ...names: string[]): Promise<Value[]> {
  let values = (await session.locals()).variables;
  for (const name of names) {
    const { ref } = values.find((value) => value.name === name)!;
    values = (await session.children({ ref })).children;
  }
  return values;
}

/** What both programs have: a ring of two items, and a thousand counts. */
async function checkShared(session: SessionClient, arrow: string) {
  expect(await open(session, 'item', 'next', 'next')).toContainEqual(
    expect.objectContaining({
      ...{ name: 'name', kind: 'string', hasChildren: false },
      value: expect.stringMatching(/['"]a = \{['"]$/),
      expression: `item.next${arrow}next${arrow}name`,
    }),
  );
  const { ref, ...counts } = await session.evaluate({ expression: 'counts', pure: true });
  expect(counts).toMatchObject({ hasChildren: true, length: 1000 });
  const page = await session.children({ ref, start: 200, count: 100 });
  expect(page.children.map(({ value }) => Number(value) - 200)).toEqual([...Array(100).keys()]);
  expect(page.more).toBe(true);
  expect(await session.children({ expression: 'counts', start: 999, format: 'hex' })).toMatchObject(
    {
      children: [{ name: '[999]', value: '0x3e7', expression: 'counts[999]' }],
      more: false,
    },
  );
  await expect(session.children({ expression: 'main()' })).rejects.toMatchObject({
    code: 'unsupported',
  });
  await session.select({ frame: 1 });
  await expect(session.children({ ref })).rejects.toMatchObject({ code: 'unsupported' });
  await session.select({ frame: 0 });
  await session.next();
  await expect(session.children({ ref })).rejects.toMatchObject({ code: 'stale_ref' });
}

test("pdb's values open without running the program's code", async ({ box }) => {
  const command = ['python3', '-m', 'pdb', sourceOf('shelves.py')];
  const pdb = await filled(box, 'pdb', 'shelves.py', command);
  expect(await open(pdb, 'stock')).toMatchObject([
    { name: "['nuts']", value: '[1, 2]', expression: "stock['nuts']" },
    { name: '[(1, 2)]', value: "{'deep': [7]}" },
  ]);
  const [deep] = await open(pdb, 'stock', '[(1, 2)]', "['deep']");
  expect([deep!.value, deep!.expression]).toEqual(['7', undefined]);
  expect((await pdb.evaluate({ expression: "stock['nuts'][1]", pure: true })).value).toBe('2');
  for (const expression of ['item.price', "stock['absent']"]) {
    await expect(pdb.evaluate({ expression, pure: true })).rejects.toMatchObject({
      code: 'unsupported',
    });
  }
  await checkShared(pdb, '.');
  expect((await pdb.evaluate('calls')).value).toBe('[]');
  expect((await pdb.evaluate('item.price')).value).toBe('5');
});

test("lldb's values open through pointers, bases and anonymous members", async ({ box }) => {
  const lldb = await filled(box, 'lldb', 'shelves.cpp', ['lldb', '--', program('shelves.cpp')]);
  const [id, hidden] = await open(lldb, 'same', 'Base');
  expect(id).toMatchObject({ value: '9', expression: 'same.id' });
  expect([hidden!.value, hidden!.expression]).toEqual(['1', undefined]);
  expect((await open(lldb, 'item', '<anonymous>'))[0]).toMatchObject({
    value: '4',
    expression: 'item.whole',
  });
  const name = (await open(lldb, 'handle', '*handle')).find((it) => it.name === 'name')!;
  expect((await lldb.evaluate({ expression: name.expression!, pure: true })).value).toMatch(
    /"bolt"/,
  );
  expect(await open(lldb, 'owner', 'pointer')).toMatchObject([{ value: '7' }, { value: '8' }]);
  const { ref } = await lldb.evaluate({ expression: 'cursor', length: 2 });
  expect((await lldb.children({ ref })).children).toMatchObject([{ value: '10' }, { value: '11' }]);
  const pc = await lldb.evaluate({ expression: '$pc', pure: true });
  expect(Number(pc.value)).toBe(Number((await lldb.state()).frame!.pc));
  await checkShared(lldb, '->');
});
