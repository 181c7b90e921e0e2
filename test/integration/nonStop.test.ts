import { at, eventAfter, expect, lineOf, personTypes, program, test, valueOf } from '../harness';

const line = (marker: string) => lineOf('jobs.c', marker);

test('in non-stop mode the session follows the thread that stops', async ({ box }) => {
  const gdb = await box.spawn({
    program: program('jobs.c', ['-pthread']),
    init: box.write('init', 'set non-stop on\n'),
  });
  const startJob = () => gdb.type({ pane: 'program', text: '', enter: true });
  const running = async () => (await gdb.threads()).threads.map((each) => Boolean(each.running));
  await gdb.break(at('jobs.c', 'JOB'));
  await startJob();
  expect(await gdb.run()).toMatchObject({
    reason: 'breakpoint',
    thread: 2,
    frame: { line: line('JOB') },
  });
  expect(await running()).toEqual([true, false]);
  const step = await gdb.next();
  expect(step).toMatchObject({ reason: 'step', thread: 2, frame: { line: line('REPORT') } });

  // A stop of another thread does not take the view from one that is paused.
  await eventAfter(gdb, 'breakpoints', startJob, ({ breakpoints }) => breakpoints[0]!.hits === 2);
  expect(await running()).toEqual([true, false, false]);
  expect(await gdb.state()).toMatchObject({ stopId: step.stopId, thread: 2 });
  expect(await valueOf(gdb, 'number')).toBe('1');

  await eventAfter(gdb, 'running', () => personTypes(gdb, 'thread 1'));
  await expect(gdb.locals()).rejects.toMatchObject({ code: 'running' });
  expect(await eventAfter(gdb, 'stopped', startJob)).toMatchObject({
    reason: 'breakpoint',
    thread: 4,
  });

  expect((await gdb.continue({ timeout: 0 })).target).toBe('running');
  expect(await gdb.interrupt()).toMatchObject({ reason: 'interrupt', thread: 4 });
  expect(await gdb.select({ thread: 3 })).toMatchObject({ frame: { line: line('JOB') } });

  // Nor does its signal, which the next stop tells of.
  await eventAfter(gdb, 'changed', async () =>
    process.kill((await gdb.status()).programPid!, 'SIGUSR1'),
  );
  expect((await gdb.stepi()).warnings).toEqual(['Meanwhile, thread 1 got SIGUSR1.']);
  expect(await gdb.start()).toMatchObject({ reason: 'breakpoint', frame: { function: 'main' } });
});

test('in non-stop mode another thread can end the process beneath a paused one', async ({
  box,
}) => {
  const gdb = await box.spawn({
    program: program('jobs.c', ['-pthread']),
    init: box.write('init', 'set non-stop on\n'),
  });
  await gdb.break(at('jobs.c', 'JOB'));
  await gdb.type({ pane: 'program', text: '', enter: true });
  expect(await gdb.run()).toMatchObject({ reason: 'breakpoint', thread: 2 });
  const exited = { target: 'exited', exitCode: 0 };
  const endInput = () => gdb.keys({ pane: 'program', keys: ['C-d'] });
  expect(await eventAfter(gdb, 'exited', endInput)).toMatchObject(exited);
  expect(await gdb.state()).toMatchObject(exited);
});
