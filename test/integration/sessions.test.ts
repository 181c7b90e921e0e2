import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  eventAfter,
  expect,
  GDB,
  pausedAt,
  personTypes,
  program,
  screenShows,
  test,
  type Sandbox,
} from '../harness';

const leftovers = (box: Sandbox) =>
  readdirSync(join(box.env.XDG_RUNTIME_DIR!, 'gdb-driver'), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => !entry.isDirectory())
    .map(({ name }) => name);

function script(box: Sandbox, name: string, body: string): string {
  const path = box.write(name, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

test('the CLI spawns, drives and stops a session, leaving nothing behind', async ({ box }) => {
  const spawned = await box.driveJson('spawn', '--no-init', '--name', 'first', program('tour.c'));
  expect(spawned).toMatchObject({
    id: expect.any(String),
    sock: expect.any(String),
    pane: expect.stringMatching(/^%\d+$/),
    tmuxSocket: expect.any(String),
  });
  expect((await box.drive('break', 'square', '--if', 'n == 2')).stdout).toMatch(
    /^breakpoint 1 at tour.c:\d+ if n == 2\n$/,
  );
  expect((await box.drive('run')).stdout).toMatch(/^breakpoint 1: square at tour.c:\d+\n$/);
  expect(await box.driveJson('next')).toMatchObject({ target: 'paused', reason: 'step' });
  expect((await box.drive('finish')).stdout).toContain('returned 4');
  expect((await box.drive('cmd', 'print i')).stdout).toBe('$2 = 2\n');
  expect((await box.driveJson('raw', 'backtrace', 'count=1')).frames).toHaveLength(1);
  expect((await box.driveJson('raw', 'evaluate', 'expression=1')).value).toBe('1');

  const second = await box.spawn({ program: program('behave.c'), args: ['spin'] });
  const ambiguous = await box.drive('where');
  expect(ambiguous.status).toBe(1);
  expect(ambiguous.stderr).toMatch(new RegExp(`${spawned.id}.*${second.id}`));
  expect((await box.driveJson('where', '--session', 'first')).state).toBe('idle');
  expect(await box.drive('run', '--session', second.id, '--timeout', '0.2')).toMatchObject({
    status: 3,
    stdout: 'still running\n',
  });
  expect((await box.driveJson('list')).sessions).toMatchObject([
    { id: spawned.id, state: 'idle', alive: true, ready: true },
    { id: second.id, state: 'running' },
  ]);

  expect((await box.drive('stop', '--all')).status).toBe(0);
  expect(leftovers(box)).toEqual([]);
  expect((await box.driveJson('where')).error.code).toBe('no_session');
});

test('wrong usage exits with 2 and says what is right', async ({ box }) => {
  for (const [args, words] of [
    [['nxet'], /Did you mean next/],
    [['break'], /missing required argument/],
    [['next', '--timeout', 'soon'], /not a number/],
    [['spawn'], /No program/],
    [['spawn', '--env', 'A', 'x'], /NAME=VALUE/],
    [['stop', '--mode', 'gently'], /detach, terminate, kill/],
  ] as const) {
    expect(await box.drive(...args)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(words),
    });
  }
  expect((await box.driveJson('break')).error.code).toBe('invalid_params');
});

test('a bad program or debugger fails at once, with the cause and the remedy', async ({ box }) => {
  mkdirSync(join(box.dir, 'folder'));
  const good = program('tour.c');
  const noPython = script(
    box,
    'minimal',
    'echo "Python scripting is not supported in this copy of GDB."; exec cat',
  );
  for (const [params, code, words] of [
    [{ program: 'missing' }, 'bad_program', /missing does not exist.*build it/],
    [{ program: 'folder' }, 'bad_program', /is a folder/],
    [{ program: script(box, 'run.sh', 'true') }, 'bad_program', /is a script.*interpreter/],
    [{ program: box.write('a.c', 'int main;') }, 'bad_program', /not an ELF.*compiled/],
    [{ program: good, cwd: 'nowhere' }, 'not_found', /working directory/],
    [{ program: good, init: 'nothing.py' }, 'not_found', /init file/],
    [{ program: good, core: good }, 'bad_program', /not a core/],
    [{ pid: 2 ** 22 + 1 }, 'not_found', /no process/],
    [{ program: good, gdb: 'no-such-gdb' }, 'missing_tool', /no-such-gdb.*install/],
    [{ program: good, gdb: noPython }, 'missing_tool', /without Python.*--gdb/],
    [
      { program: good, gdb: script(box, 'dies', 'echo "cannot go on"; exit 9') },
      'spawn_failed',
      /status 9[^]*cannot go on/,
    ],
    [
      { program: good, gdb: script(box, 'unheard', '[ -t 1 ] || echo "no library"; exit 127') },
      'spawn_failed',
      /status 127[^]*no library/,
    ],
    [
      { program: good, init: box.write('quits', 'echo bye now\\n\nquit 4\n') },
      'spawn_failed',
      /bye now/,
    ],
  ] as const) {
    const error = await box.spawn(params).catch((thrown) => thrown);
    expect(error.code, JSON.stringify(params)).toBe(code);
    expect(`${error.message} ${error.hint}`).toMatch(words);
  }
  expect(leftovers(box)).toEqual([]);
});

test("inside tmux, spawn splits the person's window and stop gives it back", async ({ box }) => {
  const socket = join(box.dir, 'theirs');
  const tmux = async (...args: string[]) =>
    (await box.run('tmux', ['-S', socket, '-f', '/dev/null', ...args])).stdout.trim();
  await tmux('new-session', '-d', '-x', '200', '-y', '60', 'cat');
  Object.assign(box.env, { TMUX: `${socket},1,0`, TMUX_PANE: '%0' });
  const panes = async () => (await tmux('list-panes', '-F', '#{pane_id}')).split('\n');

  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  expect(gdb.session.tmuxSocket).toBe(socket);
  expect(await panes()).toHaveLength(3);
  await gdb.stop();
  expect(await panes()).toEqual(['%0']);

  const quitting = await box.spawn(program('tour.c'));
  await personTypes(quitting, 'quit');
  await expect.poll(panes).toEqual(['%0']);
  expect((await quitting.status()).state).toBe('ended');
  await expect(quitting.next()).rejects.toMatchObject({ code: 'ended' });
  await expect
    .poll(async () => (await box.core.call('list', { prune: true })).sessions)
    .toEqual([]);
  await tmux('kill-server');
});

test('a hung gdb delays neither list nor stop', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  // Sleeping with the interpreter's lock held freezes the socket thread too.
  await personTypes(
    gdb,
    `python import ctypes; print('fro' + 'zen', flush=True); ctypes.PyDLL(None).sleep(600)`,
  );
  await screenShows(gdb, 'frozen');
  expect((await box.core.call('list', {})).sessions).toMatchObject([
    { alive: true, state: 'executing' },
  ]);
  expect((await gdb.status()).responsive).toBe(false);
  await expect(gdb.locals({}, { timeout: 0.2 })).rejects.toMatchObject({ code: 'timeout' });
  await gdb.stop();
  expect(leftovers(box)).toEqual([]);
});

test('a killed gdb shows as failed, and restart brings back its breakpoints', async ({ box }) => {
  const gdb = await box.spawn({ program: program('behave.c'), args: ['spin'], gdb: GDB });
  await gdb.break({ location: 'tick', condition: 'ticks == 5' });
  await gdb.break({ location: 'spin', logMessage: 'spinning at {ticks}', enabled: false });
  await gdb.catch({ event: 'signal', filter: 'SIGUSR1 SIGUSR2' });
  const shape = async () =>
    (await gdb.breakpoints()).breakpoints.map(
      ({ kind, location, condition, enabled, logMessage }) => ({
        kind,
        location,
        condition,
        enabled,
        logMessage,
      }),
    );
  const before = await shape();

  for (const when of ['paused', 'during a call']) {
    expect((await gdb.run()).reason, when).toBe('breakpoint');
    await screenShows(gdb, /Breakpoint 1, tick[^]*TICK.*\n\(gdb\)$/);
    const { debuggerPid } = await gdb.status();
    let call;
    if (when !== 'paused')
      await eventAfter(gdb, 'running', () => void (call = gdb.continue().catch((error) => error)));
    process.kill(debuggerPid!, 'SIGKILL');
    if (call) expect(await call).toMatchObject({ code: 'failed' });
    await expect(gdb.next()).rejects.toMatchObject({
      code: 'failed',
      hint: expect.stringContaining('restart'),
    });
    await expect
      .poll(() => gdb.status())
      .toMatchObject({
        state: 'failed',
        alive: false,
        debuggerExit: { signal: 'SIGKILL' },
        lastOutput: expect.stringContaining('Breakpoint 1, tick'),
      });
    expect((await box.drive('restart')).stdout).toContain('gdb is back');
    expect(await shape()).toEqual(before);
  }
});

test('a revived gdb says which breakpoints are not as they were', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  for (const location of ['main', 'nothing', 'square']) await gdb.break(location);
  await gdb.deleteBreakpoint({ number: 2 });
  await gdb.run();
  await gdb.break({ location: 'nothing', thread: 1 });
  process.kill((await gdb.status()).debuggerPid!, 'SIGKILL');
  await gdb.waitExit();
  expect((await gdb.restart()).warnings).toEqual([
    'The breakpoint on square was number 3, and is now 2.',
    'The breakpoint on nothing is disabled: its thread 1 is gone.',
    'The breakpoint on nothing was number 4, and is now 3.',
  ]);
  expect((await gdb.breakpoints()).breakpoints.at(-1)?.enabled).toBe(false);
});

test('a revived gdb starts the program as it was last configured', async ({ box }) => {
  const gdb = await box.spawn({ program: program('tour.c'), args: ['spin'], env: { A: '1' } });
  await gdb.loadProgram({ path: program('behave.c') });
  await gdb.mapSource({ from: '/built/here', to: box.dir });
  await gdb.configure({ args: ['env', 'A', 'B'], env: { B: '2' }, cwd: '/usr' });
  process.kill((await gdb.status()).debuggerPid!, 'SIGKILL');
  await expect.poll(async () => (await gdb.status()).state).toBe('failed');
  await gdb.restart();
  expect((await gdb.command('show cwd')).output).toContain('"/usr"');
  expect((await gdb.command('show substitute-path')).output).toContain('/built/here');
  expect((await gdb.run()).exitCode).toBe(0);
  await screenShows(gdb, 'A=[1]\nB=[2]', 'program');
});
