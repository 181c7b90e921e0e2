import { join } from 'node:path';
import { compile, expect, test, valueOf } from '../harness';

const LINES = [
  'int main(void) {',
  '  int sum = 0;',
  '  for (int i = 0; i < 4; i++) {',
  '    sum += i;',
  '    sum *= 2;',
  '  }',
  '  sum -= 1;',
  '  return sum;',
  '}',
];

test.for(['restart', 'run'] as const)(
  'breakpoints follow their lines, on %s',
  async (verb, { box }) => {
    const build = (lines: string[]) =>
      compile(box.write('sum.c', lines.join('\n')), join(box.dir, 'sum'));
    const gdb = await box.spawn(build(LINES));
    await gdb.break({ location: 'sum.c:5', condition: 'i == 2' });
    await gdb.command('break sum.c:7');
    await gdb.run();

    const added = ['int unused(void) {', '  int x = 1;', '  x++;', '  return x;', '}'];
    build([...added, ...LINES.filter((line) => !line.includes('-= 1'))]);
    const stop = await gdb[verb]();
    expect(stop.frame?.line).toBe(10);
    expect(await valueOf(gdb, 'i')).toBe('2');
    expect(stop.warnings?.join()).toMatch(/1 has followed its line.*2 is disabled/);
    expect((await gdb.continue()).target).toBe('exited');
  },
);

test('a saved breakpoint finds its line in a later session', async ({ box }) => {
  const build = (lines: string[]) =>
    compile(box.write('sum.c', lines.join('\n')), join(box.dir, 'sum'));
  const { location, anchor } = await (await box.spawn(build(LINES))).break('sum.c:5');
  const later = await box.spawn(
    build(['', '', ...LINES.map((line) => line.replace('*= 2', '*= 3'))]),
  );
  expect((await later.break({ location, anchor })).locations[0]?.line).toBe(7);
});
