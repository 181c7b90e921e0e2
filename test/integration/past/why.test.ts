import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  compile,
  eventAfter,
  expect,
  personTypes,
  screenShows,
  test,
  valueOf,
} from '../../harness';
import { history, line, past, place } from './programs';

test.for([[['-O0']], [['-O2']], [['-O1', '-no-pie', '-fno-pie']], [['-static']]])(
  'finds an overrun by memcpy, built with %s',
  async ([flags], { box }) => {
    const gdb = await past(box, ['overrun'], { flags });
    await gdb.runTo('done');
    expect(await gdb.why('config.limit')).toMatchObject({
      writes: [
        { frame: { function: 'rename_to', line: line('OVERRUN') }, old: '20', new: '1094795585' },
        { frame: { function: 'overrun', line: line('LIMIT') }, old: '10', new: '20' },
      ],
      more: false,
      origin: 'start',
    });
  },
);

test('leaves the session as it was, and shows no output twice', async ({ box }) => {
  const gdb = await past(box, ['overrun']);
  await gdb.break('done');
  await gdb.run();
  await gdb.select({ frame: 1 });
  const look = async () => [
    (await gdb.status()).programPid,
    await gdb.wait({ snapshot: true }),
    await gdb.breakpoints(),
    await gdb.memoryMap(),
    (await gdb.command('info inferiors')).output,
  ];
  const before = await look();
  const { stdout } = await box.drive('why', 'config.limit', '--count', '1');
  expect(stdout).toBe(
    `config.limit became 1094795585 (was 20) in memcpy, called from rename_to at past.c:${line('OVERRUN')}\nThere were earlier writes.\n`,
  );
  expect(await look()).toEqual(before);
  expect((await screenShows(gdb, 'renaming', 'program')).trim()).toBe('renaming');
});

test('takes bit-fields and addresses, and says what it cannot watch', async ({ box }) => {
  const gdb = await past(box, ['overrun']);
  await gdb.runTo('done');
  expect(await history(gdb, 'config.mode')).toEqual([`${line('MODE')}: 0 -> 9`]);
  const { address } = await gdb.evaluate('config.limit');
  expect(await history(gdb, address!, 1)).toEqual([`${line('OVERRUN')}: 0x14 -> 0x41`]);
  expect(await history(gdb, '&config.limit', 1)).toEqual([`${line('OVERRUN')}: 20 -> 1094795585`]);
  expect(await gdb.why('untouched')).toMatchObject({ writes: [], value: '7', origin: 'start' });
  await expect(gdb.why('config')).rejects.toMatchObject({ code: 'limit' });
  await expect(gdb.why('total = 1')).rejects.toMatchObject({ code: 'invalid_params' });
  await expect(gdb.why('*(int *)8')).rejects.toThrow('Cannot access memory');
});

test('says when a value lives only in a register', async ({ box }) => {
  const gdb = await past(box, ['overrun'], { flags: ['-O2'] });
  await gdb.runTo('rename_to');
  await expect(gdb.why('size')).rejects.toThrow('lives only in a register');
});

test('after a crash, finds the stray write to the heap, and goes to it', async ({ box }) => {
  const gdb = await past(box, ['crash']);
  expect((await gdb.run()).signal).toBe('SIGSEGV');
  const { writes, origin, stop } = await gdb.why({ expression: 'head->next', go: true });
  expect(writes.map(({ frame }) => frame.line)).toEqual([line('STRAY'), line('LINK')]);
  expect(writes[0]!.stack.map((frame) => frame.function)).toEqual(['stray', 'crash', 'main']);
  expect(origin).toBe('mapping');
  expect(stop).toMatchObject({ frame: { line: line('STRAY') }, watch: { new: '0x0' } });
  expect(await valueOf(gdb, '*pointer != 0')).toBe('1');
  expect((await gdb.continue()).signal).toBe('SIGSEGV');
});

test('finds the last of 100 million writes, and a stray one after them', async ({ box }) => {
  const gdb = await past(box, ['hot', '100000000']);
  await gdb.runTo('done');
  const sum = (count: bigint) => (3n * count * (count - 1n)) / 2n;
  expect(await history(gdb, 'total', 2)).toEqual([
    `${line('STRAY')}: ${sum(100_000_000n)} -> 0`,
    `${line('HOT')}: ${sum(99_999_999n)} -> ${sum(100_000_000n)}`,
  ]);
  expect(await history(gdb, 'flag')).toEqual([`${line('FLAG')}: 0 -> 7`]);
});

test('repeats typed input, and finds what a system call wrote', async ({ box }) => {
  const gdb = await past(box, ['input']);
  await gdb.break(place('SUMMED'));
  await gdb.run({ timeout: 0 });
  for (const text of ['12', '30', '']) await gdb.type({ text, enter: true, pane: 'program' });
  await gdb.wait();
  expect((await history(gdb, 'sum'))[0]).toBe(`${line('SUM')}: 12 -> 42`);
  expect((await gdb.why('line')).writes[1]).toMatchObject({
    by: 'system',
    via: 'read',
    frame: { line: line('READ') },
    new: '"30\\n"',
  });
  expect(await gdb.why('unset')).toMatchObject({ writes: [], origin: 'call' });

  // From an earlier moment the program reads its real terminal again.
  await gdb.why({ expression: 'sum', go: true });
  await gdb.continue({ timeout: 0 });
  for (const text of ['5', '']) await gdb.type({ text, enter: true, pane: 'program' });
  await gdb.wait();
  expect((await history(gdb, 'sum'))[0]).toBe(`${line('SUM')}: 42 -> 47`);
  await gdb.continue();
  await screenShows(gdb, 'sum 47', 'program');
});

test("repeats the person's typed commands, assignments and calls", async ({ box }) => {
  const gdb = await past(box, ['hot', '3000']);
  await personTypes(gdb, `break ${line('HOT')} if i % 500 == 250`);
  await eventAfter(gdb, 'stopped', () => personTypes(gdb, 'run'));
  await personTypes(gdb, 'set var flag = 40');
  await personTypes(gdb, 'print bump(2)');
  await personTypes(gdb, 'print "allocates"');
  await eventAfter(gdb, 'stopped', () => personTypes(gdb, 'continue'));
  await eventAfter(gdb, 'stopped', () => personTypes(gdb, 'next 7'));
  const { writes } = await gdb.why('flag');
  expect(writes).toMatchObject([
    { by: 'debugger', old: '40', new: '42' },
    { by: 'debugger', old: '0', new: '40' },
  ]);
  expect((await gdb.why('i')).writes[0]).toMatchObject({ old: '751', new: '752' });
});

test('names the thread that wrote', async ({ box }) => {
  const gdb = await past(box, ['threads']);
  await gdb.runTo(place('WITH_IDLER'));
  const { writes, stop } = await gdb.why({ expression: 'flag', go: true });
  expect(writes).toMatchObject([
    { thread: 3, new: '2', frame: { function: 'work' } },
    { thread: 2, new: '1' },
  ]);
  expect(stop?.frame?.line).toBe(line('WORK'));
  expect((await gdb.continue()).exitCode).toBe(0);
});

test("hides a child's output too", async ({ box }) => {
  const gdb = await past(box, ['child']);
  await gdb.runTo(place('WAITED'));
  expect(await history(gdb, 'total', 1)).toEqual([`${line('FORKING')}: 1997001 -> 1999000`]);
  await gdb.continue();
  expect((await screenShows(gdb, 'status', 'program')).trim()).toBe('child\nstatus 0');
});

test('counts a repeated instruction as one write', async ({ box }) => {
  const gdb = await past(box, ['fill']);
  await gdb.runTo('done');
  const expression = '*(int *)&filled::block[30000]';
  expect(await history(gdb, expression)).toEqual([`${line('FILL')}: 0 -> 84215045`]);
});

test('refuses a run that does not repeat, until it is pinned', async ({ box }) => {
  const gdb = await past(box, ['noisy']);
  await gdb.runTo('done');
  const { stopId } = await gdb.wait();
  const refusal = {
    code: 'not_repeatable',
    message: expect.stringContaining('`seed`'),
    hint: expect.stringContaining('--repeatable'),
  };
  await expect(gdb.why('total')).rejects.toMatchObject(refusal);
  await expect(gdb.next({ reverse: true, rerun: true })).rejects.toMatchObject(refusal);
  expect((await gdb.wait()).stopId).toBe(stopId);

  const drawn = [];
  for (const flags of [[], ['-static']]) {
    const pinned = await past(box, ['noisy'], { repeatable: true, flags });
    for (let run = 0; run < 2; run++) {
      expect((await pinned.run()).signal).toBe('SIGABRT');
      drawn.push(await valueOf(pinned, 'total'));
    }
    expect(drawn.at(-1)).toBe(drawn.at(-2));
    expect(await history(pinned, 'total')).toEqual([`${line('SEEDED')}: 0 -> ${drawn.at(-1)}`]);
  }
});

test('refuses an attached process, and a program that has been rebuilt', async ({ box }) => {
  const child = box.start('sleep', ['1000']);
  const attached = await box.spawn({ pid: child.pid });
  await expect(attached.why('0x1000')).rejects.toThrow('An attached process cannot be run again');
  await expect(attached.rewind()).rejects.toMatchObject({ code: 'unsupported' });

  const built = (await past(box, [])).session.program!;
  const copy = box.write('copy', readFileSync(built));
  await box.run('chmod', ['+x', copy]);
  const gdb = await box.spawn({ program: copy, args: ['crash'] });
  await gdb.run();
  await box.run('install', [built, copy]);
  await expect(gdb.why('total')).rejects.toThrow('its file has changed');
});

test('keeps to its time budget, and reports progress', async ({ box }) => {
  const gdb = await past(box, ['hot', '1000000000']);
  await gdb.runTo('done');
  await expect(gdb.why({ expression: 'flag', timeout: 0.1 })).rejects.toMatchObject({
    code: 'timeout',
  });
  const attempt = new AbortController();
  const cancelled = gdb.why('flag', { signal: attempt.signal, onProgress: () => attempt.abort() });
  await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' });
  await gdb.wait();
  expect((await gdb.continue()).exitCode).toBe(0);
});

test('works in a library that was loaded by a relative path', async ({ box }) => {
  const library = box.write('count.c', 'int calls;\nvoid count(void) {\n  calls++;\n}\n');
  compile(library, join(box.dir, 'libcount.so'), ['-shared', '-fPIC']);
  const main = box.write(
    'main.c',
    '#include <dlfcn.h>\nint main(void) {\n  void (*count)(void) = dlsym(dlopen("./libcount.so", RTLD_NOW), "count");\n  for (int i = 0; i < 1000; i++) count();\n  return 0;\n}\n',
  );
  const gdb = await box.spawn({ program: compile(main, join(box.dir, 'main')), cwd: box.dir });
  await gdb.runTo('main.c:5');
  expect(await history(gdb, 'calls', 1)).toEqual(['3: 999 -> 1000']);
  await gdb.why({ expression: 'calls', go: true });
  expect((await gdb.finish({ reverse: true, rerun: true })).frame?.line).toBe(4);
  expect((await gdb.functions({ library: 'libcount' })).functions).toContainEqual(
    expect.objectContaining({ name: 'count' }),
  );
  expect(await gdb.nameFunction({ location: 'count', name: 'tick' })).toMatchObject({
    name: 'tick',
  });
  expect((await gdb.callers({ location: 'tick' })).calls).toEqual([]);
});
