import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, pausedAt, program, test } from '../../harness';
import { Agent } from '../../harness/agent';

const WORK = 'shared_work.c';

test('a read-only agent inspects, and changes nothing by any route', async ({ box }) => {
  const gdb = await pausedAt(box, WORK, 'summing');
  const witnesses = async () => ({
    values: await Promise.all(
      ['counter', '$sp', '$made', 'first.key'].map(
        async (name) => (await gdb.evaluate(name)).value,
      ),
    ),
    stop: (await gdb.state()).stopId,
    commands: (await gdb.journal()).total,
  });
  const before = await witnesses();
  await using agent = await Agent.start(box, '--read-only');

  const { tools } = await agent.client.listTools();
  expect(tools.every(({ annotations }) => annotations?.readOnlyHint)).toBe(true);
  expect(await agent.call('status')).toMatchObject({ locals: { argc: '1' } });
  const { values } = await agent.call('evaluate', {
    expressions: ['counter == 5', 'counter++', 'counter >= 6'],
  });
  expect(values).toMatchObject([
    { value: '1' },
    { error: expect.stringContaining('read-only') },
    { value: '0' },
  ]);

  for (const [tool, input] of Object.entries({
    launch: { program: program(WORK) },
    attach: { pid: before.stop },
    resume: {},
    breakpoint: { location: 'sum' },
    trace: { location: 'sum', expressions: ['limit'] },
    command: { text: 'next' },
    keys: { text: 'next', keys: ['Enter'] },
    diff: {},
    stop: {},
  }))
    expect(await agent.refusal(tool, input)).toMatch(/^read_only/);

  const effects = [
    ...['counter = 9', 'counter += 1', 'counter <<= 1', 'counter++', '--counter'],
    ...['first.key = 3', '$sp = 0', '$made = 1', 'bump()', '(0, bump())', 'numbers[bump()]'],
    '$_shell("touch ran")',
  ];
  for (const effect of effects) {
    // gdb 13 has no `$_shell`.
    const refused = effect.includes('_shell') ? /^(read_only|debugger_error)/ : /^read_only/;
    expect(await agent.refusal('evaluate', { expressions: [effect] })).toMatch(refused);
    await agent.refusal('inspect', { what: 'memory', target: `&numbers[${effect}]` });
    await agent.refusal('inspect', { what: 'disassembly', target: `*(main + (${effect}))` });
    await agent.refusal('inspect', { what: 'source', target: `*(main + (${effect}))` });
  }
  expect(await witnesses()).toEqual(before);
  expect(existsSync(join(box.dir, 'ran'))).toBe(false);

  const following = agent.call('wait', { until: 'nextStop' });
  await gdb.step();
  expect(await following).toMatchObject({ frame: { function: 'sum' }, others: ['test: step'] });
});

test('a read-only library client is refused too, in every read that takes an expression', async ({
  box,
}) => {
  const gdb = await pausedAt(box, WORK, 'summing');
  const reader = await box.connect(gdb.id, { readOnly: true });
  const readOnly = { code: 'read_only' };
  await expect(reader.next()).rejects.toMatchObject(readOnly);
  await expect(reader.type('next')).rejects.toMatchObject(readOnly);
  await expect(reader.takeControl()).rejects.toMatchObject(readOnly);
  await expect(reader.evaluate('bump()')).rejects.toMatchObject(readOnly);
  await expect(reader.restart()).rejects.toMatchObject(readOnly);

  for (const effect of ['bump()', 'counter++', 'counter = 0']) {
    const location = `*(main + (${effect}))`;
    await expect(reader.children(`numbers[${effect}]@2`)).rejects.toThrow();
    for (const method of ['lookup', 'callers', 'callees', 'disassemble'] as const)
      await expect(reader[method]({ location })).rejects.toThrow();
    for (const method of ['xrefs', 'cfg', 'decompile'] as const)
      await expect(reader[method]({ location })).rejects.toThrow();
    await expect(reader.heap({ holding: effect })).rejects.toThrow();
    await expect(reader.pointers({ address: effect })).rejects.toThrow();
    await expect(reader.searchMemory({ pattern: effect, kind: 'pointer' })).rejects.toThrow();
    await reader.complete({ text: `print (&first + (${effect}))->` });
  }
  expect((await reader.evaluate('counter')).value).toBe('5');
});
