import { existsSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../electron/platform/executables';
import {
  expect,
  GDB,
  lineOf,
  pausedAt,
  PLUGIN,
  program,
  test,
  Wire,
  type Sandbox,
} from '../harness';

async function inOwnTmux(box: Sandbox, command: string[]) {
  const tmux = (...args: string[]) =>
    box.run('tmux', ['-S', join(box.dir, 'own'), '-f', '/dev/null', ...args]);
  await tmux('new-session', '-d', '-x', '120', '-y', '50', ...command);
  return { tmux, screen: async () => (await tmux('capture-pane', '-p')).stdout };
}

test('the plugin stands alone in any tmux pane, through a symlink', async ({ box }) => {
  const [sock, link] = [join(box.dir, 'mine.sock'), join(box.dir, 'link.py')];
  symlinkSync(PLUGIN, link);
  const { screen } = await inOwnTmux(box, [
    'env',
    `GDB_DRIVER_SOCK=${sock}`,
    GDB,
    '-q',
    '-nx',
    '-x',
    link,
    '--args',
    program('tour.c'),
  ]);
  await expect.poll(() => existsSync(sock)).toBe(true);
  await expect.poll(screen).toContain('(gdb)');
  expect(statSync(sock).mode & 0o777).toBe(0o600);

  // As socat does: everything at once, then the end of input.
  const wire = new Wire(sock);
  wire.send({ id: 1, method: 'ping' });
  wire.send({ id: 2, method: 'break', params: { location: 'main' } });
  wire.send({ id: 3, method: 'run' });
  expect(await wire.receive()).toEqual({ id: 1, result: { ready: true, protocol: 1 } });
  expect(await wire.receive()).toMatchObject({ id: 2, result: { number: 1 } });
  expect(await wire.receive()).toMatchObject({ id: 3, result: { reason: 'breakpoint' } });
  wire.send({ id: 4, method: 'next' });
  wire.send({ id: 'x', method: 'evaluate', params: { expression: 'corner.y' } });
  wire.socket.end();
  expect((await wire.receive()).result.frame.line).toBe(lineOf('tour.c', 'SECOND'));
  expect(await wire.receive()).toMatchObject({ id: 'x', result: { value: '4' } });
  expect(await wire.receive()).toBeUndefined();
  expect(await screen()).toMatch(
    /\(gdb\) break main\n[^]*\(gdb\) run\n[^]*\(gdb\) next\n\d+\s+int x/,
  );

  expect((await box.core.call('list', {})).sessions).toMatchObject([{ sock, state: 'idle' }]);
  expect((await box.drive('where', '--sock', sock)).stdout).toContain('main at tour.c');
  expect(await new Wire(sock).ask({ id: 1, method: 'quit' })).toEqual({ id: 1, result: {} });
  await expect.poll(() => existsSync(sock)).toBe(false);
  await expect.poll(async () => (await box.core.call('list', {})).sessions).toEqual([]);
});

test('a gdb that Ctrl-Z has suspended says so, and works again after `fg`', async ({ box }) => {
  const { tmux, screen } = await inOwnTmux(box, ['bash', '--norc']);
  const type = (line: string) => tmux('send-keys', line, 'Enter');
  await type([GDB, '-q', '-nx', '-x', PLUGIN, program('tour.c')].map(shellQuote).join(' '));
  await expect.poll(screen).toContain('(gdb)');
  const gdb = await box.connect();
  await gdb.start();
  await expect.poll(screen).toMatch(/FIRST.*\n\(gdb\)/);
  await tmux('send-keys', 'C-z');
  await expect.poll(screen).toContain('Stopped');

  const suspended = { state: 'waiting', question: { cause: 'suspended' } };
  expect(await gdb.status()).toMatchObject(suspended);
  await expect(gdb.locals()).rejects.toMatchObject({
    data: suspended,
    hint: expect.stringContaining('`fg`'),
  });
  await type('fg');
  await expect.poll(async () => (await gdb.status()).state).toBe('idle');
  expect((await gdb.next()).frame?.line).toBe(lineOf('tour.c', 'SECOND'));
  await gdb.stop();
  await tmux('kill-server');
});

test('a gdb that is already paused is adopted by source, once', async ({ box }) => {
  const { tmux, screen } = await inOwnTmux(box, [
    GDB,
    '-q',
    '-nx',
    '-ex',
    'break square',
    '-ex',
    'run',
    program('tour.c'),
  ]);
  await expect.poll(screen).toMatch(/Breakpoint 1, square[^]*\(gdb\)/);
  await tmux('send-keys', `source ${PLUGIN}`, 'Enter', `source ${PLUGIN}`, 'Enter');
  await expect.poll(screen).toMatch(/already listening[^]*\(gdb\)/);

  const gdb = await box.connect();
  expect(await gdb.state()).toMatchObject({ target: 'paused', frame: { function: 'square' } });
  expect((await gdb.breakpoints()).breakpoints).toHaveLength(1);
  expect((await gdb.finish()).returnValue?.value).toBe('0');
  expect((await gdb.screen()).text).toContain('(gdb) finish');
});

test('each bad request gets one clear error, and the connection lives on', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  const wire = new Wire(gdb.session.sock!);
  const call = (method: string, params?: unknown) => ({ id: 7, method, params });
  const cases: [object | string, string, RegExp][] = [
    ['{"id": 1, "method"', 'parse_error', /not JSON/],
    [Buffer.from([0x22, 0xff, 0x22]), 'parse_error', /not JSON/],
    ['{"id":NaN,"method":"ping"}', 'parse_error', /finite/],
    ['[1]', 'invalid_request', /not a JSON object/],
    [{ id: 7 }, 'invalid_request', /method/],
    [{ id: {}, method: 'ping' }, 'invalid_request', /id/],
    [call('nxet'), 'unknown_method', /Did you mean next/],
    [call('backtrace', { count: 'ten' }), 'invalid_params', /count must be an integer/],
    [call('backtrace', { count: true }), 'invalid_params', /count must be an integer/],
    [call('backtrace', { cuont: 1 }), 'invalid_params', /cuont is not a parameter.*start, count/],
    [call('backtrace', []), 'invalid_params', /must be an object/],
    [call('break'), 'invalid_params', /location is missing/],
    [call('break', { location: 'main\nshell touch x' }), 'invalid_params', /single line/],
    [call('break', { location: 'main\n' }), 'invalid_params', /single line/],
    [call('readMemory', { address: '0', length: 2 ** 40 }), 'invalid_params', /at most/],
    [call('next'), 'not_running', /not being run.*start/i],
    [call('locals'), 'not_running', /not being run/],
    [call('evaluate', { expression: 'nope' }), 'debugger_error', /No symbol "nope"/],
    ['['.repeat(100_000), 'limit', /nests deeper/],
    [call('command', { text: 'x'.repeat(5 << 20) }), 'limit', /longer than/],
  ];
  for (const [message, code, words] of cases) {
    const { error } = await wire.ask(message);
    expect(error.code, JSON.stringify(message).slice(0, 80)).toBe(code);
    expect(`${error.message} ${error.hint}`).toMatch(words);
    expect(error.hint).toBeTruthy();
  }
  expect((await wire.ask(call('start'))).result.target).toBe('paused');
  await wire.close();
});

test('steps from many clients at once each run exactly once', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  await gdb.break('tick');
  const clients = await Promise.all([1, 2, 3, 4].map(() => box.connect()));
  const stops = await Promise.all(
    clients.map(async (client) => {
      const ids = [];
      for (let i = 0; i < 10; i++) ids.push((await client.continue()).stopId);
      return ids;
    }),
  );
  expect(new Set(stops.flat()).size).toBe(40);
  expect((await gdb.evaluate('ticks')).value).toBe('40');
});

test('events come only after subscribe, numbered without a hole', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const wire = new Wire(gdb.session.sock!);
  await gdb.next();
  const { result } = await wire.ask({ id: 1, method: 'subscribe', params: { snapshot: true } });
  await gdb.next();
  const seen = [await wire.receive()];
  while (seen.at(-1).event !== 'stopped') seen.push(await wire.receive());
  expect(seen.map(({ seq }) => seq)).toEqual(seen.map((_, index) => result.seq + index + 1));
  expect(seen.at(-1)).toMatchObject({ reason: 'step', author: { name: 'test' } });
  expect(seen.at(-1).snapshot.variables).toContainEqual(
    expect.objectContaining({ name: 'x', value: '3' }),
  );
  await wire.close();
});
