import { join } from 'node:path';
import type { Breakpoint } from '../../protocol';
import { compile, expect, program, test, valueOf, type Sandbox } from '../harness';

const LINES = [
  'int twice(int n) { return 2 * n; }',
  'int main(void) {',
  '  int sum = 0, spare = 0;',
  '  for (int i = 0; i < 4; i++) {',
  '    sum += twice(i);',
  '    sum *= 2;',
  '  }',
  '  sum -= 1;',
  '  return sum;',
  '}',
];
const ADDED = ['int unused(void) {', '  int x = 1;', '  x++;', '  return x;', '}'];

const build = (box: Sandbox, lines: string[], flags?: string[]) =>
  compile(box.write('sum.c', lines.join('\n')), join(box.dir, 'sum'), flags);
const summary = ({ locations, unbound }: Breakpoint) => unbound ?? locations[0]?.line;

test('breakpoints follow their lines on every kind of run, and wait while they have none', async ({
  box,
}) => {
  const gdb = await box.spawn(build(box, LINES));
  const listed = async () => (await gdb.breakpoints()).breakpoints.map(summary);
  await gdb.break({ location: 'sum.c:6', condition: 'i == 2' });
  await gdb.command('break sum.c:8');
  await gdb.command('dprintf sum.c:9,"%d\\n", sum');
  await gdb.break({ location: 'sum.c:9', condition: 'spare' });
  await gdb.break({ location: 'twice', enabled: false });
  await gdb.run();
  await gdb.break({ location: 'sum.c:9', hardware: true });

  const edited = LINES.map((line) => line.replace('twice', 'doubled').replace(', spare = 0', ''));
  build(box, [...ADDED, ...edited.filter((line) => !line.includes('-= 1'))]);
  const stop = await gdb.restart();
  expect([stop.frame?.line, await valueOf(gdb, 'i')]).toEqual([11, '2']);
  expect(stop.warnings?.join()).toMatch(/2, at sum.c:8, is kept unbound.*followed their lines/);
  expect(await listed()).toEqual([
    11,
    'Its line is no longer in sum.c.',
    13,
    'No symbol "spare" in current context.',
    'Function "twice" not defined.',
    13,
  ]);
  expect((await gdb.breakpoints()).breakpoints.at(-1)).toMatchObject({ hardware: true });

  build(box, ['', ...LINES]);
  await gdb.run();
  expect((await listed()).sort()).toEqual([10, 10, 10, 2, 7, 9]);

  // gdb itself notices only a build of another second.
  await box.run('touch', ['-d', '1 minute', build(box, [...ADDED, ...LINES])]);
  await gdb.kill();
  await gdb.type({ text: 'run', enter: true });
  await expect.poll(async () => (await gdb.state()).frame?.line).toBe(11);
  expect((await gdb.breakpoints()).breakpoints).toContainEqual(
    expect.objectContaining({ printf: '"%d\\n", sum', locations: [expect.anything()] }),
  );
});

test("a library's breakpoints follow when it alone is rebuilt", async ({ box }) => {
  const lines = ['int late(void) {', '  int n = 1;', '  n += 2;', '  return n;', '}'];
  const library = build(box, lines, ['-shared', '-fPIC']);
  const gdb = await box.spawn({ program: program('behave.c'), args: ['dlopen', library] });
  await gdb.break('sum.c:4');
  expect((await gdb.run()).frame?.line).toBe(4);
  build(box, [...ADDED, ...lines], ['-shared', '-fPIC']);
  expect((await gdb.run()).frame).toMatchObject({ function: 'late', line: 9 });
});

test('a file that was compiled by a relative path is followed more than once', async ({ box }) => {
  const make = async (lines: string[]) => {
    box.write('src/sum.c', lines.join('\n'));
    await box.run('gcc', ['-g', '-o', 'sum', 'src/sum.c']);
  };
  await make(LINES);
  const gdb = await box.spawn({ program: join(box.dir, 'sum'), cwd: '/' });
  await gdb.break('sum.c:8');
  for (const added of [1, 2, 3]) {
    await make([...Array<string>(added).fill(''), ...LINES]);
    expect((await gdb.restart()).frame?.line).toBe(8 + added);
  }
});

test('a later session finds a line as the person saw it, and an address in the same build', async ({
  box,
}) => {
  const first = await box.spawn(build(box, LINES));
  await first.break(`*${(await first.start()).frame!.pc}`);
  const edited = ['', '', ...LINES.map((line) => line.replace('*= 2', '*= 3'))];
  box.write('sum.c', edited.join('\n'));
  await first.break({ location: 'sum.c:6', seen: { start: 1, lines: LINES } });
  await first.break('sum.c:10');
  const { breakpoints } = await first.breakpoints();
  const reopened = async () => {
    const later = await box.spawn(join(box.dir, 'sum'));
    await later.restoreBreakpoints({ breakpoints: [...breakpoints, ...breakpoints.slice(1)] });
    return (await later.breakpoints()).breakpoints.map(summary);
  };
  expect(await reopened()).toEqual([3, 6, 10]);
  build(box, edited);
  expect(await reopened()).toEqual(['Its address is one in another build of sum.', 8, 10]);
});

test('a file that is a symbolic link takes breakpoints under the name that a stop gives', async ({
  box,
}) => {
  const real = box.write('real.h', 'static int half(int n) {\n  n /= 2;\n  return n;\n}\n');
  await box.run('ln', ['-s', 'real.h', 'alias.h']);
  const gdb = await box.spawn(build(box, ['#include "alias.h"', 'int main() { half(4); }']));
  await gdb.break('half');
  expect((await gdb.run()).frame?.file).toBe(real);
  await gdb.break(`${real}:3`);
  expect((await gdb.continue()).frame?.line).toBe(3);
});
