import { once } from 'node:events';
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { findExecutable } from '../../../electron/platform/executables';
import { hostFor } from '../../../electron/core/hosts';
import { spawn, term } from '../../../electron/entries/library';
import { expect, ROOT, test } from '../../harness';
import { expectServerGone, printed, running, shell, tmux, View, withOwnServer } from './support';

test("inside tmux, splits the person's window and changes nothing of theirs", async ({ box }) => {
  await withOwnServer(box, async ({ socket, pane, env, run }) => {
    const theirs = () =>
      run(
        ...[
          'show',
          '-g',
          ';',
          'show',
          '-gw',
          ';',
          'show',
          '-s',
          ';',
          'show',
          ';',
          'show',
          '-w',
          ';',
        ],
        ...['show', '-p', ';', 'showenv', ';', 'list-buffers', ';'],
        ...['display', '-p', '#{pane_id} #{window_width}x#{window_height}'],
      );
    await run('set', '-w', 'synchronize-panes', 'on');
    const before = await theirs();
    const gdb = await spawn({ program: '/bin/true', noInit: true }, box.options({ env }));
    expect(gdb.session.tmuxSocket).toBe(socket);
    expect((await run('list-panes', '-F', '#{pane_id}')).split('\n')).toHaveLength(3);

    const view = await View.open(box, gdb);
    view.mirror.resize(33, 11);
    view.type('print 6 * 7\r');
    await view.shows('$1 = 42');
    await gdb.type({ text: 'print 6 * 8', enter: true });
    await view.shows('$2 = 48');
    expect(await gdb.resize({ cols: 33, rows: 11 })).toMatchObject({ cols: 99 });
    expect(await theirs()).toBe(before);
    expect(await run('capture-pane', '-p', '-t', pane)).not.toContain('print');

    expect(await gdb.focus({ pane: 'program' })).toMatchObject({ shown: false });
    expect(await run('display', '-p', '#{pane_id}')).toBe(gdb.session.programPane);

    await using apart = await term({ command: ['cat'], detached: true }, box.options({ env }));
    expect(apart.session.tmuxSocket).toBe(box.core.paths.socket('tmux'));
    await gdb.dispose();
    expect(await run('list-panes', '-F', '#{pane_id}')).toBe(pane);
  });
});

test("a person's pane is not split once it is narrow", async ({ box }) => {
  await withOwnServer(box, async ({ socket, env, run }) => {
    const start = () => term({ command: ['cat'] }, box.options({ env }));
    await using first = await start();
    await using second = await start();
    await using third = await start();
    const sockets = [first, second, third].map(({ session }) => session.tmuxSocket);
    expect(sockets).toEqual([socket, socket, box.core.paths.socket('tmux')]);
    expect(await run('display', '-p', '#{pane_width}')).toBe('50');
  });
});

test("the private server ignores the person's config, and a stale $TMUX", async ({ box }) => {
  box.write('home/.tmux.conf', 'set -g destroy-unattached on\nset -g history-limit 1\n');
  await box.term({ command: ['cat'] });
  const env = { ...box.env, LATE: 'exported later', TMUX: `${box.dir}/gone,1,0`, TMUX_PANE: '%0' };
  const command = ['sh', '-c', 'echo $LATE; seq 5000; read a'];
  await using session = await term({ command }, box.options({ env }));
  await printed(session, '^5000$');
  expect((await session.screen({ history: 9999 })).text).toMatch(/^exported later\n1\n/);
});

test('50 sessions start at once, and leave nothing behind', async ({ box }) => {
  const sessions = await Promise.all(
    Array.from({ length: 50 }, (_, n) => shell(box, `echo number ${n}.; read a`)),
  );
  expect(new Set(sessions.map(({ session }) => session.pane)).size).toBe(50);
  for (const [n, session] of sessions.entries()) await printed(session, `number ${n}\\.`);
  await box.core.call('stop', { all: true });
  await expectServerGone(box);
});

test('a launch can race with the close of the last session', async ({ box }) => {
  let last = await box.term({ command: ['cat'] });
  for (let round = 0; round < 20; round++) {
    const launch = async () => {
      // Each round starts a little later, to meet each step of the close.
      await new Promise((resolve) => setTimeout(resolve, 2 * round));
      return shell(box, 'echo up; read a');
    };
    [last] = await Promise.all([launch(), last.stop({ mode: 'kill' })]);
    await expect.poll(async () => (await last.screen()).text, { interval: 5 }).toBe('up');
  }
  await last.stop();
  await expectServerGone(box);
});

test("a session of a killed server never reaches the next server's panes", async ({ box }) => {
  const old = await box.term({ command: ['cat'] });
  const server = await tmux(box, old.session.tmuxSocket!, 'display', '-p', '#{pid}');
  process.kill(Number(server), 'SIGKILL');
  await old.waitExit();
  const next = await box.term({ command: ['cat'] });
  expect(next.session.pane).toBe(old.session.pane);
  await expect(old.type('stray')).rejects.toMatchObject({ code: 'ended' });
  await old.stop();
  expect(await next.snapshot()).toMatchObject({ running: true, text: '' });
});

test('input reaches a pane in copy mode, and leaves it there', async ({ box }) => {
  const session = await shell(box, 'seq 99; read a; echo "got $a"; exec sleep 600');
  const { tmuxSocket, pane } = session.session;
  const view = await View.open(box, session);
  await tmux(box, tmuxSocket!, 'copy-mode', '-u', '-t', pane!);
  await session.type('q');
  view.type('é\r');
  await printed(session, 'got qé');
  expect(await tmux(box, tmuxSocket!, 'display', '-p', '-t', pane!, '#{pane_in_mode}')).toBe('1');
  await session.keys({ keys: ['C-c'] });
  expect(await session.waitExit()).toMatchObject({ signal: 'SIGINT' });
  // Input for a dead pane can crash tmux.
  for (const keys of ['x', 'y'.repeat(100)]) view.type(keys);
  view.mirror.resize(60, 10);
  await expect.poll(() => view.terminal.cols).toBe(60);
});

test('pane-of, mirrors and input follow a pane that is moved', async ({ box }) => {
  const session = await shell(box, 'sh -c "sleep 600 & echo child \\$!.; wait" & exec cat');
  const other = await box.term({ command: ['cat'] });
  const { tmuxSocket, pane } = session.session;
  const [child] = await printed(session, 'child (\\d+)\\.');
  const view = await View.open(box, session);
  const moves = [
    ['join-pane', '-s', pane!, '-t', other.session.pane!],
    ['break-pane', '-s', pane!],
  ];
  for (const [step, move] of moves.entries()) {
    await tmux(box, tmuxSocket!, ...move);
    await session.type({ text: `typed ${step}`, enter: true });
    await view.shows(`typed ${step}\ntyped ${step}`);
    view.type(`mirrored ${step}\r`);
    await view.shows(`mirrored ${step}\nmirrored ${step}`);
  }
  expect((await box.driveJson('pane-of', child!, '1', '4194303')).panes).toEqual({
    [child!]: pane,
  });

  await withOwnServer(box, async (own) => {
    const pid = Number(await own.run('display', '-p', '#{pane_pid}'));
    const placed = async (socket: string) =>
      (await box.core.call('paneOf', { pids: [pid, Number(child)], socket })).panes;
    expect(await placed(own.socket)).toEqual({ [pid]: own.pane });
    expect(await placed(box.write('dead.sock', ''))).toEqual({});
  });

  await tmux(box, tmuxSocket!, 'kill-pane', '-t', pane!);
  await expect.poll(() => view.closed).toBe(true);
});

test("a person's client decides the size, until they leave", async ({ box }) => {
  const session = await box.term({ command: ['cat'] });
  const view = await View.open(box, session);
  const person = await shell(box, session.session.attachCommand!, { host: 'pty' });
  await person.resize({ cols: 100, rows: 30 });
  await expect.poll(() => view.terminal.cols).toBe(100);
  expect(await session.focus()).toMatchObject({ shown: true });
  view.mirror.resize(60, 20);
  view.type('seen');
  await printed(person, 'seen');
  expect(await session.resize({ cols: 50, rows: 10 })).toEqual({ cols: 100, rows: 29 });
  await person.stop();
  await expect.poll(() => view.terminal.cols).toBe(60);
});

test('mirrors that come and go do not crash the server', async ({ box }) => {
  const session = await box.term({ command: ['cat'] });
  const terminal = await box.core.session(session.id).terminal();
  const churn = async () => {
    for (let round = 0; round < 20; round++) {
      let seeded = () => {};
      const ready = new Promise<void>((resolve) => (seeded = resolve));
      const mirror = await terminal.mirror('main', { reset: seeded, data() {}, closed: seeded });
      await ready;
      mirror.close();
    }
  };
  await Promise.all(Array.from({ length: 6 }, churn));
  expect(await session.snapshot()).toMatchObject({ running: true });
});

test('killing a viewer in a flood leaves no client to freeze the program', async ({ box }) => {
  const session = await shell(box, "read a; exec yes 'a line of some length, again and again'");
  const script = `new (require(${JSON.stringify(`${ROOT}/dist/library.cjs`)}).Core)().session().terminal()
    .then((terminal) => terminal.mirror('main', { reset: () => console.log(), data() {}, closed() {} }))`;
  const viewer = box.start(process.execPath, ['-e', script]);
  await once(viewer.stdout!, 'data');
  const clients = () =>
    tmux(box, session.session.tmuxSocket!, 'list-clients', '-F', '#{client_pid}');
  const client = await clients();
  await session.keys({ keys: ['Enter'] });
  await once(viewer.stdout!, 'data');
  viewer.kill('SIGKILL');
  await expect.poll(() => running(client)).toBe(false);
  const total = async () => (await session.output({ max: 1 })).totalBytes;
  const before = await total();
  await expect.poll(total).toBeGreaterThan(before + 1e6);
});

test("an adopted pane is never closed or restarted, and keeps the person's pipe", async ({
  box,
}) => {
  await withOwnServer(box, async ({ socket, pane, run }) => {
    const placement = { host: 'tmux', tmuxSocket: socket, pane, adopted: true } as const;
    const terminal = hostFor(box.core, 'tmux').open('abc123', placement);
    const piped = () => run('display', '-p', '-t', pane, '#{pane_pipe}');
    const spool = await terminal.spool('main');
    await terminal.send('main', Buffer.from('echo $((6 * 7))\r'));
    await expect.poll(() => spool.read(0, 999).bytes.toString()).toContain('42\r\n');
    const request = { command: ['true'], cwd: '/', env: {}, title: '' };
    await expect(terminal.relaunch(request)).rejects.toMatchObject({ code: 'unsupported' });
    await terminal.close('now');
    expect(await piped()).toBe('0');

    await run('pipe-pane', '-t', pane, 'cat >/dev/null');
    await expect(terminal.spool('main')).rejects.toMatchObject({ code: 'unsupported' });
    await terminal.close('now');
    expect(await piped()).toBe('1');
  });
});

test('the program pane works with Python in place of Perl', async ({ box }) => {
  mkdirSync(`${box.dir}/bin`);
  const gdbPath = findExecutable(box.env.GDB_DRIVER_GDB!, box.env, '/')!;
  for (const tool of ['tmux', 'python3'])
    symlinkSync(findExecutable(tool, box.env, '/')!, `${box.dir}/bin/${tool}`);
  await using gdb = await spawn(
    { program: '/bin/sh', args: ['-c', 'echo up >/dev/tty; read a'], gdb: gdbPath, noInit: true },
    box.options({ env: { ...box.env, PATH: `${box.dir}/bin` } }),
  );
  const stop = gdb.run();
  await printed(gdb, '^up$', 'program');
  await gdb.keys({ pane: 'program', keys: ['C-c'] });
  expect(await stop).toMatchObject({ target: 'paused' });
});

test('the program pane works with a Perl that has no modules', async ({ box }) => {
  const perl = findExecutable('perl', box.env, '/')!;
  const bare = box.write('bin/perl', `#!/bin/sh\nexec ${perl} -e 'BEGIN { @INC = () }' "$@"\n`);
  chmodSync(bare, 0o755);
  await using gdb = await spawn(
    { program: '/bin/sh', args: ['-c', 'echo up >/dev/tty'], noInit: true },
    box.options({ env: { ...box.env, PATH: `${box.dir}/bin:${box.env.PATH}` } }),
  );
  expect(await gdb.run()).toMatchObject({ exitCode: 0 });
  await printed(gdb, '^up$', 'program');
});
