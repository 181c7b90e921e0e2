import { rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '../../electron/platform/processIdentity';
import { compile, DRIVE, expect, pausedAt, program, test } from '../harness';

test('sessions are found again after their records or the runtime folder have gone', async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const onPty = await box.term({ command: ['cat'], host: 'pty' });
  const record = (suffix: string) => join(box.dir, `run/gdb-driver/sessions/${gdb.id}.${suffix}`);

  truncateSync(record('json'), 10);
  expect(await box.driveJson('next', '--session', gdb.id)).toMatchObject({ reason: 'step' });

  rmSync(join(box.dir, 'run/gdb-driver'), { recursive: true });
  expect((await box.driveJson('list')).sessions).toMatchObject([
    { id: gdb.id, state: 'idle' },
    { id: onPty.id, alive: true },
  ]);
  expect((await box.drive('screen', '--session', gdb.id)).stdout).toContain('(gdb) next');

  await gdb.break('square');
  const pid = (await gdb.info()).debuggerPid;
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive({ pid })).toBe(false);
  truncateSync(record('debugger.json'), 10);
  const { stdout } = await box.drive('restart', '--session', gdb.id);
  expect(stdout).toMatch(/The breakpoints were lost.*\ngdb is back\n$/);
});

test('a command that ignores its interrupt says how to recover, and that works', async ({
  box,
}) => {
  const gdb = await box.spawn(program('tour.c'));
  await gdb.break('square');
  const text = 'python import signal, time; signal.pthread_sigmask(0, [2]); time.sleep(600)';
  await expect(gdb.command({ text, timeout: 0.1 })).rejects.toMatchObject({
    code: 'timeout',
    hint: expect.stringContaining('drive restart'),
  });
  expect(await gdb.restart()).toMatchObject({ revived: true });
  expect((await gdb.run()).frame?.function).toBe('square');
});

test('whoever hears of the stop after a long run can ask about it at once', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  await gdb.break('square');
  // These make the run long, and keep gdb busy for a moment after its stop.
  await gdb.command('define hook-continue\npython import time; time.sleep(1.1)\nend');
  await gdb.command('define hook-delete\npython time.sleep(0.1)\nend');
  let asked: ReturnType<typeof gdb.backtrace> | undefined;
  await gdb.subscribe(({ event }) => event === 'stopped' && (asked = gdb.backtrace()));
  await gdb.runTo('exit');
  await expect.poll(() => asked).toMatchObject({ frames: [{ function: 'square' }, {}] });
});

test('the CLI tells of an edited source, of a detach and of who has control', async ({ box }) => {
  const text = '#include <unistd.h>\nint main() {\n  int n = 1;\n  pause();\n}\n';
  const gdb = await box.spawn(compile(box.write('idle.c', text), join(box.dir, 'idle')));
  expect((await box.drive('start')).stdout).not.toContain('warning');
  box.write('idle.c', text);
  expect((await box.drive('stepi')).stdout).toContain('warning: idle.c is newer than the program');

  const { programPid } = await gdb.info();
  expect((await box.drive('detach')).stdout).toContain(`detached from process ${programPid}`);
  process.kill(programPid!, 'SIGKILL');

  const window = await box.connect(gdb.id, { author: { kind: 'window', name: 'window' } });
  await window.takeControl();
  await expect(gdb.run()).rejects.toThrow('The window has taken control');
});

test('doctor tries writing to the state folder', async ({ box }) => {
  // With no room for a file of any size, as on a full disk.
  const script = `trap '' XFSZ; ulimit -f 1; exec "$@" doctor --json`;
  const { stdout } = await box.run('sh', ['-c', script, 'sh', process.execPath, DRIVE]);
  expect(JSON.parse(stdout).checks).toContainEqual(
    expect.objectContaining({ name: 'state', status: 'failed' }),
  );
});
