import { compile, expect, test } from '../../harness';
import { line, sessionsFor } from './cases';

test('compares two paused sessions', async ({ box }) => {
  const { good, bad } = await sessionsFor(box, 'heap');
  const pair = { left: 'good', right: 'bad' };
  await expect(box.core.call('compare', pair)).rejects.toMatchObject({ code: 'not_running' });
  await expect(box.core.call('compare', {})).rejects.toThrow('No sessions are linked');
  await Promise.all([good, bad].map((gdb) => gdb.runTo({ location: 'bump' })));
  expect(await box.drive('compare', 'good', 'bad')).toMatchObject({
    status: 0,
    stdout: 'no differences\n',
  });

  await Promise.all([good.next(), bad.next()]);
  const watches = ['ring->next->next->key * 10', 'nothing'];
  const { differences } = await box.core.call('compare', {
    ...pair,
    watches,
    memory: 'ring->next->next',
    length: 8,
  });
  expect(differences).toEqual(
    expect.arrayContaining([
      { path: 'ring->next->next->key', left: '1', right: '2', type: 'int', scope: 'argument' },
      { path: watches[0], left: '10', right: '20', type: 'int', scope: 'watch' },
      expect.objectContaining({ path: 'nothing', left: expect.stringContaining('No symbol') }),
      expect.objectContaining({ scope: 'memory', right: '00 00 00 00 02 00 00 00' }),
    ]),
  );

  await bad.setRegister({ name: 'r15', value: '0x1234' });
  await bad.finish();
  const apart = await box.core.call('compare', { ...pair, registers: true });
  expect(apart.together).toBe(false);
  expect(apart.differences).toContainEqual(
    expect.objectContaining({ scope: 'stack', right: 'none' }),
  );
  expect(apart.differences).toContainEqual(
    expect.objectContaining({ path: '$r15', right: '0x1234' }),
  );
});

test('steps a linked pair, and runs on to where their paths rejoin', async ({ box }) => {
  const { bad } = await sessionsFor(box, 'control');
  const both = (...words: string[]) => box.driveJson('both', ...words);
  await box.drive('link', 'good', 'bad');
  const location = `cases.c:${line('CONTROL')}`;
  await both('break', location, '--if', 'i == 300');
  expect(await both('run')).toMatchObject({ same: true, left: { line: line('CONTROL') } });
  expect(await both('next')).toMatchObject({ same: false, together: false });
  expect(await both('rejoin')).toMatchObject({
    together: true,
    right: { line: line('REJOINED') },
    differences: [{ path: 'kept', left: '3301', right: '3302' }],
  });
  await both('clear', location);
  expect((await both('finish')).differences).toContainEqual({
    path: '$return',
    left: '0',
    right: '1',
    scope: 'result',
  });
  expect((await bad.breakpoints()).breakpoints).toEqual([]);
  expect(await both('continue')).toMatchObject({
    same: false,
    stops: { left: { exitCode: 0 }, right: { exitCode: 1 } },
  });
});

test('two runs that end alike differ by what they printed, in their last run alone', async ({
  box,
}) => {
  const source = box.write(
    'echo.c',
    '#include <stdio.h>\nint main(int c, char **v) { printf("same\\n%s\\n", v[1]); }',
  );
  const program = compile(source, `${box.dir}/echo`);
  await box.spawn({ program, args: ['one'], name: 'left' });
  const right = await box.spawn({ program, args: ['two'], name: 'right' });
  const run = () => box.core.call('lockstep', { left: 'left', right: 'right', action: 'run' });
  expect(await run()).toMatchObject({
    same: false,
    differences: [{ path: '$output', left: '"one\\n"', right: '"two\\n"', type: 'line 2' }],
  });
  await right.configure({ args: ['one'] });
  const again = await run();
  expect([again.same, again.truncated]).toEqual([true, undefined]);
});
