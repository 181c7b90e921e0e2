import { once } from 'node:events';
import { join } from 'node:path';
import { at, DRIVE, expect, lineOf, program, test } from '../../harness';

const WORK = 'shared_work.c';

test('reports a crash alike from a program, a paused session and a core', async ({ box }) => {
  const crash = {
    signal: 'SIGSEGV',
    faultAddress: '0x0',
    frame: { function: 'crash', line: lineOf(WORK, 'crashing') },
    source: { lines: expect.arrayContaining([expect.stringContaining('/* crashing */')]) },
    locals: expect.arrayContaining([expect.objectContaining({ name: 'attempt', value: '3' })]),
    threads: [
      { frames: [{ function: 'crash' }, { function: 'main' }] },
      { frames: expect.arrayContaining([expect.objectContaining({ function: 'idle' })]) },
    ],
  };
  const output = expect.stringContaining('about to');
  const ran = await box.driveJson('triage', '--no-init', program(WORK), '--', 'crash');
  expect(ran).toMatchObject({ ...crash, output });
  expect((await box.driveJson('list')).sessions).toEqual([]);

  const { session } = await box.core.call('triage', {
    program: program(WORK),
    args: ['crash'],
    keep: true,
  });
  const gdb = await box.connect(session);
  await gdb.select({ frame: 1 });
  expect(await gdb.triage()).toMatchObject({ ...crash, output });
  expect((await gdb.state()).frame?.level).toBe(1);
  const { stdout } = await box.drive('triage');
  expect(stdout).toMatch(
    /^SIGSEGV at 0x0: crash[^]*> \d+ +return node[^]*attempt = 3[^]*thread 2[^]*about to/,
  );

  const core = join(box.dir, 'core');
  await gdb.command(`generate-core-file ${core}`);
  await gdb.stop();
  const dumped = await box.driveJson('triage', '--core', core, program(WORK));
  expect(dumped).toMatchObject(crash);
  expect(dumped.warnings).toBeUndefined();
  expect((await box.drive('triage', '--core', core, program('tour.c'))).stdout).toMatch(
    /^warning: The core may come from another program/,
  );
  expect((await box.driveJson('list')).sessions).toEqual([]);
});

test('reports an exit and a hang, and cleans up when it is interrupted', async ({ box }) => {
  expect(await box.core.call('triage', { program: program(WORK) })).toMatchObject({
    target: 'exited',
    exitCode: 7,
    output: 'mode []\nsum 55\n',
  });
  const hung = await box.drive('triage', '--timeout', '1', program(WORK), 'spin');
  expect(hung).toMatchObject({ status: 3, stdout: expect.stringMatching(/^timeout: /) });

  const child = box.start(process.execPath, [DRIVE, 'triage', program(WORK), 'spin']);
  const states = async () => (await box.core.call('list', {})).sessions.map(({ state }) => state);
  await expect.poll(states).toEqual(['running']);
  child.kill('SIGINT');
  await once(child, 'exit');
  expect(await states()).toEqual([]);
});

test('traces a loop from the start, and leaves no breakpoint', async ({ box }) => {
  const gdb = await box.spawn(program(WORK));
  await expect(gdb.triage()).rejects.toMatchObject({ code: 'not_running' });
  const { stdout } = await box.drive('trace', at(WORK, 'adding'), 'i', 'total', '--count', '3');
  expect(stdout).toMatch(/^#1 i = 1, total = 0\n#2 i = 2, total = 1\n#3 i = 3, total = 3\n/);
  expect(stdout).toMatch(/\nbreakpoint: /);
  expect((await box.drive('trace', at(WORK, 'adding'), 'i', '--if', 'nope > 1')).stdout).toMatch(
    /^no hits\nwarning: Error in testing the condition nope > 1: No symbol/,
  );
  const rest = await gdb.trace({
    location: at(WORK, 'adding'),
    expressions: ['i', 'nope'],
    count: 99,
  });
  expect(rest).toMatchObject({ hits: { length: 6 }, more: true, stop: { target: 'exited' } });
  expect(rest.hits[0]!.values.nope).toContain('No symbol');
  expect((await gdb.breakpoints()).breakpoints).toEqual([]);
});

test('reports on a live process, and leaves it running', async ({ box }) => {
  const child = box.start('cat');
  const echoes = async (text: string) => {
    child.stdin!.write(text);
    expect(String(await once(child.stdout!, 'data'))).toBe(text);
  };
  await echoes('before');
  const report = await box.driveJson('triage', '--pid', `${child.pid}`);
  expect(report).toMatchObject({ target: 'paused', threads: [{ name: 'cat' }] });
  expect((await box.core.call('list', {})).sessions).toEqual([]);
  await echoes('after');
});
