import {
  expect,
  lineOf,
  pausedAt,
  personTypes,
  program,
  screenShows,
  test,
  Wire,
} from '../harness';

const line = (marker: string) => lineOf('tour.c', marker);

test('a console command is interrupted by its timeout, another client, or its caller leaving', async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const endless = (word: string) =>
    `python exec("print('${word}' + '!', flush=True)\\nwhile True: pass")`;

  expect(await gdb.command({ text: endless('one'), timeout: 0.3 })).toMatchObject({
    timedOut: true,
    output: expect.stringContaining('one!'),
  });
  expect(await gdb.command({ text: 'shell echo early; sleep 600', timeout: 0.3 })).toMatchObject({
    timedOut: true,
    output: expect.stringContaining('early'),
  });

  const aborted = gdb.command('while 1\nset $n = 1\nend');
  await screenShows(gdb, 'while 1');
  const other = await box.connect();
  await expect(other.next()).rejects.toMatchObject({ code: 'busy', data: { state: 'executing' } });
  expect((await other.interrupt()).target).toBe('paused');
  expect((await aborted).interrupted).toBe(true);

  const wire = new Wire(gdb.session.sock!);
  wire.send({ id: 1, method: 'command', params: { text: endless('two') } });
  await screenShows(gdb, 'two!');
  await wire.close();
  await gdb.wait();

  await personTypes(gdb, endless('three'));
  await screenShows(gdb, 'three!');
  expect((await gdb.state()).state).toBe('executing');
  await gdb.interrupt();
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
});

test('a command that waits for input, or ignores SIGINT, ends at its timeout', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await gdb.type('print 12');
  await screenShows(gdb, /print 12$/);
  for (const text of ['python input("Name? ")', 'shell trap "" INT; exec sleep 1000'])
    expect(await gdb.command({ text, timeout: 0.3 }), text).toMatchObject({ timedOut: true });
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
  await personTypes(gdb, '3');
  await screenShows(gdb, '$1 = 123');
});

test('a console command keeps what it printed before an error, and never asks', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await expect(gdb.command('print 1\nprint nope')).rejects.toMatchObject({
    code: 'debugger_error',
    data: { output: '$1 = 1\n' },
  });
  expect((await gdb.status()).lastError).toContain('nope');
  expect(await gdb.command('next')).toMatchObject({
    output: expect.stringContaining('SECOND'),
    stop: { reason: 'step' },
  });
  expect((await gdb.command('printf "%c\\n", 255')).output).toBe('\\xff\n');
  expect((await gdb.command('run')).stop?.target).toBe('exited');
  await expect(gdb.command('pi')).rejects.toMatchObject({ code: 'unsupported' });
});

test('endless output of a console command is cut, and does not fill the disk', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  const untilTrimmed = 'until [ $(stat -Lc %b /proc/$$/fd/1) -lt 9000 ]; do :; done';
  const text = `shell yes ${'y'.repeat(99)} | head -c 50000000; ${untilTrimmed}`;
  const { output, truncated, timedOut } = await gdb.command({ text, timeout: 60 });
  expect([output.length, truncated, timedOut]).toEqual([4 << 20, true, undefined]);
});

test('a console quit is answered before gdb goes', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  expect((await gdb.command('quit')).output).toBe('');
  await expect.poll(async () => (await gdb.status()).state).toBe('ended');
});

test("gdb's errors are plain text, in the answer and in the pane", async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const message = '"finish" not meaningful in the outermost frame.';
  await expect(gdb.finish()).rejects.toMatchObject({ message });
  await screenShows(gdb, message);
});

test('a call into the program counts as a run of its caller', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  await gdb.break({ location: 'tick', temporary: true });
  await expect(gdb.command('call tick()')).rejects.toMatchObject({ code: 'debugger_error' });
  expect(await gdb.state()).toMatchObject({ reason: 'breakpoint', author: { kind: 'script' } });
  await personTypes(gdb, 'call spin()');
  await expect
    .poll(() => gdb.wait({ timeout: 0.3 }))
    .toMatchObject({ target: 'running', reason: 'timeout' });
  await expect(gdb.next()).rejects.toMatchObject({ data: { state: 'executing' } });
  expect(await gdb.interrupt()).toMatchObject({ target: 'paused', author: { kind: 'terminal' } });
});

test('an endless call in an expression times out and leaves the session usable', async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  await expect(gdb.evaluate({ expression: 'spin()', timeout: 0.5 })).rejects.toMatchObject({
    code: 'timeout',
  });
  expect((await gdb.stepi()).target).toBe('paused');
});
