import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionClient } from '../../../electron/entries/library';
import { expect, program, programForArm, test } from '../../harness';

const STRIPPED = ['-O1', '-s'];

async function currentLine(gdb: SessionClient): Promise<string> {
  const { lines, index } = await gdb.decompile();
  return lines[index!]!.text.trim();
}

test('decompiles a stripped check, names its parts, and steps through it', async ({ box }) => {
  const forArm = programForArm('password.c', box.dir, STRIPPED);
  // One client, so that the decompiler starts once.
  for (const target of [{ program: program('password.c', STRIPPED) }, { program: forArm }]) {
    const gdb = await box.spawn({ ...target, qemu: target.program === forArm, args: ['s3cr3T'] });
    const decompile = (location: string) =>
      box.core.call('decompile', { session: gdb.id, location });
    const [message] = (await gdb.strings({ filter: 'wrong' })).strings;
    const [use] = (await gdb.xrefs({ location: message!.address! })).references;
    const main = await decompile(use!.address);
    expect(main.lines[main.index!]!.text.trim()).toBe('puts("Wrong password");');
    const call = main.lines
      .flatMap(({ tokens = [] }) => tokens)
      .find(({ text }) => /^sub_/.test(text))!;
    await gdb.nameFunction({ location: call.address!, name: 'check' });
    await decompile('check');

    const rename = (variable: string, name: string) =>
      gdb.nameVariable({ location: 'check', variable, name });
    await rename('a0', 'given');
    await rename(
      (await decompile('check')).lines.map(({ text }) => /data_\w+/.exec(text)).find(Boolean)![0],
      'key',
    );
    for (const name of ['key', 'strlen', 'two words'])
      await expect(rename('given', name)).rejects.toMatchObject({ code: 'invalid_params' });
    await expect(rename('nosuch', 'x')).rejects.toMatchObject({ code: 'not_found' });
    const lineWith = async (text: string) =>
      (await decompile('check')).lines.find((each) => each.text.includes(text))!;
    await gdb.comment({ location: (await lineWith('^ 66')).address!, text: 'xor' });
    expect((await lineWith('^ 66')).text).toMatch(/(?=.*given\[)(?=.*&key).*\/\/ xor$/);
    const { instructions } = await gdb.disassemble({ location: 'check' });
    expect(instructions.flatMap(({ variables = [] }) => variables)).toContain('given');
    expect(instructions.map(({ refers }) => refers?.text)).toContain('key');

    // A breakpoint on a line that is not run must not stop.
    await gdb.break((await lineWith('return 1')).address!);
    await gdb.break(main.lines.find(({ text }) => text.includes(call.text))!.address!);
    await gdb.run();
    expect((await gdb.step({ decompiled: true })).frame?.function).toBe('check');
    const visited = [];
    while ((await gdb.step({ decompiled: true })).frame?.function === 'check')
      visited.push(await currentLine(gdb));
    expect(visited).toContain('if (strlen(given) != 6)');
    expect(visited.filter((text) => text.includes('^ 66'))).toHaveLength(6);
    expect(visited.slice(-2)).toEqual(['return 0;', '}']);
    await gdb.next({ decompiled: true });
    expect(await currentLine(gdb)).toBe('puts("Wrong password");');
    await gdb.stop();
  }
  const notes = join(box.env.XDG_STATE_HOME!, 'gdb-driver/annotations');
  const saved = readdirSync(notes).find((name) => name.endsWith('.json'))!;
  expect(JSON.parse(readFileSync(join(notes, saved), 'utf8')).version).toBe(2);
});

test('is optional, can be cancelled, and keeps its results', async ({ box }) => {
  const gdb = await box.spawn(program('password.c', STRIPPED));
  const env = { ...box.env, GDB_DRIVER_DECOMPILER: join(box.dir, 'absent') };
  const without = await box.connect(gdb.id, { env });
  const location = 'main';
  const missing = { code: 'missing_tool', remedy: 'install_decompiler' };
  await expect(without.decompile({ location })).rejects.toMatchObject(missing);
  await expect(box.core.call('installDecompiler', { python: 'false' })).rejects.toThrow(
    'was not installed',
  );
  await gdb.runTo(location);
  await expect(gdb.next({ decompiled: true })).rejects.toMatchObject({ remedy: 'decompile_first' });

  const cancelled = new AbortController();
  const options = { signal: cancelled.signal, onProgress: () => cancelled.abort() };
  await expect(gdb.decompile({}, options)).rejects.toMatchObject({ code: 'cancelled' });
  // The program steps on while the decompiler works.
  const [stages, steps]: [string[], Promise<unknown>[]] = [[], []];
  const { lines } = await gdb.decompile(
    {},
    { onProgress: ({ message }) => stages.push(message) === 1 && steps.push(gdb.stepi()) },
  );
  expect(await steps[0]).toMatchObject({ reason: 'step' });
  expect(stages).toContain('Decompiling');
  expect((await without.decompile({ location })).lines).toEqual(lines);

  const cache = join(box.env.HOME!, '.cache/gdb-driver/decompiled');
  const [, file] = readdirSync(cache, { recursive: true }) as string[];
  writeFileSync(join(cache, file!), '{"lines": 1');
  await expect(without.decompile({ location })).rejects.toMatchObject(missing);
  expect((await gdb.decompile({ location })).lines).toEqual(lines);
});
