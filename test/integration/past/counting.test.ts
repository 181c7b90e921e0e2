import { expect, program, screenShows, test, valueOf } from '../../harness';
import { line, past, place } from './programs';

test.for([[[]], [['-no-pie', '-fno-pie']], [['-static']]])(
  'counts inside the program and leaves no trace, built with %s',
  async ([flags], { box }) => {
    const gdb = await past(box, ['hot', '50000000'], { flags });
    await gdb.runTo({ location: place('FLAG'), hit: 3 });
    const look = async () => [await gdb.memoryMap(), await gdb.disassemble({ location: 'hot' })];
    const before = await look();
    const stop = await box.driveJson('run-to', place('FLAG'), '--hit', '30000000');
    expect(stop.frame.line).toBe(line('FLAG'));
    expect([await valueOf(gdb, 'i'), await valueOf(gdb, 'flag')]).toEqual(['30000002', '7']);
    expect(await look()).toEqual(before);
    expect((await gdb.breakpoints()).breakpoints).toEqual([]);
    expect((await gdb.why('i')).writes[0]?.new).toBe('30000002');
  },
);

test('other breakpoints, an interrupt and the end still stop it', async ({ box }) => {
  const gdb = await past(box, ['hot', '1000000']);
  const { number } = await gdb.break('stray');
  const far = { location: place('HOT'), hit: 10 ** 11 };
  expect((await gdb.runTo(far)).breakpoints).toEqual([number]);
  expect(await valueOf(gdb, 'total')).toBe('1499998500000');
  await gdb.kill();
  await gdb.deleteBreakpoint({ number });
  expect((await gdb.runTo(far)).exitCode).toBe(0);

  await gdb.configure({ args: ['hot', String(10 ** 12)] });
  await gdb.runTo(place('HOT'));
  const maps = await gdb.memoryMap();
  expect((await gdb.runTo({ ...far, timeout: 0.3 })).reason).toBe('timeout');
  expect((await gdb.interrupt()).frame?.function).toBe('hot');
  expect(await gdb.memoryMap()).toEqual(maps);
  expect((await gdb.next()).frame?.function).toBe('hot');
});

test('a child that is forked meanwhile runs unharmed', async ({ box }) => {
  const gdb = await past(box, ['child']);
  await gdb.runTo({ location: place('FORKING'), hit: 1500 });
  expect(await valueOf(gdb, 'i')).toBe('1499');
  await gdb.continue();
  await screenShows(gdb, 'child\nstatus 0', 'program');
});

test.for([['-pie'], ['-no-pie']])(
  'a jump into the middle of the counter is followed, with %s',
  async ([flag], { box }) => {
    const gdb = await box.spawn(program('short-jumps.c', [flag!]));
    await gdb.runTo({ location: '*counted', hit: 50_000 });
    expect(await valueOf(gdb, '$rdi')).toBe('50049');
    expect((await gdb.next({ reverse: true, rerun: true })).frame?.function).toBe('sum');
    expect((await gdb.continue()).exitCode).toBe(0);
  },
);

test('counts the arrivals of all threads', async ({ box }) => {
  const gdb = await box.spawn({ program: program('short-jumps.c'), args: ['threads'] });
  await gdb.runTo({ location: '*counted', hit: 2 * 99_900 });
  expect((await gdb.runTo('*counted')).target).toBe('exited');
  expect((await gdb.wait()).exitCode).toBe(0);
});
