import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { findExecutable } from '../../../electron/platform/executables';
import { hostFor } from '../../../electron/core/hosts';
import { readStat } from '../../../electron/platform/processIdentity';
import { term } from '../../../electron/entries/library';
import { describe, expect, test } from '../../harness';
import { DRIVE } from '../../harness/sandbox';
import { HOSTS, printed, running, shell } from './support';

describe.each(HOSTS)('a terminal on %s', (host) => {
  test('outlives the command that opened it, and is driven by others', async ({ box }) => {
    const script = 'cd /usr; echo ready; read a; echo "got $a"; read b; stty size; exit 7';
    const { id } = await box.driveJson('term', '--host', host, '--', 'sh', '-c', script);
    const session = await box.connect(id);
    await printed(session, 'ready');
    expect((await box.core.call('list', {})).sessions).toMatchObject([{ id, host, alive: true }]);

    await session.type({ text: 'no newline' });
    expect(await session.expect({ pattern: 'got', timeout: 0 })).toMatchObject({
      outcome: 'timeout',
    });
    await session.type({ text: ' é; $x', enter: true });
    expect((await session.expect({ pattern: '^got (.*)\\n' })).groups).toEqual([
      'no newline é; $x',
    ]);
    expect(await session.resize({ cols: 91, rows: 17 })).toEqual({ cols: 91, rows: 17 });
    expect(await session.snapshot()).toMatchObject({
      command: ['sh', '-c', script],
      cwd: '/usr',
      ...{ cols: 91, rows: 17, running: true },
      text: 'ready\nno newline é; $x\ngot no newline é; $x',
    });
    expect(await box.drive('wait-exit', '--timeout', '0')).toMatchObject({ status: 3 });

    const exit = session.waitExit();
    await session.keys({ keys: ['Enter'] });
    expect(await exit).toEqual({ running: false, exitCode: 7 });
    expect((await session.output()).text).toMatch(/\n17 91\n$/);
    expect((await session.expect({ pattern: 'never' })).outcome).toBe('ended');
    await expect(session.type('x')).rejects.toMatchObject({ code: 'ended' });
    expect((await session.screen()).text).toContain('17 91');
  });

  test('sends keys as keys, text as text, and any byte', async ({ box }) => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const big = 'x'.repeat(100_000);
    const expected = Buffer.concat([Buffer.from(`C-cend\x03\x1b[4~\x1bOA${big}`), bytes]);
    const script = `stty raw -echo -iexten; printf '\\033[?1hready'; head -c ${expected.length} >got`;
    const session = await shell(box, script, { host });
    await printed(session, 'ready');
    await session.type('C-c');
    await session.type('end');
    await session.keys({ keys: ['C-c', 'End', 'Up'] });
    await session.type(big);
    await session.sendBytes({ hex: bytes.toString('hex') });
    await session.waitExit();
    expect(readFileSync(`${box.dir}/got`).equals(expected)).toBe(true);
  });

  test('reports the signal that ended its command', async ({ box }) => {
    const session = await shell(box, 'echo ready; exec sleep 600', { host });
    await printed(session, 'ready');
    await session.keys({ keys: ['C-c'] });
    expect(await session.waitExit()).toEqual({ running: false, signal: 'SIGINT' });
  });

  test('keeps the status and last output of commands that exit at once', async ({ box }) => {
    const codes = host === 'tmux' ? [0, 1, 2, 3, 4, 5, 6, 7, 8, 130] : [0, 1, 2];
    const run = async (code: number) => {
      const session = await shell(box, `seq 3000; exit ${code}`, { host });
      expect(await session.waitExit()).toEqual({ running: false, exitCode: code });
      expect((await session.output({ tail: true, max: 6 })).text).toBe('3000\n');
    };
    await Promise.all(codes.map(run));
  });

  test('passes odd directories, arguments and a big environment unchanged', async ({ box }) => {
    const cwd = `${box.dir}/#(touch ran) #S #[x] %d 'é\n;`;
    mkdirSync(cwd);
    symlinkSync(process.execPath, `${cwd}/a=b`);
    const args = ['a;', ';', '', '$HOME', '#(touch ran)', "it's", 'y'.repeat(60_000)];
    const env = { BIG: 'z'.repeat(100_000), 'odd.name': 'a\nb', SECRET: 'hunter2' };
    const report = 'JSON.stringify([process.cwd(), process.argv.slice(1), process.env])';
    const script = `fs.writeFileSync("${box.dir}/seen", ${report}); console.log("ready"); process.stdin.resume()`;
    const base = { ...box.env, XDG_STATE_HOME: cwd };
    await using session = await term(
      { command: ['./a=b', '-e', script, '--', ...args], cwd, env, host },
      box.options({ env: base }),
    );
    await printed(session, 'ready');

    const [seenCwd, seenArgs, { TERM, TMUX, TMUX_PANE, ...seenEnv }] = JSON.parse(
      readFileSync(`${box.dir}/seen`, 'utf8'),
    );
    expect([seenCwd, seenArgs]).toEqual([cwd, args]);
    expect(seenEnv).toEqual({ ...base, ...env, PWD: cwd, TERM: undefined });
    expect(TERM).toMatch(/^(tmux|screen|xterm)/);
    expect([TMUX_PANE, TMUX?.split(',')[0]]).toEqual([
      session.session.pane,
      session.session.tmuxSocket,
    ]);
    expect(JSON.stringify(box.processes())).not.toContain('hunter2');
    expect([box.dir, cwd].filter((folder) => existsSync(`${folder}/ran`))).toEqual([]);
  });

  test('is closed by asking, then TERM, then KILL, in every process group', async ({ box }) => {
    const stubborn = `trap "echo HUP >>log" HUP; trap "echo TERM >>log" TERM
      bash -c 'set -m; trap "" HUP TERM; sleep 600 & echo job $!.' ; while :; do sleep 1 & wait; done`;
    const [graceful, abrupt] = await Promise.all([
      shell(box, stubborn, { host }),
      shell(box, stubborn.replaceAll('>>log', '>>other'), { host }),
    ]);
    const jobs = await Promise.all([graceful, abrupt].map((it) => printed(it, 'job (\\d+)\\.')));
    await Promise.all([graceful.stop(), abrupt.stop({ mode: 'kill' })]);
    expect(readFileSync(`${box.dir}/log`, 'utf8')).toBe('HUP\nTERM\n');
    expect(existsSync(`${box.dir}/other`)).toBe(false);
    expect(jobs.flat().filter(running)).toEqual([]);
    expect(readdirSync(box.core.paths.runtime, { recursive: true })).toEqual(['sessions']);
    expect(readdirSync(`${box.core.paths.state}/output/v1`)).toEqual([]);
  });

  test('runs a second command in the same pane, even after its host was killed', async ({
    box,
  }) => {
    const request = (script: string) => ({
      ...{ command: ['sh', '-c', script], cwd: box.dir, env: box.env },
      ...{ title: 'again', programPane: true },
    });
    const provider = hostFor(box.core, host);
    const first = await provider.launch('abc123', request('echo one'));
    const terminal = provider.open('abc123', first.placement);
    try {
      await terminal.waitForExit();
      const second = await terminal.relaunch(request('echo two; exec sleep 600'));
      expect(second).toMatchObject({ placement: first.placement, programTty: first.programTty });
      await expect.poll(async () => (await terminal.screen('main', 99)).text).toMatch(/one\s+two/);
      await (await terminal.spool('main')).flushed();

      const exit = terminal.waitForExit();
      process.kill(readStat(second.pid)!.parent, 'SIGKILL');
      expect(await exit).toEqual({});
      await expect(terminal.screen('main')).rejects.toMatchObject({ code: 'ended' });

      await terminal.relaunch(request('echo three; exit 3'));
      expect(await terminal.waitForExit()).toEqual({ code: 3 });
      const { bytes } = (await terminal.spool('main')).read(0, 100);
      expect(bytes.toString()).toBe('one\r\ntwo\r\nthree\r\n');
    } finally {
      await terminal.close('now');
    }
  });

  test('a launch that was never recorded can be cleared by its id alone', async ({ box }) => {
    const provider = hostFor(box.core, host);
    const request = { command: ['cat'], cwd: '/', env: box.env, title: '', programPane: true };
    const kept = await box.term({ command: ['cat'], host });
    await provider.launch('abc123', request);
    await provider.abandon('abc123');
    expect(await kept.snapshot()).toMatchObject({ running: true });
    await kept.stop();
    await expect.poll(() => box.processes()).toEqual([]);
    expect(readdirSync(box.core.paths.runtime, { recursive: true })).toEqual(['sessions']);
  });

  test("gives gdb's program a pane of its own, with input and Ctrl-C", async ({ box }) => {
    const args = ['-c', 'read a </dev/tty; echo "sum $(($a + 1))"; read b'];
    const gdb = await box.spawn({ program: '/bin/sh', args, host });
    const stop = gdb.run();
    await gdb.type({ pane: 'program', text: '41', enter: true });
    await printed(gdb, 'sum 42', 'program');
    await gdb.keys({ pane: 'program', keys: ['C-c'] });
    expect(await stop).toMatchObject({ target: 'paused' });
    expect((await gdb.output({ pane: 'program' })).text).not.toMatch(/warning/i);
    expect((await gdb.screen()).text).not.toContain('sum 42');
  });
});

test('without tmux, the default host is node-pty', async ({ box }) => {
  mkdirSync(`${box.dir}/bin`);
  symlinkSync(findExecutable('cat', box.env, '/')!, `${box.dir}/bin/cat`);
  const options = box.options({ env: { ...box.env, PATH: `${box.dir}/bin` } });
  await using session = await term({ command: ['cat'] }, options);
  expect(session.session.host).toBe('pty');
  await session.type({ text: 'hello', enter: true });
  await printed(session, 'hello');
  await expect(term({ command: ['cat'], host: 'tmux' }, options)).rejects.toMatchObject({
    code: 'missing_tool',
  });
});

test('bad input is refused with its cause, and leaves nothing behind', async ({ box }) => {
  const refusal = (call: Promise<unknown>) => call.then(String, (error) => error.message);
  expect(await refusal(box.term({ command: ['no-such'] }))).toContain('"no-such" is not a program');
  expect(await refusal(box.term({ command: ['sh'], cwd: 'nowhere' }))).toContain('not a folder');
  expect(await refusal(box.term({ command: ['sh', 'a\0b'] }))).toContain('command');
  for (const host of HOSTS) {
    const options = box.options({ env: { ...box.env, GDB_DRIVER_SPOOL_MB: 'lots' } });
    expect(await refusal(term({ command: ['sh'], host }, options))).toContain('whole number');
  }
  await expect
    .poll(() => readdirSync(box.core.paths.runtime, { recursive: true }))
    .toEqual(['sessions']);

  const session = await box.term({ command: ['cat'] });
  expect(await refusal(session.keys({ keys: ['C-nonsense'] }))).toContain('is not a key');
  expect(await refusal(session.screen({ pane: 'program' }))).toContain('no program pane');
  expect(await refusal(session.expect({ pattern: '(gdb' }))).toContain('regular expression');
  expect(await refusal(session.output({ since: 99 }))).toContain('past the end');
  expect(await refusal(session.output({ since: 0, drain: true }))).toContain('last drained');
});

test('a `term` that is killed as its pane opens leaves a session to prune', async ({ box }) => {
  const tmux = findExecutable('tmux', box.env, '/')!;
  const panes = `'${tmux}' -S "$XDG_RUNTIME_DIR/gdb-driver/tmux.sock" list-panes -a`;
  const killer = `#!/bin/sh
    '${tmux}' "$@" || exit
    if ${panes} >/dev/null 2>&1 && mkdir '${box.dir}/once'; then kill -9 $LAUNCHER; fi`;
  chmodSync(box.write('bin/tmux', killer), 0o755);
  const script = `LAUNCHER=$$ PATH='${box.dir}/bin':$PATH exec "$@" term -- cat`;
  const { status } = await box.run('sh', ['-c', script, 'sh', process.execPath, DRIVE]);
  expect(status).toBeNull();
  expect((await box.core.call('list', { prune: true })).pruned).toHaveLength(1);
  await expect.poll(() => box.processes()).toEqual([]);
});
