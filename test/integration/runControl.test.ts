import { join } from 'node:path';
import {
  at,
  compile,
  eventAfter,
  expect,
  lineOf,
  pausedAt,
  personTypes,
  program,
  screenShows,
  test,
  valueOf,
  type Sandbox,
} from '../harness';

const line = (marker: string) => lineOf('tour.c', marker);

async function spinning(box: Sandbox, mode = 'spin') {
  const gdb = await box.spawn({ program: program('behave.c'), args: [mode] });
  expect(await gdb.run({ timeout: 0 })).toMatchObject({ target: 'running', reason: 'timeout' });
  await screenShows(gdb, 'spinning', 'program');
  return gdb;
}

test('each verb answers with where it really stopped', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  expect(await gdb.state()).toMatchObject({ state: 'idle', target: 'none' });
  expect(await gdb.start()).toMatchObject({ target: 'paused', frame: { line: line('FIRST') } });
  const { snapshot, frame } = await gdb.next({ count: 3, snapshot: true });
  expect(frame?.line).toBe(line('AFTER BLANK'));
  expect(snapshot?.variables.find(({ name }) => name === 'x')?.value).toBe('7');
  expect(snapshot?.registers.find(({ name }) => name === 'rip')?.value).toBe(frame?.pc);
  expect((await gdb.step()).frame?.function).toBe('nothing');
  const fromVoid = await gdb.finish();
  expect([fromVoid.reason, fromVoid.returnValue]).toEqual(['finish', undefined]);

  await gdb.runTo('square');
  await gdb.break({ location: 'square', condition: 'n == 3', temporary: true });
  expect(await gdb.continue()).toMatchObject({ reason: 'breakpoint', breakpoints: [3] });
  expect(await gdb.finish()).toMatchObject({
    reason: 'finish',
    returnValue: { value: '9', type: 'int' },
  });
  const pcs = [(await gdb.stepi()).frame?.pc, (await gdb.nexti()).frame?.pc];
  expect(new Set(pcs).size).toBe(2);
  expect((await gdb.until({ location: String(line('PRINT')) })).frame?.line).toBe(line('PRINT'));
  expect((await gdb.breakpoints()).breakpoints).toEqual([]);
  expect(await gdb.continue()).toMatchObject({ target: 'exited', reason: 'exit', exitCode: 7 });
  expect(await gdb.status()).toMatchObject({ state: 'idle', target: 'exited', exitCode: 7 });
  await expect(gdb.next()).rejects.toMatchObject({ code: 'not_running' });
});

test('finish gives the value also if it returns on to a breakpoint', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'SQUARE');
  const inside = await gdb.break({ location: at('tour.c', 'return result'), commands: 'print 5' });
  const early = await gdb.finish();
  expect([early.breakpoints, early.returnValue]).toEqual([[inside.number], undefined]);
  await gdb.break((await gdb.backtrace()).frames[1]!.pc!);
  expect(await gdb.finish()).toMatchObject({ reason: 'breakpoint', returnValue: { value: '0' } });
});

test('a quick exit or a fatal signal is reported with the last output', async ({ box }) => {
  const gdb = await box.spawn(program('behave.c'));
  expect(await gdb.run()).toMatchObject({ target: 'exited', exitCode: 7 });
  await screenShows(gdb, 'last words', 'program');
  await gdb.configure({ args: ['crash'] });
  expect(await gdb.run()).toMatchObject({
    reason: 'signal',
    signal: 'SIGSEGV',
    faultAddress: '0x10',
    frame: { line: lineOf('behave.c', 'CRASH') },
  });
  const death = await gdb.continue();
  expect([death.target, death.signal, death.exitCode]).toEqual(['exited', 'SIGSEGV', undefined]);
});

test.for(['spin', 'spin-blocked'])(
  'an endless run (%s) times out, then pauses',
  async (mode, { box }) => {
    const gdb = await spinning(box, mode);
    expect(await gdb.state()).toMatchObject({ state: 'running', target: 'running' });
    await expect(gdb.next()).rejects.toMatchObject({ code: 'running', data: { state: 'running' } });
    await expect(gdb.locals()).rejects.toMatchObject({ code: 'running' });
    expect(await gdb.wait({ timeout: 0.1 })).toMatchObject({
      target: 'running',
      reason: 'timeout',
    });

    const waiting = (await box.connect()).wait();
    const stop = await gdb.interrupt();
    expect(stop).toMatchObject({ target: 'paused', reason: 'interrupt' });
    expect((await waiting).stopId).toBe(stop.stopId);
    expect((await gdb.backtrace()).frames.at(-1)?.function).toBe('main');
    await gdb.setValue({ expression: 'done', value: '1' });
    expect(await gdb.continue()).toMatchObject({ target: 'exited', exitCode: 0 });
  },
);

test('an interrupt does not reach a program that waits for SIGINT', async ({ box }) => {
  const gdb = await spinning(box, 'sigwait');
  expect(await gdb.interrupt()).toMatchObject({ target: 'paused', reason: 'interrupt' });
  expect(await gdb.continue({ timeout: 0.2 })).toMatchObject({ target: 'running' });
});

test('an interrupt does not reach a program that gdb passes SIGINT to', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  for (const handling of ['nostop pass', 'stop pass']) {
    await gdb.command(`handle SIGINT ${handling}`);
    await gdb.continue({ timeout: 0 });
    expect(await gdb.interrupt()).toMatchObject({ target: 'paused', reason: 'interrupt' });
    expect(await gdb.stepi()).toMatchObject({ target: 'paused', reason: 'step' });
  }
});

test("Ctrl-C in either pane ends a driven run, and interrupt ends the person's", async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  for (const pane of ['main', 'program'] as const) {
    let stop;
    await eventAfter(gdb, 'running', () => void (stop = gdb.continue()));
    await expect.poll(async () => (await gdb.state()).state).toBe('running');
    await gdb.keys({ pane, keys: ['C-c'] });
    expect(await stop).toMatchObject({ reason: 'interrupt' });
  }
  for (const command of ['continue', 'continue &']) {
    await eventAfter(gdb, 'running', () => personTypes(gdb, command));
    expect(await gdb.interrupt()).toMatchObject({
      reason: 'interrupt',
      author: { kind: 'terminal' },
    });
  }
  expect((await gdb.stepi()).reason).toBe('step');
});

test('interrupt does nothing to an idle session, and follows a run that was sent just before', async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  const before = await gdb.state();
  await gdb.type('print 12');
  await screenShows(gdb, /print 12$/);
  expect((await gdb.interrupt()).stopId).toBe(before.stopId);
  expect((await gdb.screen()).text).toMatch(/print 12$/);
  expect((await gdb.next()).reason).toBe('step');
  const [run, interrupt] = await Promise.all([gdb.continue(), gdb.interrupt()]);
  expect([run.reason, interrupt.stopId]).toEqual(['interrupt', run.stopId]);
});

test('a watchpoint does not rob a run to a line of its goal', async ({ box }) => {
  const gdb = await box.spawn({ program: program('behave.c'), args: ['add'] });
  const goal = gdb.runTo(at('behave.c', 'SUM'));
  await screenShows(gdb, 'two numbers?', 'program');
  await expect(gdb.watch('done')).rejects.toMatchObject({ code: 'running' });
  await gdb.type({ pane: 'program', text: '1 2', enter: true });
  expect((await goal).frame?.line).toBe(lineOf('behave.c', 'SUM'));
});

test('recording lets steps go backwards', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'SECOND');
  await expect(gdb.next({ reverse: true })).rejects.toMatchObject({
    hint: expect.stringContaining('record'),
  });
  await gdb.record();
  await expect(gdb.next({ reverse: true })).rejects.toThrow('Nothing has been recorded');
  await gdb.next({ count: 2 });
  expect(await gdb.status()).toMatchObject({ recording: true });
  expect((await gdb.next({ reverse: true })).frame?.line).toBe(line('THIRD'));
  expect(await valueOf(gdb, 'x')).toBe('3');
  expect(await gdb.continue({ reverse: true })).toMatchObject({
    frame: { line: line('SECOND') },
    warnings: [expect.stringContaining('start of the recording')],
  });
  expect((await gdb.next()).warnings).toBeUndefined();
  expect((await gdb.continue()).warnings).toEqual([expect.stringContaining('end of the')]);
  // If no instruction in `printf` is beyond it, the exit is.
  expect((await gdb.continue()).warnings).toEqual([expect.stringContaining('cannot record')]);
  expect(await gdb.record({ enabled: false })).toEqual({ recording: false });
});

test('step passes over library code once it is skipped', async ({ box }) => {
  const gdb = await pausedAt(box, 'throws.cpp', 'CALL');
  await gdb.skip({ libraries: true });
  expect((await gdb.step()).frame?.line).toBe(lineOf('throws.cpp', 'FIRST'));
  await gdb.skip({ clear: true });
  expect((await gdb.step()).frame?.function).toContain('std::vector');
});

test('a run can be driven after the selected thread has exited', async ({ box }) => {
  const gdb = await box.spawn({ program: program('behave.c'), args: ['spin-alone'] });
  await gdb.run({ timeout: 0 });
  await screenShows(gdb, 'spinning', 'program');
  await expect.poll(async () => (await gdb.threads()).threads).toMatchObject([{ id: 2 }]);
  await gdb.break('in_child');
  expect(await gdb.interrupt()).toMatchObject({ reason: 'interrupt', thread: 2 });
  expect((await gdb.memoryMap()).regions.map(({ path }) => path)).toContain('[stack]');
});

test('going on from a crash among threads ends in the exit, with its signal', async ({ box }) => {
  const source = box.write(
    'crash.c',
    `#include <pthread.h>
     #include <unistd.h>
     void *idle(void *unused) { pause(); return unused; }
     int main(void) {
       pthread_t thread;
       for (int i = 0; i < 20; i++) pthread_create(&thread, 0, idle, 0);
       return *(volatile int *)0;
     }`,
  );
  const gdb = await box.spawn(compile(source, join(box.dir, 'crash'), ['-pthread']));
  await gdb.command('dprintf main,"listed by a command"');
  const exit = { target: 'exited', signal: 'SIGSEGV' };
  for (const verb of ['continue', 'next'] as const) {
    expect(await gdb.run()).toMatchObject({ target: 'paused', signal: 'SIGSEGV' });
    expect(await gdb[verb]()).toMatchObject(exit);
  }
  await gdb.run();
  // Whether gdb itself fails this command is a race.
  await Promise.allSettled([gdb.command('continue')]);
  expect(await gdb.wait()).toMatchObject(exit);
  expect((await gdb.output()).text).not.toContain('Python');
});

test('a fault in the plugin fails a request, and does not hang it', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await personTypes(gdb, 'python real, gdb.selected_thread = gdb.selected_thread, None');
  await screenShows(gdb, 'not callable');
  await expect(gdb.locals()).rejects.toMatchObject({ code: 'internal' });
  await personTypes(gdb, 'python gdb.selected_thread = real; print(6 * 7, "again")');
  await screenShows(gdb, '42 again');
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
});

test('a fault after an action has run fails it too', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const breaking = 'python real, gdb.current_recording = gdb.current_recording, None';
  await expect(gdb.command(breaking)).rejects.toMatchObject({ code: 'internal' });
  await personTypes(gdb, 'python gdb.current_recording = real; print(6 * 7, "again")');
  await screenShows(gdb, '42 again');
  expect((await gdb.next()).frame?.line).toBe(line('SECOND'));
});

test('threads and frames can be selected', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'THREADS', { args: ['threads'] });
  expect((await gdb.select({ thread: 2 })).thread).toBe(2);
  const { level } = (await gdb.backtrace()).frames.find((frame) => frame.function === 'worker')!;
  expect((await gdb.select({ frame: level })).frame?.function).toBe('worker');
  await expect(gdb.select({ thread: 9 })).rejects.toMatchObject({ code: 'not_found' });
});

test("a child is followed, and one process's exit does not end the session", async ({ box }) => {
  const gdb = await box.spawn({ program: program('behave.c'), args: ['fork'] });
  await gdb.command('set follow-fork-mode child');
  await gdb.break(at('behave.c', 'CHILD'));
  expect(await gdb.run()).toMatchObject({ reason: 'breakpoint', frame: { function: 'in_child' } });
  expect(await gdb.continue()).toMatchObject({ target: 'exited', exitCode: 5 });

  await gdb.command('set detach-on-fork off');
  await gdb.break(at('behave.c', 'PARENT'));
  await gdb.run();
  const parent = (await gdb.inferiors()).processes.find(({ pid, selected }) => pid && !selected)!;
  expect((await gdb.continue()).exitCode).toBe(5);
  await expect(gdb.continue()).rejects.toMatchObject({
    hint: expect.stringContaining(`select --process ${parent.id}`),
  });
  expect((await gdb.select({ process: parent.id })).target).toBe('paused');
  expect((await gdb.continue()).frame?.line).toBe(lineOf('behave.c', 'PARENT'));
});

test('the program reads its own pane, never our commands, and may print any bytes', async ({
  box,
}) => {
  const gdb = await box.spawn({ program: program('behave.c'), args: ['add'] });
  await gdb.run({ timeout: 0 });
  await screenShows(gdb, 'two numbers?', 'program');
  await expect(gdb.command('print 1')).rejects.toMatchObject({ code: 'running' });
  await gdb.type({ pane: 'program', text: '20 22', enter: true });
  expect((await gdb.wait()).exitCode).toBe(0);
  await screenShows(gdb, 'read 2, sum 42', 'program');

  await gdb.configure({ args: ['bytes'] });
  await gdb.break(at('behave.c', 'LATER'));
  expect((await gdb.run()).reason).toBe('breakpoint');
  await gdb.continue();
  await screenShows(gdb, 'later', 'program');
});

test('breakpoints of every kind can be set while the program runs', async ({ box }) => {
  const gdb = await spinning(box);
  const { number } = await gdb.break('tick');
  expect(await gdb.wait()).toMatchObject({ reason: 'breakpoint', breakpoints: [number] });
  await gdb.deleteBreakpoint({ number });

  let run;
  await eventAfter(gdb, 'running', () => void (run = gdb.continue()));
  await gdb.catch({ event: 'fork' });
  await expect(gdb.break({ location: 'tick', condition: 'nope > 1' })).rejects.toMatchObject({
    code: 'debugger_error',
  });
  await gdb.watch('ticks');
  expect(await run).toMatchObject({ reason: 'watchpoint' });
  expect((await gdb.breakpoints()).breakpoints.map(({ kind }) => kind)).toEqual([
    'catchpoint',
    'watchpoint',
  ]);
  await gdb.deleteBreakpoint({ all: true });

  await eventAfter(gdb, 'running', () => personTypes(gdb, 'continue'));
  await gdb.watch('ticks');
  expect((await gdb.wait()).reason).toBe('watchpoint');
});
