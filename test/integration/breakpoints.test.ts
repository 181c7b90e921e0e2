import {
  at,
  describe,
  expect,
  lineOf,
  pausedAt,
  program,
  screenShows,
  sourceOf,
  test,
  valueOf,
} from '../harness';
import { SETUPS } from '../harness/gef';

const line = (marker: string) => lineOf('tour.c', marker);

test('line, function and address breakpoints say where gdb bound them', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const slid = await gdb.break(`tour.c:${line('AFTER BLANK') - 1}`);
  expect(slid).toMatchObject({
    pending: false,
    locations: [{ file: sourceOf('tour.c'), line: line('AFTER BLANK') }],
  });
  const { locations } = await gdb.break({ location: 'square', enabled: false });
  const byAddress = await gdb.break(locations[0]!.address!);
  expect((await gdb.continue()).breakpoints).toEqual([slid.number]);
  expect((await gdb.continue()).breakpoints).toEqual([byAddress.number]);

  await expect(gdb.break({ location: 'nosuch', pending: false })).rejects.toMatchObject({
    message: expect.stringContaining('not defined'),
  });
  await expect(gdb.break({ location: 'main', condition: 'nope' })).rejects.toMatchObject({
    code: 'debugger_error',
  });
  await expect(gdb.deleteBreakpoint({ number: 99 })).rejects.toMatchObject({ code: 'not_found' });
  await expect(gdb.deleteBreakpoint()).rejects.toMatchObject({ code: 'invalid_params' });
  expect((await gdb.breakpoints()).breakpoints).toHaveLength(3);
});

test('conditions, hit counts and enabling can be changed', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  const { number } = await gdb.break({ location: 'square', ignoreCount: 2 });
  await gdb.run();
  expect(await valueOf(gdb, 'n')).toBe('2');
  expect(await gdb.editBreakpoint({ number, condition: 'n == 6' })).toMatchObject({
    condition: 'n == 6',
    hits: 3,
  });
  await gdb.continue();
  expect(await valueOf(gdb, 'n')).toBe('6');
  expect((await gdb.editBreakpoint({ number, condition: '' })).condition).toBeUndefined();
  await gdb.continue({ count: 2 });
  expect(await valueOf(gdb, 'n')).toBe('8');
  await gdb.editBreakpoint({ number, enabled: false });
  expect((await gdb.continue()).target).toBe('exited');
});

test('a logpoint reports without stopping, even under a next', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'LOOP');
  const logged: string[] = [];
  await gdb.subscribe((event) => event.event === 'log' && logged.push(event.text));
  await gdb.break({
    location: 'square',
    logMessage: '{{n}} is {n}, %s {total = 0}',
    condition: 'n % 4 == 0',
  });
  expect(await gdb.next()).toMatchObject({ reason: 'step', frame: { function: 'main' } });
  await gdb.runTo(at('tour.c', 'PRINT'));
  await expect
    .poll(() => logged.map((text) => text.split('<error')[0]))
    .toEqual([0, 4, 8].map((n) => `{n} is ${n}, %s `));
  expect(await valueOf(gdb, 'total')).toBe('285');
  expect((await gdb.breakpoints()).breakpoints).toMatchObject([
    { kind: 'logpoint', hits: 3, condition: 'n % 4 == 0' },
  ]);
  await screenShows(gdb, '{n} is 8');
});

test('a stop names only the breakpoints that caused it', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await gdb.break({ location: at('tour.c', 'SECOND'), condition: 'total < 0' });
  await gdb.break({ location: at('tour.c', 'THIRD'), logMessage: 'third' });
  await gdb.break({ location: at('tour.c', 'AFTER BLANK'), ignoreCount: 1 });
  for (const marker of ['SECOND', 'THIRD', 'AFTER BLANK']) {
    const { reason, breakpoints, frame } = await gdb.next();
    expect([reason, breakpoints, frame?.line]).toEqual(['step', undefined, line(marker)]);
  }

  await gdb.deleteBreakpoint({ all: true });
  const even = await gdb.break({ location: 'square', condition: 'n % 2 == 0' });
  const third = await gdb.break({ location: 'square', ignoreCount: 2 });
  expect((await gdb.continue()).breakpoints).toEqual([even.number]);
  expect((await gdb.continue()).breakpoints).toEqual([even.number, third.number]);
  expect((await gdb.continue()).breakpoints).toEqual([third.number]);
  expect((await gdb.run()).breakpoints).toEqual([even.number, third.number]);
  expect((await gdb.run()).breakpoints).toEqual([even.number, third.number]);

  await gdb.deleteBreakpoint({ all: true });
  const small = await gdb.watch({ expression: 'total', condition: 'total > 5' });
  await gdb.watch({ expression: 'total', condition: 'total > 50' });
  expect((await gdb.continue()).breakpoints).toEqual([small.number]);
});

test('each hit is a breakpoint stop, while other threads start', async ({ box }) => {
  const gdb = await box.spawn(program('crowd.c', ['-pthread']));
  await gdb.break(at('crowd.c', 'arrived++'));
  for (let round = 0; round < 3; round++) {
    const reasons = [];
    for (let stop = await gdb.run(); stop.target === 'paused'; stop = await gdb.continue())
      reasons.push(stop.reason);
    expect(reasons).toEqual(Array(4).fill('breakpoint'));
  }
});

test("a logpoint obeys gdb's `ignore`, and counts anew in each run", async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  await gdb.break({ location: 'square', logMessage: 'n is {n}', condition: 'n % 2' });
  await gdb.command('ignore 1 3');
  expect((await gdb.command('run')).output.match(/n is \d/g)).toEqual(['n is 7', 'n is 9']);
  await gdb.run();
  expect((await gdb.breakpoints()).breakpoints).toMatchObject([{ hits: 5, ignoreCount: 0 }]);
});

test('a `dprintf` is listed, changed and deleted like any other', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  await gdb.command('dprintf square,"hi"');
  await gdb.editBreakpoint({ number: 1, condition: 'n > 6' });
  await gdb.run();
  expect((await gdb.breakpoints()).breakpoints).toMatchObject([
    { kind: 'logpoint', printf: '"hi"', condition: 'n > 6', hits: 3 },
  ]);
  await gdb.deleteBreakpoint({ all: true });
  expect((await gdb.command('info breakpoints')).output).toMatch(/^No breakpoints/);
});

test('a long table is announced whole in the end, but not at each change', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  const sizes: number[] = [];
  await gdb.subscribe(
    (event) => event.event === 'breakpoints' && sizes.push(event.breakpoints.length),
  );
  await Promise.all(Array.from({ length: 200 }, () => gdb.break('square')));
  await expect.poll(() => sizes.at(-1)).toBe(200);
  expect(sizes.length).toBeLessThan(150);
});

test('a temporary logpoint is refused', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await expect(
    gdb.break({ location: 'main', logMessage: 'hi', temporary: true }),
  ).rejects.toMatchObject({ code: 'invalid_params' });
});

test('watchpoints stop at writes and reads', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'SECOND');
  const read = await gdb.watch({ expression: 'corner.y', access: 'read', byAddress: true });
  expect(await gdb.continue()).toMatchObject({ reason: 'watchpoint', breakpoints: [read.number] });
  await gdb.watch({ expression: 'total', condition: 'total > 20' });
  expect((await gdb.continue()).reason).toBe('watchpoint');
  expect(await valueOf(gdb, 'total')).toBe('30');
});

test('a watchpoint that goes out of scope says so', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'SQUARE');
  await gdb.watch({ expression: 'n' });
  expect((await gdb.continue()).warnings).toEqual([expect.stringContaining('out of scope')]);
  expect((await gdb.breakpoints()).breakpoints.map(({ kind }) => kind)).not.toContain('watchpoint');
});

test('catchpoints stop at throws, system calls, forks, execs and signals', async ({ box }) => {
  const cases = [
    { name: 'throws.cpp', args: [], event: 'throw', filter: undefined },
    { name: 'behave.c', args: ['echo'], event: 'syscall', filter: undefined },
    { name: 'behave.c', args: ['fork'], event: 'fork', filter: undefined },
    { name: 'behave.c', args: ['exec'], event: 'exec', filter: undefined },
    { name: 'behave.c', args: ['signal'], event: 'signal', filter: 'SIGUSR1' },
  ] as const;
  const gdb = await box.spawn(program('behave.c'));
  for (const { name, args, event, filter } of cases) {
    await gdb.loadProgram({ path: program(name) });
    await gdb.configure({ args: [...args] });
    const caught = await gdb.catch({ event, filter });
    expect(caught).toMatchObject({
      kind: 'catchpoint',
      location: [event, filter].join(' ').trim(),
    });
    expect(await gdb.run(), event).toMatchObject({
      reason: 'catchpoint',
      breakpoints: [caught.number],
    });
    await gdb.deleteBreakpoint({ all: true });
    await gdb.kill();
  }
});

test('a lone request makes a pending breakpoint, and never meets the pager', async ({ box }) => {
  const gdb = await box.spawn({ program: program('tour.c') });
  // A request that follows no other action is not part of a burst.
  expect(await gdb.break('late')).toMatchObject({ pending: true });
  await gdb.type('set height 5\n');
  await screenShows(gdb, /set height 5\n\(gdb\) ?$/);
  const breakpoints = Array.from({ length: 12 }, (_, index) => ({
    kind: 'breakpoint' as const,
    location: `tour.c:${line('FIRST') - index}`,
    enabled: true,
    ignoreCount: 0,
  }));
  expect(await gdb.restoreBreakpoints({ breakpoints })).toEqual({ warnings: [] });
});

describe.each(SETUPS)('under $name', ({ init }) => {
  test('a breakpoint in a later library is pending, then bound, then hit', async ({ box }) => {
    const library = program('late.c', ['-shared', '-fPIC']);
    const gdb = await box.spawn({ program: program('behave.c'), args: ['dlopen', library], init });
    expect(await gdb.break('late')).toMatchObject({ pending: true, locations: [] });
    expect(await gdb.run()).toMatchObject({ reason: 'breakpoint', frame: { function: 'late' } });
    expect((await gdb.breakpoints()).breakpoints).toMatchObject([
      { pending: false, locations: [{ line: lineOf('late.c', 'LATE') }] },
    ]);
  });
});
