import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { debuggerMethods } from '../../../protocol/methods';
import { describe, expect, program, test } from '../../harness';
import { eventAfter, personTypes, screenShows } from '../../harness/waits';
import { debug, DEBUGGERS, location, place } from './adapterSupport';
import { HOSTS, printed, running } from './support';

const CASES = HOSTS.flatMap((host) =>
  (['pdb', 'lldb'] as const).map((name) => [name, host] as const),
);

describe.each(CASES)('%s on %s', (adapter, host) => {
  const frameAt = (marker: string) => ({ frame: place(adapter, marker) });

  test('breaks, steps and reads, for a script and for the person', async ({ box }) => {
    const session = await debug(box, adapter, 'plain', { host });
    expect(session.session).toMatchObject({ adapter, host, state: 'idle', ready: true });
    expect(session.session.title).toBe(DEBUGGERS[adapter].command('plain').join(' '));

    const set = await session.break(location(adapter, 'calling'));
    expect(set).toMatchObject({
      number: 1,
      pending: false,
      locations: [place(adapter, 'calling')],
    });
    expect(await session.run()).toMatchObject({
      ...{ target: 'paused', reason: 'breakpoint', breakpoints: [1] },
      ...frameAt('calling'),
    });
    await session.break({ location: location(adapter, 'adding'), temporary: true });
    expect(await session.continue()).toMatchObject({ reason: 'breakpoint', ...frameAt('adding') });
    expect((await session.breakpoints()).breakpoints).toMatchObject([{ number: 1, hits: 1 }]);

    const stop = debuggerMethods.next.result.parse(await session.next({ snapshot: true }));
    expect(stop).toMatchObject({ reason: 'step', ...frameAt('returning') });
    expect(stop.snapshot?.variables).toContainEqual(
      expect.objectContaining({ name: 'total', type: 'int', value: '7' }),
    );
    expect(await session.backtrace({ count: 2 })).toMatchObject({
      frames: [
        { level: 0, function: 'add', ...place(adapter, 'returning') },
        { level: 1, function: 'main', ...place(adapter, 'calling') },
      ],
      more: true,
    });
    expect(await session.evaluate('total * 2')).toMatchObject({ type: 'int', value: '14' });
    await expect(session.evaluate('missing')).rejects.toMatchObject({
      code: 'debugger_error',
      message: expect.stringContaining("'missing'"),
    });

    const { output, startOffset, endOffset } = await session.command('p total');
    expect(output).toMatch(/^(\(int\) (\$\d+ = )?)?7\n$/);
    const range = { since: startOffset, max: endOffset! - startOffset! };
    expect((await session.output(range)).text.trim()).toBe(output.trim());

    expect(await eventAfter(session, 'selected', () => personTypes(session, 'up'))).toMatchObject({
      frame: { level: 1, ...place(adapter, 'calling') },
    });
    expect((await session.evaluate('prices[1]')).value).toBe('4');
    expect(await session.select({ frame: 0 })).toMatchObject(frameAt('returning'));

    await session.type('p 12');
    await screenShows(session, /\) p 12$/);
    expect(await session.finish()).toMatchObject({ reason: 'finish', returnValue: { value: '7' } });
    await screenShows(session, /\) p 12$/);
    await eventAfter(session, 'changed', () => personTypes(session, '34'));
    await screenShows(session, /^(.* )?1234$/m);

    const typed = await eventAfter(session, 'stopped', () => personTypes(session, 'n'));
    expect(typed).toMatchObject({ author: { kind: 'terminal' }, ...frameAt('printing') });
    // Enter repeats their step, although the last thing typed at the prompt was our read.
    await session.locals();
    const repeated = await eventAfter(session, 'stopped', () => session.keys({ keys: ['Enter'] }));
    expect(repeated.frame?.line).toBe(typed.frame!.line! + 1);

    await session.deleteBreakpoint({ all: true });
    expect(await session.breakpoints()).toEqual({ breakpoints: [] });
    expect(await session.continue()).toMatchObject({ target: 'exited', exitCode: 3 });
    await expect(session.next()).rejects.toMatchObject({ code: 'not_running' });
    const { entries } = await session.journal();
    expect(entries).toContainEqual(
      expect.objectContaining({ command: 'p 1234', author: typed.author, outcome: 'done' }),
    );
  });

  test('types nothing into a running program, and interrupts it', async ({ box }) => {
    const session = await debug(box, adapter, 'spin', { host });
    const started = session.run({ timeout: 0 });
    await printed(session, 'spinning');
    expect(await started).toMatchObject({ target: 'running', reason: 'timeout' });
    await expect(session.command('p 4321')).rejects.toMatchObject({ code: 'running' });
    expect(await session.wait({ timeout: 0 })).toMatchObject({ target: 'running' });
    expect(await session.status()).toMatchObject({ state: 'running' });

    expect(await session.interrupt()).toMatchObject({ target: 'paused', reason: 'interrupt' });
    const { frames } = await session.backtrace();
    expect(frames.map((frame) => frame.function)).toContain('spin');
    expect((await session.output()).text).not.toContain('4321');

    expect(await session.command({ text: 'continue', timeout: 0.1 })).toMatchObject({
      timedOut: true,
      stop: { target: 'paused', reason: 'interrupt' },
    });
    // The sandbox fails the test unless stopping it now ends the program too.
    await session.continue({ timeout: 0 });
  });
});

describe.each(['pdb', 'lldb'] as const)('%s', (adapter) => {
  test('output that looks like its prompt settles nothing', async ({ box }) => {
    const session = await debug(box, adapter, 'pretend');
    const ended = session.run();
    await printed(session, 'result 7\\s+\\((Pdb|lldb)\\) ');
    expect(await session.wait({ timeout: 0.3 })).toMatchObject({ target: 'running' });
    await personTypes(session, 'next');
    expect(await ended).toMatchObject({ target: 'exited', exitCode: 3 });
    await printed(session, "read 'next'");
  });

  test('keeps conditions, stops at a crash, and runs again', async ({ box }) => {
    const session = await debug(box, adapter, 'raise');
    const condition = 'left == 5';
    expect(await session.break({ location: 'add', condition })).toMatchObject({ condition });
    expect(await session.run()).toMatchObject({
      reason: 'signal',
      signal: { pdb: 'ValueError', lldb: 'SIGSEGV' }[adapter],
      frame: place(adapter, 'raising'),
    });
    const files = (await session.backtrace()).frames.map(({ file }) => file);
    expect(files.filter((file) => file?.endsWith('db.py'))).toEqual([]);
    const typed = () => personTypes(session, `b ${location(adapter, 'printing')}`);
    expect((await eventAfter(session, 'breakpoints', typed)).breakpoints).toHaveLength(2);
    expect(await session.editBreakpoint({ number: 1, enabled: false })).toMatchObject({
      enabled: false,
    });
    expect(await session.restart()).toMatchObject({ frame: place(adapter, 'printing') });
    await expect(session.break({ location: 'nowhere', pending: false })).rejects.toThrow('nowhere');
    expect(await session.start()).toMatchObject({
      target: 'paused',
      frame: { function: { pdb: '<module>', lldb: 'main' }[adapter] },
    });
  });
});

test('pdb follows the new debugger that breakpoint() makes', async ({ box }) => {
  const session = await debug(box, 'pdb', 'pause');
  expect(await session.continue()).toMatchObject({ target: 'paused', frame: { function: 'main' } });
  expect((await session.evaluate('result')).value).toBe('7');
});

test('pdb is interrupted during a step, in the program and not in itself', async ({ box }) => {
  const session = await debug(box, 'pdb', 'spin');
  await session.break(location('pdb', '        spin()'));
  await session.continue();
  await session.next({ timeout: 0 });
  await printed(session, 'spinning');
  expect(await session.interrupt()).toMatchObject({
    reason: 'interrupt',
    frame: { function: 'spin' },
  });
});

test('pdb pauses a blocked call at its line, and lets `input` finish first', async ({ box }) => {
  const lines = [
    'import time',
    'name = input("who" + "? ")',
    'print("hi", name)',
    'time.sleep(999)',
  ];
  box.write('my dir/blocks.py', lines.join('\n'));
  const command = ['python3', '-m', 'pdb', 'my dir/blocks.py'];
  const session = await box.term({ adapter: 'pdb', command });
  expect(await session.break({ location: 'my dir/blocks.py:1' })).toMatchObject({ number: 1 });
  await session.continue({ timeout: 0 });
  await printed(session, 'who\\? ');
  // Long enough for Ctrl-C to be repeated.
  expect(await session.interrupt({ timeout: 1.6 })).toMatchObject({ target: 'running' });
  await personTypes(session, 'you');
  expect(await session.wait()).toMatchObject({ target: 'paused', reason: 'interrupt' });

  await session.continue({ timeout: 0 });
  await printed(session, 'hi you');
  expect(await session.interrupt()).toMatchObject({ reason: 'interrupt', frame: { line: 4 } });
  expect((await session.backtrace()).frames).toMatchObject([{ function: '<module>' }]);
  expect((await session.evaluate('name')).value).toBe("'you'");
});

test('lldb detaches from a process that it attached to', async ({ box }) => {
  const child = box.start(program('orders.c'), ['spin']);
  await once(child.stdout!, 'data');
  const session = await box.term({ adapter: 'lldb', command: ['lldb', '-p', `${child.pid}`] });
  expect(await session.status()).toMatchObject({
    target: 'paused',
    connection: 'attached',
    programPid: child.pid,
  });
  await session.stop();
  expect(running(child.pid!)).toBe(true);
  expect(readFileSync(`/proc/${child.pid}/status`, 'utf8')).toMatch(/^TracerPid:\t0$/m);
});
