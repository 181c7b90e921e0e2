import { readFileSync, statSync } from 'node:fs';
import type { SessionEvent } from '../../../protocol';
import { at, expect, GDB, lineOf, program, ROOT, sourceOf, test } from '../../harness';
import { eventAfter, personTypes, screenShows } from '../../harness/waits';
import { Wire } from '../../harness/wire';
import { debug } from './adapterSupport';
import { printed, running } from './support';

const refused = (request: Promise<unknown>, code: string) =>
  expect(request).rejects.toMatchObject({ code });

test('an adapter serves the wire protocol, and says what it supports', async ({ box }) => {
  const session = await debug(box, 'pdb');
  const sock = session.session.sock!;
  expect(statSync(sock).mode & 0o777).toBe(0o600);

  const wire = new Wire(sock);
  const codeOf = async (message: object | string) => (await wire.ask(message)).error?.code;
  expect(await codeOf('{')).toBe('parse_error');
  expect(await codeOf({ id: 1 })).toBe('invalid_request');
  expect(await codeOf('x'.repeat(5 << 20))).toBe('limit');
  expect(await codeOf({ method: 'constructor' })).toBe('unknown_method');
  expect(await codeOf({ method: 'registers' })).toBe('unsupported');
  expect(await codeOf({ method: 'next', params: { reverse: true } })).toBe('unsupported');
  expect(await codeOf({ method: 'next', params: { typo: 1 } })).toBe('invalid_params');
  wire.socket.end('{"id":2,"method":"command","params":{"text":"p 6 * 7"}}\n');
  expect(await wire.receive()).toMatchObject({ id: 2, result: { output: '42\n' } });
  expect(await wire.receive()).toBeUndefined();

  const names = (await session.methods()).methods.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['break', 'next', 'backtrace', 'locals']));
  expect(names).not.toContain('stepi');

  const [live, replayed]: SessionEvent[][] = [[], []];
  const { seq } = await session.subscribe((event) => live!.push(event), { snapshot: true });
  const stops = await Promise.all([session.next(), session.next({ count: 2 })]);
  expect(stops.map(({ stopId }) => stopId)).toEqual([2, 4]);
  await session.subscribe((event) => replayed!.push(event), { since: seq });
  const stopped = (events: SessionEvent[]) => events.filter((each) => each.event === 'stopped');
  await expect.poll(() => [live!, replayed!].map((each) => stopped(each).length)).toEqual([3, 3]);
  expect(stopped(live!)[0]?.snapshot?.frames).toMatchObject([{ function: '<module>' }]);

  const agent = await box.connect(session.id, { author: { kind: 'agent', name: 'agent' } });
  const watcher = await box.connect(session.id, { readOnly: true });
  await refused(watcher.next(), 'read_only');
  await refused(watcher.evaluate('sys.exit()'), 'read_only');
  expect((await watcher.evaluate('sys.argv[1]')).value).toBe("'plain'");
  await session.takeControl();
  await refused(agent.next(), 'controlled');
  await refused(agent.releaseControl({ force: true }), 'controlled');
  await session.releaseControl();
  expect(await agent.next()).toMatchObject({ author: { kind: 'agent' } });
});

test('commands are bounded, and text stays text', async ({ box }) => {
  const session = await debug(box, 'pdb');
  const long = 'é'.repeat(700);
  expect((await session.command(`p len("${long}")\np 2`)).output).toBe('700\n2\n');
  await refused(session.command('p\t1'), 'invalid_params');
  await refused(session.command(`p "${'x'.repeat(5000)}"`), 'limit');
  await refused(session.break({ location: 'add', condition: '1;;quit' }), 'invalid_params');
  await refused(session.deleteBreakpoint({ number: 9 }), 'not_found');
  await expect(session.command('p missing')).rejects.toMatchObject({
    code: 'debugger_error',
    message: "NameError: name 'missing' is not defined",
  });
  expect(await session.command('!print(("x" * 99 + "\\n") * 50_000)')).toMatchObject({
    truncated: true,
  });

  const endless = '!print("be" + "gun"); __import__("time").sleep(999)';
  expect(await session.command({ text: endless, timeout: 1 })).toMatchObject({
    output: expect.stringContaining('begun'),
    timedOut: true,
  });
  const caller = new AbortController();
  const cancelled = session.command(endless.replace('gun', 'gan'), { signal: caller.signal });
  await printed(session, 'began');
  caller.abort();
  await refused(cancelled, 'cancelled');
  expect(await session.wait()).toMatchObject({ target: 'paused' });

  const waits = (event: { state: string }) => event.state === 'waiting';
  await eventAfter(session, 'state', () => personTypes(session, 'clear'), waits);
  await refused(session.next(), 'waiting');
  await eventAfter(session, 'changed', () => personTypes(session, 'n\rp 1'));
  expect((await session.command('clear')).output).toContain('Clear all breaks?');
});

test('output of another thread does not hold the prompt', async ({ box }) => {
  const session = await debug(box, 'pdb');
  await session.command('!__import__("threading").Timer(0.2, print, ["ti" + "ck"]).start()');
  await printed(session, 'tick');
  expect(await session.wait()).toMatchObject({ target: 'paused' });
  expect((await session.command('p 5')).output).toBe('5\n');
});

test('a line that the holder has yet to read is not mixed with a command', async ({ box }) => {
  const session = await debug(box, 'pdb');
  const holder = box.core.session(session.id).debuggerRecord!.process.pid;
  const wire = new Wire(session.session.sock!);
  await wire.ask({ method: 'command', params: { text: 'p 1' } });
  process.kill(holder, 'SIGSTOP');
  wire.send({ method: 'command', params: { text: 'p 2' } });
  await session.type('p 12');
  await screenShows(session, /\) p 12$/);
  process.kill(holder, 'SIGCONT');
  expect(await wire.receive()).toMatchObject({ result: { output: '2\n' } });
  await screenShows(session, /^2\n.*\) p 12$/m);
  await wire.close();
});

test('the holder ends with its debugger, and its own death fails the session', async ({ box }) => {
  const states = async () => (await box.core.call('list', {})).sessions.map(({ state }) => state);
  const [quitting, dying, orphaned] = [
    await debug(box, 'pdb'),
    await debug(box, 'pdb'),
    await debug(box, 'pdb', 'spin'),
  ];
  const holderOf = ({ id }: { id: string }) => box.core.session(id).debuggerRecord!.process.pid;
  const holders = [quitting, dying, orphaned].map(holderOf);

  await refused(quitting.quit({ mode: 'detach' }), 'unsupported');
  await personTypes(quitting, 'quit');
  process.kill((await dying.status()).debuggerPid!, 'SIGKILL');
  const inFlight = orphaned.continue();
  await printed(orphaned, 'spinning');
  process.kill(holders[2]!, 'SIGKILL');

  await refused(inFlight, 'failed');
  await expect.poll(() => holders.filter(running)).toEqual([]);
  expect(await states()).toEqual(['ended', 'failed', 'failed']);
});

test('a start that fails says why, and leaves nothing', async ({ box }) => {
  const start = (adapter: string, ...command: string[]) =>
    box.term({ adapter, command, timeout: command[0] === 'cat' ? 0.5 : undefined });
  await expect(start('pdb', 'python3', '-m', 'pdb', 'absent.py')).rejects.toThrow(
    /exited with status 1[^]*absent\.py/,
  );
  await expect(start('pdb', 'cat')).rejects.toThrow('No prompt came within 0.5 s');
  await expect(start('pbd', 'cat')).rejects.toThrow('There are: cdb, lldb, pdb.');
  expect(await box.core.call('list', {})).toEqual({ sessions: [] });
});

test("the profile in the manual drives a bare gdb, from the user's folder", async ({ box }) => {
  const manual = readFileSync(`${ROOT}/docs/adapters.md`, 'utf8');
  box.write('config/gdb-driver/profiles/bare-gdb.json', /```json\n([^`]*)```/.exec(manual)![1]!);
  const started = await box.drive('term', '--adapter', 'bare-gdb', '--', GDB, program('orders.c'));
  expect(started).toMatchObject({ status: 0, stderr: '' });
  await box.drive('break', at('orders.c', 'adding'));
  await box.drive('run');
  expect(await box.driveJson('next')).toMatchObject({
    reason: 'step',
    frame: { function: 'add', file: sourceOf('orders.c'), line: lineOf('orders.c', 'returning') },
  });
  expect(await box.driveJson('cmd', 'print total')).toMatchObject({ output: '$1 = 7\n' });
  expect(await box.driveJson('continue')).toMatchObject({ target: 'exited', exitCode: 3 });
  expect(await box.driveJson('locals')).toMatchObject({ error: { code: 'unsupported' } });
});
