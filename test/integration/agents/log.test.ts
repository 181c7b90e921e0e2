import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { SessionClient } from '../../../electron/entries/library';
import { at, DRIVE, expect, GDB, lineOf, program, test, type Sandbox } from '../../harness';

const WORK = 'shared_work.c';

/** Runs the exported script in a gdb without the plugin, and prints `format` where it ends. */
async function replay(box: Sandbox, format: string, expressions: string): Promise<string> {
  const script = box.write('replay.gdb', (await box.drive('log', '--export', 'gdb')).stdout);
  const report = `printf "\\nend: ${format}\\n", ${expressions}`;
  const { stdout, stderr } = await box.run(
    GDB,
    ['-nx', '-batch', '-x', script, '-ex', 'frame', '-ex', report],
    { cwd: '/' },
  );
  expect(stderr).not.toMatch(/Error in sourced/);
  return stdout.split('\n').slice(-7).join('\n');
}

/** Types lines as the person, and waits for the journal to have the last. */
async function typeLines(gdb: SessionClient, ...lines: string[]): Promise<void> {
  const { total } = await gdb.journal();
  await gdb.type({ text: lines.join('\r'), enter: true });
  await expect
    .poll(
      async () =>
        (await gdb.journal({ start: total })).entries.findLast(
          ({ outcome }) => outcome !== 'pending',
        )?.command,
    )
    .toBe(lines.at(-1));
}

test('an exported script replays a mixed session to the same stop in plain gdb', async ({
  box,
}) => {
  const copy = box.write('my "dir"/a b', '');
  copyFileSync(program(WORK), copy);
  const gdb = await box.spawn({ program: copy, args: ["a 'b'\n$HOME\\", '20'], env: { X: 'y\\' } });
  await gdb.break('in_a_library_to_come');
  await gdb.break({ location: at(WORK, 'ready'), logMessage: 'mode is {mode}' });
  await expect(gdb.command('frobnicate \\')).rejects.toThrow();
  await expect(gdb.command('print nope\nshell touch ran')).rejects.toThrow();
  const { number } = await gdb.break({ location: 'sum', commands: 'set var counter = 50' });
  await gdb.run();
  await typeLines(gdb, 'define twice', 'if 1', 'next', 'next', 'end', 'end');
  await typeLines(gdb, 'twice');
  await typeLines(gdb, 'drive release-control');
  await gdb.trace({
    location: at(WORK, 'adding'),
    expressions: ['i'],
    condition: 'i > 4',
    count: 3,
  });
  await gdb.setValue({ expression: 'total', value: '1000' });
  const later = await gdb.break(at(WORK, 'adding'));
  await gdb.editBreakpoint({ number: later.number, condition: 'i == 9' });
  await gdb.deleteBreakpoint({ number });
  await gdb.continue();
  await gdb.next();

  const { frame } = await gdb.state();
  expect((await gdb.evaluate('total')).value).toBe('1024');
  const ending = await replay(box, '%d %d %d [%s]', 'i, total, counter, main::mode');
  expect(ending).toContain(`${WORK}:${frame!.line}`);
  expect((await gdb.evaluate('counter')).value).toBe('50');
  expect(ending).toContain("end: 9 1024 50 [a 'b'\n$HOME\\]");

  const { stdout } = await box.drive('log');
  expect(stdout).toMatch(/\d\d:\d\d:\d\d terminal: twice +-> step: sum/);
  expect(stdout).toMatch(/test: frobnicate.*Undefined command/);
});

test('replays a declined question, a breakpoint set on the run, and an interrupt', async ({
  box,
}) => {
  const gdb = await box.spawn({ program: program(WORK), args: ['gate'] });
  await gdb.type({ text: 'break nowhere', enter: true });
  await gdb.expect({ pattern: 'y or \\[n\\]' });
  await gdb.type({ text: 'n', enter: true });
  await expect.poll(async () => (await gdb.state()).state).toBe('idle');
  await gdb.run({ timeout: 0 });
  const { number } = await gdb.break(at(WORK, 'adding'));
  box.write('gate', '');
  await gdb.wait();
  await gdb.editBreakpoint({ number, condition: 'i == 4' });
  await gdb.continue();
  expect(await replay(box, '%d', 'i')).toContain('end: 4');

  await gdb.configure({ args: ['spin'] });
  await gdb.run({ timeout: 0 });
  await gdb.expect({ pane: 'program', pattern: 'mode \\[spin\\]', since: 0 });
  await expect
    .poll(async () => {
      const { frame } = await gdb.interrupt();
      if (frame?.line !== lineOf(WORK, 'spinning')) await gdb.continue({ timeout: 0 });
      return frame?.line;
    })
    .toBe(lineOf(WORK, 'spinning'));
  expect(await replay(box, '%d', 'argc')).toContain(at(WORK, 'spinning'));
});

test("the report keeps a program's text as text, and the log outlives gdb", async ({ box }) => {
  const gdb = await box.spawn({ program: program(WORK), args: ['crash'] });
  const follower = box.start(process.execPath, [DRIVE, 'log', '--follow', '--json']);
  const followed: string[] = [];
  createInterface(follower.stdout!).on('line', (line) => followed.push(JSON.parse(line).command));
  await expect.poll(() => followed).toEqual(['set args crash']);
  await gdb.run();
  await box.drive('cmd', '--as', '<img>|`', 'print 1 | 2');
  await expect.poll(() => followed).toEqual(['set args crash', 'run', 'print 1 | 2']);

  const { stdout: report } = await box.drive('log', '--export', 'markdown');
  expect(report).toContain('| `` <img>\\|` `` | `print 1 \\| 2` | done |');
  expect(report).toContain(`SIGSEGV in \`crash at ${at(WORK, 'crashing')}\``);
  expect(report).toMatch(/\n````\nmode \[crash\]\nabout to ``` <b>fall<\/b> +over\n````\n/);

  const ended = once(follower, 'exit');
  process.kill((await gdb.status()).debuggerPid!, 'SIGKILL');
  expect(await ended).toEqual([1, null]);
  expect((await box.driveJson('log')).entries).toHaveLength(3);
  await gdb.restart();
  await gdb.runTo('crash');
  expect((await gdb.exportLog({ format: 'gdb' })).text).not.toContain('print 1');
});
