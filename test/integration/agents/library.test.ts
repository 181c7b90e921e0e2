import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { spawn, type SessionEvent } from '../../../electron/entries/library';
import { compile, expect, program, ROOT, test } from '../../harness';

test('the library spawns, breaks, runs, reads and disposes', async ({ box }) => {
  {
    await using gdb = await spawn(program('shared_work.c'), box.options());
    const events: SessionEvent[] = [];
    await gdb.subscribe((event) => events.push(event));
    await gdb.break('sum');
    await gdb.run();
    expect((await gdb.evaluate('limit')).value).toBe('10');
    await expect(gdb.evaluate('nope')).rejects.toMatchObject({ code: 'debugger_error' });
    await expect.poll(() => events.map(({ event }) => event)).toContain('stopped');

    await (await box.connect(gdb.id)).dispose();
    expect(await gdb.finish()).toMatchObject({ returnValue: { value: '55' } });
  }
  expect((await box.core.call('list', {})).sessions).toEqual([]);
});

test("the manual's example runs against the built package", async ({ box }) => {
  const example = /```js\n([^]*?)```/.exec(
    readFileSync(join(ROOT, 'docs/library.md'), 'utf8'),
  )![1]!;
  compile(join(ROOT, 'examples/inventory.c'), join(box.dir, 'inventory'));
  mkdirSync(join(box.dir, 'node_modules'));
  symlinkSync(ROOT, join(box.dir, 'node_modules/gdb-driver'));
  const { status, stdout } = await box.run(process.execPath, [box.write('test.mjs', example)]);
  expect(stdout).toMatch(/pass 1/);
  expect(status).toBe(0);
});
