import fc from 'fast-check';
import { once } from 'node:events';
import { createConnection } from 'node:net';
import { debuggerMethods } from '../../protocol/methods';
import { expect, pausedAt, program, test, Wire } from '../harness';
import { SEED, sized } from './chance';

const runs = { seed: SEED, numRuns: sized(2000, 200) };

test('any line, in any pieces, gets exactly one answer', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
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

test('a client that never reads harms nobody', async ({ box }) => {
  const gdb = await pausedAt(box, 'step-loop.c', 'BREAK');
  const deaf = createConnection(gdb.session.sock!).on('error', () => {});
  await once(deaf, 'connect');
  deaf.pause();
  deaf.write('{"id":1,"method":"subscribe","params":{"snapshot":true}}\n');
  deaf.write('{"id":2,"method":"methods"}\n'.repeat(50_000));
  for (let step = 0; step < sized(3000, 300); step++)
    expect((await gdb.next()).reason).toBe('step');
  // Its answers alone would come to more than a gigabyte.
  const { stdout } = await box.run('ps', ['-o', 'rss=', String((await gdb.status()).debuggerPid)]);
  expect(Number(stdout)).toBeLessThan(400_000);
  deaf.destroy();
});

test('a queue that is too long is refused, and the rest of it is served', async ({ box }) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  await gdb.continue({ timeout: 0 });
  const wire = new Wire(gdb.session.sock!);
  for (let id = 1; id <= 1025; id++) wire.send({ id, method: 'wait' });
  expect(await wire.receive()).toMatchObject({ id: 1025, error: { code: 'limit' } });
  await gdb.interrupt();
  for (let id = 1; id <= 1024; id++)
    expect(await wire.receive()).toMatchObject({ id, result: { target: 'paused' } });
  await wire.close();
});
