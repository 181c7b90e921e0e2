import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isAlive } from '../../electron/platform/processIdentity';
import {
  compile,
  eventAfter,
  expect,
  lineOf,
  pausedAt,
  program,
  screenShows,
  sourceOf,
  test,
  valueOf,
  type Sandbox,
} from '../harness';
import { startGdbserver } from '../harness/gdbserver';

const tour = readFileSync(sourceOf('tour.c'), 'utf8');

async function startSpinning(box: Sandbox) {
  const child = box.start(program('behave.c'), ['spin']);
  await once(child.stdout!, 'data');
  return child;
}

test('odd paths load, bind and stop, and nothing in them is executed', async ({ box }) => {
  const cwd = join(box.dir, 'x#(touch y);');
  mkdirSync(cwd);
  for (const name of ['my dir/a b', "it's, if é/$(touch y)"]) {
    const source = box.write(`${name}.c`, tour);
    const gdb = await box.spawn({
      program: compile(source, join(box.dir, name)),
      cwd,
      name: `#(touch y) ${name}`,
    });
    expect(await gdb.break(`${source}:${lineOf('tour.c', 'SECOND')}`)).toMatchObject({
      pending: false,
    });
    expect((await gdb.run()).frame).toMatchObject({
      file: source,
      line: lineOf('tour.c', 'SECOND'),
    });
  }
  expect([box.dir, cwd, box.env.HOME!].filter((folder) => existsSync(join(folder, 'y')))).toEqual(
    [],
  );
});

test('with no locale, a path beyond ASCII still works', async ({ box }) => {
  box.env.LANG = 'C';
  const source = box.write('é/ü.c', tour);
  const gdb = await box.spawn(compile(source, join(box.dir, 'é/ü')));
  const place = { file: source, line: lineOf('tour.c', 'SECOND') };
  expect((await gdb.break(`ü.c:${place.line}`)).locations).toMatchObject([place]);
  expect((await gdb.run()).frame).toMatchObject(place);
  expect((await gdb.functions({ filter: 'square' })).functions).toHaveLength(1);
  expect(JSON.stringify(await gdb.disassemble())).toContain('SECOND');
  expect(await valueOf(gdb, 'sizeof("é")')).toBe('3');
});

test('a program whose path is not UTF-8 loads and stops', async ({ box }) => {
  const odd = Buffer.concat([Buffer.from(box.dir), Buffer.from('/café', 'latin1')]);
  renameSync(compile(box.write('tour.c', tour), join(box.dir, 'tour')), odd);
  symlinkSync(odd, join(box.dir, 'link'));
  const gdb = await box.spawn(join(box.dir, 'link'));
  await gdb.break('square');
  expect((await gdb.run()).frame?.function).toBe('square');
  expect((await gdb.inferiors()).processes[0]?.program).toBe(join(box.dir, 'caf\\xe9'));
});

test('source in a folder that is not UTF-8 is shown, broken in and compared', async ({ box }) => {
  box.write('tour.c', Buffer.from(tour.replace('FIRST', 'déjà'), 'latin1'));
  const script = `for folder in "$(printf 'caf\\351')" "$(printf 'th\\351')"; do
    mkdir "$folder"; cp tour.c "$folder"; n=$((n + 1))
    (cd "$folder"; gcc -g tour.c -o tour); ln -s "$folder/tour" build$n
    sed -i 's/{3, 4}/{3, 5}/; 1i // Added.' tour.c
  done`;
  execFileSync('sh', ['-ec', script], { cwd: box.dir });
  const place = { file: join(box.dir, 'caf\\xe9/tour.c'), line: lineOf('tour.c', 'SECOND') };
  const gdb = await box.spawn('build1');
  expect((await gdb.sourceFiles()).main?.file).toBe(place.file);
  const location = `${place.file}:${place.line}`;
  expect((await gdb.break({ location, pending: false })).locations).toMatchObject([place]);
  expect((await gdb.run()).frame).toMatchObject(place);
  expect((await gdb.source({ file: place.file })).lines[place.line - 1]).toContain('SECOND');
  expect(JSON.stringify(await gdb.disassemble())).toContain('SECOND');
  expect((await gdb.globals()).variables).toMatchObject([{ name: 'total', value: '0' }]);

  const first = lineOf('tour.c', 'FIRST');
  const builds = { left: 'build1', right: 'build2', noInit: true, close: true };
  expect(await box.core.call('diff', builds)).toMatchObject({
    left: { file: place.file, line: first },
    source: { left: expect.stringContaining('déjà') },
    right: { line: first + 1 },
    differences: [{ path: 'corner.y', left: '4', right: '5' }],
  });
});

test("a program whose pane was closed runs in gdb's", async ({ box }) => {
  const gdb = await box.spawn({ program: program('tour.c'), host: 'tmux' });
  const { tmuxSocket, pane } = gdb.session;
  const terminal = /"(.*)"/.exec((await gdb.command('show inferior-tty')).output)![1]!;
  // Another test's terminal may take over the name.
  const identity = () => statSync(terminal, { throwIfNoEntry: false })?.ctimeMs;
  const original = identity();
  execFileSync('tmux', ['-S', tmuxSocket!, 'kill-window', '-a', '-t', pane!]);
  await expect.poll(identity).not.toBe(original);
  expect(await gdb.run()).toMatchObject({
    target: 'exited',
    warnings: [expect.stringContaining('pane was closed')],
  });
  await screenShows(gdb, '285');
});

test('arguments, the directory and input reach the program byte for byte', async ({ box }) => {
  const args = ['~x', 'a b', '$HOME', '-v', 'a;', '', `"'\\`, '*', '>f', 'two\nlines %s', ' é '];
  const cwd = dirname(box.write('work dir/in put', '1 2\n'));
  const { id } = await box.driveJson(
    'spawn',
    '--no-init',
    '--cwd',
    cwd,
    program('behave.c'),
    '--',
    'echo',
    ...args,
  );
  const gdb = await box.connect(id);
  await gdb.run();
  await screenShows(gdb, `cwd [${cwd}]`, 'program');
  expect((await gdb.screen({ pane: 'program' })).text).toContain(
    args.map((word) => `[${word}]`).join('\n'),
  );

  await gdb.configure({ args: ['add'], stdin: join(cwd, 'in put') });
  expect((await gdb.status()).args).toEqual(['add']);
  await gdb.run();
  await screenShows(gdb, 'read 2, sum 3', 'program');
});

test('the program gets its own variables and fresh ones, and gdb is not preloaded', async ({
  box,
}) => {
  await box.spawn(program('tour.c'));
  box.env.EXPORTED_LATER = 'fresh';
  const library = program('late.c', ['-shared', '-fPIC']);
  const env = { LD_PRELOAD: library, SPACED: ' a  b ', EMPTY: '', PLAIN: 'x=$y;\nz' };
  const names = [...Object.keys(env), 'EXPORTED_LATER', 'GDB_DRIVER_SOCK'];
  const gdb = await box.spawn({ program: program('behave.c'), args: ['env', ...names], env });
  await gdb.run();
  const expected = Object.entries({ ...env, EXPORTED_LATER: 'fresh', GDB_DRIVER_SOCK: '(null)' });
  await screenShows(
    gdb,
    expected.map(([name, value]) => `${name}=[${value}]`).join('\n'),
    'program',
  );
  expect(readFileSync(`/proc/${(await gdb.status()).debuggerPid}/maps`, 'utf8')).not.toContain(
    library,
  );
});

test('an attached process is found by name or library, and runs on unless terminated', async ({
  box,
}) => {
  const child = await startSpinning(box);
  const pid = child.pid!;
  const find = async (query: object) =>
    (await box.core.call('processes', query)).processes.find((each) => each.pid === pid);
  expect(await find({ name: 'BEHAVE', library: 'libc.so' })).toMatchObject({
    name: 'behave',
    traced: false,
  });
  expect(await find({ library: 'libnothing' })).toBeUndefined();

  const gdb = await box.spawn({ pid });
  expect(await gdb.status()).toMatchObject({
    connection: 'attached',
    programPid: pid,
    target: 'paused',
  });
  expect((await gdb.state()).reason).toBeUndefined();
  expect(gdb.session.title).toBe(`behave ${pid}`);
  expect((await gdb.backtrace()).frames.at(-1)?.function).toBe('main');
  await expect(box.spawn({ pid })).rejects.toMatchObject({ code: 'debugger_error' });
  await expect(gdb.restart()).rejects.toMatchObject({ code: 'unsupported' });
  await gdb.continue({ timeout: 0 });
  await gdb.stop();
  expect(await find({})).toMatchObject({ traced: false });
  expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/State:\s+R/);

  await (await box.spawn({ pid })).stop({ mode: 'kill' });
  expect(await find({})).toMatchObject({ traced: false });
  const exit = once(child, 'exit');
  await (await box.spawn({ pid })).stop({ mode: 'terminate' });
  expect(await exit).toEqual([null, 'SIGKILL']);
});

test('a launched program ends with its session, unless it is detached', async ({ box }) => {
  for (const mode of [undefined, 'kill', 'detach'] as const) {
    const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
    const pid = (await gdb.status()).programPid!;
    await gdb.continue({ timeout: 0 });
    await gdb.stop({ mode });
    if (mode !== 'detach') {
      await expect.poll(() => isAlive({ pid })).toBe(false);
      continue;
    }
    await expect.poll(() => box.processes().map((each) => each.pid)).toEqual([pid]);
    expect(Number(await valueOf(await box.spawn({ pid }), 'ticks'))).toBeGreaterThan(0);
    process.kill(pid, 'SIGKILL');
  }
});

test('a core file shows its signal, stack and values', async ({ box }) => {
  const live = await box.spawn({ program: program('behave.c'), args: ['crash'] });
  await live.run();
  await live.command('generate-core-file dump');
  renameSync(join(box.dir, 'dump'), join(box.dir, 'my core'));
  const gdb = await box.spawn({ program: program('behave.c'), core: 'my core' });
  expect(await gdb.state()).toMatchObject({
    target: 'paused',
    signal: 'SIGSEGV',
    frame: { line: lineOf('behave.c', 'CRASH') },
  });
  expect(await valueOf(gdb, 'argc')).toBe('2');
  await expect(gdb.next()).rejects.toMatchObject({
    code: 'not_running',
    message: 'A core file cannot be resumed.',
  });
  await expect(box.spawn({ program: 'my core' })).rejects.toMatchObject({
    hint: expect.stringContaining('--core'),
  });
  const wrong = await box.drive('spawn', '--no-init', '--core', 'my core', program('tour.c'));
  expect(wrong.stdout).toContain('warning: The core may come from another program');
});

test('a gdbserver is driven, and takes breakpoints while it runs', async ({ box }) => {
  const { address } = await startGdbserver(box, program('behave.c'), 'spin');
  const gdb = await box.spawn({ program: program('behave.c'), remote: address });
  await gdb.runTo('spin');
  let run;
  await eventAfter(gdb, 'running', () => void (run = gdb.continue()));
  await gdb.break('tick');
  expect(await run).toMatchObject({ reason: 'breakpoint', frame: { function: 'tick' } });
  await expect(gdb.run()).rejects.toMatchObject({ code: 'unsupported' });
  await gdb.stop({ mode: 'terminate' });
  await expect.poll(() => box.processes()).toEqual([]);
});

test('a shared library loads, and a program without symbols starts at its first instruction', async ({
  box,
}) => {
  const library = await box.spawn(program('late.c', ['-shared', '-fPIC']));
  expect((await library.break('late')).pending).toBe(false);
  const stripped = await box.spawn(program('tour.c', ['-s']));
  expect((await stripped.start()).frame?.pc).toMatch(/^0x/);
});

test('a restart after an exec says which program gdb ran', async ({ box }) => {
  const gdb = await box.spawn({ program: '/usr/bin/env', args: [program('tour.c')] });
  expect((await gdb.run()).warnings).toBeUndefined();
  expect((await gdb.restart()).warnings).toEqual([
    expect.stringMatching(/^gdb ran .*tour, which replaced \/usr\/bin\/env/),
  ]);
  await gdb.loadProgram({ path: '/usr/bin/env' });
  expect((await gdb.run()).warnings).toBeUndefined();
});

test('moved source is named as missing, and can be located', async ({ box }) => {
  const source = box.write('old/tour.c', tour);
  const built = compile(source, join(box.dir, 'tour'));
  renameSync(join(box.dir, 'old'), join(box.dir, 'new place'));
  const gdb = await box.spawn(built);
  const { frame } = await gdb.start();
  await expect(gdb.source({ file: frame!.file! })).rejects.toMatchObject({
    code: 'not_found',
    message: expect.stringContaining(source),
  });
  expect((await gdb.sourceFiles()).files).toContain(source);
  await gdb.mapSource({ from: join(box.dir, 'old'), to: join(box.dir, 'new place') });
  const { file } = (await gdb.state()).frame!;
  expect((await gdb.sourceFiles()).files).toContain(file);
  expect((await gdb.source({ file: file!, start: frame!.line, count: 1 })).lines[0]).toContain(
    'FIRST',
  );
});

test('source keeps its line numbers in any encoding', async ({ box }) => {
  const long = 'x'.repeat(100_000);
  const text = `\tcafé\r\n\r\n${long}\nlast`;
  for (const bytes of [
    Buffer.from(text, 'latin1'),
    Buffer.from(`\ufeff${text}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ]) {
    const { lines } = await box.core.call('source', { file: box.write('odd.c', bytes) });
    expect(lines).toEqual(['\tcafé', '', long, 'last']);
  }
});

test('a rebuild warns of stale source, and restart loads it and keeps the breakpoints', async ({
  box,
}) => {
  const source = box.write('tour.c', tour);
  const built = compile(source, join(box.dir, 'tour'));
  const gdb = await box.spawn(built);
  await gdb.break(`tour.c:${lineOf('tour.c', 'THIRD')}`);
  await gdb.run();
  expect((await gdb.source({ file: source })).stale).toBe(false);
  compile(box.write('tour.c', tour.replace('{3, 4}', '{5, 4}').replace('THIRD', 'EDITED')), built);
  expect((await gdb.source({ file: source })).stale).toBe(true);

  expect(await gdb.restart()).toMatchObject({
    reason: 'breakpoint',
    warnings: [expect.stringContaining('rebuilt')],
  });
  expect(await valueOf(gdb, 'x')).toBe('5');
  await screenShows(gdb, 'EDITED');
  expect((await gdb.source({ file: source })).stale).toBe(false);
  expect((await gdb.restart()).warnings).toBeUndefined();
});
