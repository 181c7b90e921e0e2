import fc from 'fast-check';
import { once } from 'node:events';
import { createConnection } from 'node:net';
import { debuggerMethods } from '../../protocol/methods';
import { expect, pausedAt, program, test, Wire, type Sandbox } from '../harness';
import { debug, location } from '../integration/terminals/adapterSupport';
import { SEED, sized } from './chance';

const runs = { seed: SEED, numRuns: sized(2000, 200) };

/** The protocol has two servers: in Python, and in Node. Each is paused in a long loop. */
const SERVERS = {
  plugin: (box: Sandbox) => pausedAt(box, 'step-loop.c', 'BREAK'),
  async holder(box: Sandbox) {
    const pdb = await debug(box, 'pdb', 'spin');
    await pdb.break({ location: location('pdb', 'time.sleep'), temporary: true });
    await pdb.continue();
    return pdb;
  },
};
const onEach = test.for(['plugin', 'holder'] as const);

onEach('%s: any line, in any pieces, gets exactly one answer', async (server, { box }) => {
  const gdb = await SERVERS[server](box);
  const wire = new Wire(gdb.session.sock!);
  const request = fc.record(
    {
      id: fc.jsonValue(),
      method: fc.oneof(fc.constant('ping'), fc.jsonValue()),
      params: fc.jsonValue(),
    },
    { requiredKeys: [] },
  );
  const line = fc
    .oneof(
      fc.uint8Array(),
      fc.json(),
      request.map((each) => JSON.stringify(each)),
      fc.string({ unit: 'binary' }),
    )
    .map((content) => Buffer.from(content).filter((byte) => byte !== 0x0a))
    .filter((bytes) => /[^ \t\r\v\f]/.test(Buffer.from(bytes).toString('latin1')));

  await fc.assert(
    fc.asyncProperty(line, fc.nat(), async (bytes, cut) => {
      wire.socket.write(bytes.subarray(0, cut % bytes.length));
      const answer = await wire.ask(bytes.subarray(cut % bytes.length));
      expect(answer.error?.code ?? 'answered').toMatch(
        /^(answered|parse_error|invalid_request|invalid_params|unknown_method|limit)$/,
      );
      expect(await wire.ask({ id: 'é\u2028', method: 'ping' })).toMatchObject({
        id: 'é\u2028',
        result: {},
      });
    }),
    runs,
  );
  await wire.close();
});

test('the plugin accepts just the parameters that the schemas do', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  const wire = new Wire(gdb.session.sock!);
  const value = fc.oneof(
    fc.integer({ min: -2, max: 2000 }),
    fc.constantFrom('', 'main', 'hex', 'a\nb', 'a\n', 0.5, true, null, [], {}),
  );
  // With no program running, each of these stops short at `not_running` once it is found valid.
  const call = fc
    .constantFrom(...(['backtrace', 'locals', 'next', 'finish', 'until', 'registers'] as const))
    .chain((method) => {
      const names = [...Object.keys(debuggerMethods[method].params.shape), 'other'];
      return fc.tuple(
        fc.constant(method),
        fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 2 }),
      );
    });
  await fc.assert(
    fc.asyncProperty(call, async ([method, params]) => {
      const isValid = debuggerMethods[method].params.safeParse({ ...params }).success;
      expect((await wire.ask({ id: 1, method, params })).error.code).toBe(
        isValid ? 'not_running' : 'invalid_params',
      );
    }),
    runs,
  );
  await wire.close();
});

onEach('%s: a client that never reads harms nobody', async (server, { box }) => {
  const gdb = await SERVERS[server](box);
  const deaf = createConnection(gdb.session.sock!).on('error', () => {});
  await once(deaf, 'connect');
  deaf.pause();
  deaf.write('{"id":1,"method":"subscribe","params":{"snapshot":true}}\n');
  deaf.write('{"id":2,"method":"methods"}\n'.repeat(50_000));
  const steps = server === 'plugin' ? sized(3000, 300) : sized(300, 30);
  for (let step = 0; step < steps; step++) expect((await gdb.next()).reason).toBe('step');
  // Its answers alone would come to more than a gigabyte.
  const { pid } = box.core.session(gdb.id).debuggerRecord!.process;
  const { stdout } = await box.run('ps', ['-o', 'rss=', String(pid)]);
  expect(Number(stdout)).toBeLessThan(400_000);
  deaf.destroy();
});

onEach('%s: too long a queue is refused, and the rest is served', async (server, { box }) => {
  const gdb = await (server === 'plugin'
    ? pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] })
    : debug(box, 'pdb', 'spin'));
  await gdb.continue({ timeout: 0 });
  const wire = new Wire(gdb.session.sock!);
  for (let id = 1; id <= 1025; id++) wire.send({ id, method: 'wait' });
  expect(await wire.receive()).toMatchObject({ id: 1025, error: { code: 'limit' } });
  await gdb.interrupt();
  for (let id = 1; id <= 1024; id++)
    expect(await wire.receive()).toMatchObject({ id, result: { target: 'paused' } });
  await wire.close();
});

onEach('%s: size, nesting and connections end just at their limits', async (server, { box }) => {
  const gdb = await SERVERS[server](box);
  const wire = new Wire(gdb.session.sock!);
  const codeOf = async (line: string) => (await wire.ask(line)).error?.code;
  const ping = '{"id":"\\"[[[","method":"ping"}';
  expect(await codeOf(ping.padEnd(4 << 20))).toBeUndefined();
  expect(await codeOf(ping.padEnd((4 << 20) + 1))).toBe('limit');
  const nested = (depth: number) =>
    ping.replace('}', `,"params":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`);
  expect(await codeOf(nested(32))).toBe('invalid_params');
  expect(await codeOf(nested(33))).toBe('limit');
  expect(await codeOf(nested(1_000_000))).toBe('limit');

  // The library's own connection is the 256th.
  await gdb.ping();
  const wires = [wire];
  while (wires.length < 255) {
    wires.push(new Wire(gdb.session.sock!));
    expect(await wires.at(-1)!.ask(ping)).toHaveProperty('result');
  }
  const excess = new Wire(gdb.session.sock!);
  expect(await excess.receive()).toMatchObject({ error: { code: 'limit' } });
  expect(await excess.receive()).toBeUndefined();
  expect((await gdb.next()).reason).toBe('step');
  for (const each of wires) await each.close();
});
