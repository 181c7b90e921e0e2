import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call, Progress } from '../../protocol';
import { at, expect, lineOf, pausedAt, program, test, type Sandbox } from '../harness';

const LIBCRYPTO = ['/usr/lib/x86_64-linux-gnu', '/usr/lib64', '/usr/lib']
  .map((folder) => join(folder, 'libcrypto.so.3'))
  .find((path) => existsSync(path));

const others = ({ calls }: { calls: Call[] }) => calls.map((call) => call.function?.name);

/** Stripping moves no code, so the full build says where each function of the stripped one is. */
function madeUpName(name: string, flags: string[] = []): string {
  const symbols = execFileSync('nm', [program('callgraph.c', flags)], { encoding: 'utf8' });
  return `sub_${new RegExp(`^0*(\\w+) T ${name}$`, 'm').exec(symbols)![1]}`;
}

function savedNotes(box: Sandbox): string[] {
  const folder = join(box.env.XDG_STATE_HOME!, 'gdb-driver/annotations');
  return readdirSync(folder)
    .filter((name) => name.includes('.json'))
    .map((name) => join(folder, name));
}

test('lists, looks up and disassembles functions, with their calls', async ({ box }) => {
  const gdb = await pausedAt(box, 'callgraph.c', 'calls leaf');
  const { functions, total } = await gdb.functions();
  expect(functions.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['leaf', 'middle', 'main', 'puts@plt']),
  );
  expect(await gdb.functions({ start: 2, count: 3 })).toEqual({
    functions: functions.slice(2, 5),
    more: true,
    total,
  });
  const [middle] = (await gdb.functions({ filter: 'MIDD' })).functions;
  const inLibc = await gdb.functions({ library: 'libc.so', filter: 'qsort' });
  expect(inLibc.functions.map(({ name }) => name)).toContain('qsort');
  await expect(gdb.functions({ library: 'nosuch' })).rejects.toMatchObject({ code: 'not_found' });

  const line = lineOf('callgraph.c', 'calls leaf');
  const here = await gdb.lookup({ location: at('callgraph.c', 'calls leaf') });
  expect(here).toMatchObject({ kind: 'function', name: 'middle', line });
  expect(await gdb.lookup({ location: here.address })).toEqual(here);
  expect((await gdb.lookup({ location: 'middle' })).address).toBe(middle!.address);
  expect(await gdb.lookup({ location: 'checked' })).toMatchObject({ kind: 'data', offset: 0 });
  expect(await gdb.lookup({ location: '0x10' })).toEqual({ address: '0x10', kind: 'unknown' });
  for (const location of ['nosuch', "'unmatched", '-line', 'leaf(', 'checked = 1', ' ']) {
    await expect(gdb.lookup({ location })).rejects.toMatchObject({ code: 'not_found' });
  }

  const code = await gdb.disassemble({ flavor: 'intel' });
  expect(code.function).toEqual(middle);
  expect(code.instructions.map(({ bytes }) => bytes).join('')).toHaveLength(middle!.size! * 2);
  expect(code.instructions[code.index!]).toMatchObject({
    address: here.address,
    source: expect.stringContaining('calls leaf'),
    text: expect.stringContaining('PTR'),
  });
  await expect(gdb.disassemble({ location: '0x10' })).rejects.toThrow('Cannot access memory');

  expect(others(await gdb.callees({ location: 'middle' }))).toEqual([
    'puts@plt',
    'leaf',
    undefined,
  ]);
  expect(others(await gdb.callers({ location: 'leaf' }))).toEqual(['middle', 'main']);
  expect(others(await gdb.callers({ location: 'puts' }))).toContain('middle');
});

test('steps by instruction with symbols but no debug information', async ({ box }) => {
  const gdb = await box.spawn(program('callgraph.c', ['-g0']));
  await gdb.break('leaf');
  await gdb.run();
  const { frame, snapshot } = await gdb.stepi({ snapshot: true });
  expect(frame).toEqual({ level: 0, function: 'leaf', pc: expect.any(String) });
  expect(snapshot!.variables).toEqual([]);
  expect(snapshot!.registers).toContainEqual({ name: 'rip', value: frame!.pc });
  const { instructions, index } = await gdb.disassemble();
  expect(instructions[index!]!.address).toBe(frame!.pc);
  expect((await gdb.globals()).variables).toEqual([]);
  expect(await gdb.sourceFiles()).toEqual({ files: [], more: false });
});

test('names the functions of a stripped binary, and breaks on the names', async ({ box }) => {
  const stripped = program('callgraph.c', ['-s']);
  const [leaf, middle] = [madeUpName('leaf'), madeUpName('middle')];
  const gdb = await box.spawn(stripped);
  expect((await gdb.functions({ filter: leaf })).functions).toMatchObject([{ unnamed: true }]);
  expect(others(await gdb.callers({ location: leaf }))).toEqual([middle, 'main']);

  expect(await gdb.nameFunction({ location: leaf, name: 'tally' })).toMatchObject({
    name: 'tally',
    original: leaf,
  });
  await gdb.comment({ location: 'tally', text: '<b>"adds"</b> $(up)' });
  for (const name of ['two words', 'tally', 'sub_12']) {
    await expect(gdb.nameFunction({ location: middle, name })).rejects.toMatchObject({
      code: 'invalid_params',
    });
  }

  // Both are set before the program is relocated.
  await gdb.break({ location: middle, temporary: true });
  await gdb.break('tally');
  expect(await gdb.run()).toMatchObject({
    reason: 'breakpoint',
    frame: { function: expect.stringMatching(/^sub_/) },
  });
  const texts = (await gdb.disassemble()).instructions.map(({ text }) => text);
  expect(texts).toContainEqual(expect.stringMatching(/^call .* <tally>$/));
  expect((await gdb.continue()).frame).toMatchObject({
    function: 'tally',
    comment: '<b>"adds"</b> $(up)',
  });

  await gdb.nameFunction({ location: 'tally', name: '' });
  await gdb.kill();
  expect(await gdb.run()).toMatchObject({
    reason: 'breakpoint',
    frame: { function: expect.stringMatching(/^sub_/) },
  });
  expect((await gdb.lookup({ location: '$pc' })).name).toBe(leaf);
});

test('breaks on an address that was listed before the program was relocated', async ({ box }) => {
  const gdb = await box.spawn(program('callgraph.c', ['-fPIE', '-pie']));
  const { instructions } = await gdb.disassemble({ location: 'leaf' });
  await gdb.break(`*${instructions[1]!.address}`);
  expect((await gdb.run()).frame?.function).toBe('leaf');
  expect((await gdb.disassemble()).index).toBe(1);
});

test("breaks on a name in a library, again after the program's next start", async ({ box }) => {
  const gdb = await box.spawn(program('callgraph.c'));
  await gdb.start();
  await gdb.nameFunction({ location: 'puts', name: 'say' });
  await gdb.break('say');
  expect((await gdb.continue()).frame?.function).toBe('say');
  await gdb.kill();
  expect((await gdb.run()).frame?.function).toBe('say');
});

test('shares saved notes between sessions, and sets a damaged file aside', async ({ box }) => {
  const target = program('callgraph.c', ['-Wl,--build-id=none']);
  const [one, two] = await Promise.all([box.spawn(target), box.spawn(target)]);
  const { instructions } = await one.disassemble({ location: 'middle' });
  await Promise.all(
    instructions.map(({ address }, i) =>
      (i % 2 ? one : two).comment({ location: address, text: `${i}` }),
    ),
  );
  await two.start();
  const comments = (await two.disassemble({ location: 'middle' })).instructions;
  expect(comments.map(({ comment }) => comment)).toEqual(instructions.map((_, i) => `${i}`));

  const [path] = savedNotes(box) as [string];
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({ version: 1 });
  writeFileSync(path, '{"version": 99}');
  await expect(one.comment({ location: 'main', text: 'x' })).rejects.toThrow('newer');
  expect(readFileSync(path, 'utf8')).toBe('{"version": 99}');

  writeFileSync(path, '{"version": 1, "nam');
  expect((await one.functions()).warning).toContain('damaged');
  const { warning } = await one.nameFunction({ location: 'leaf', name: 'tally' });
  const aside = savedNotes(box).find((each) => each !== path)!;
  expect(warning).toContain(aside);
  expect(readFileSync(aside, 'utf8')).toBe('{"version": 1, "nam');
  expect((await two.lookup({ location: 'leaf' })).name).toBe('tally');
});

test('pages a function of 50,000 instructions', async ({ box }) => {
  const gdb = await pausedAt(box, 'longFunction.c', 'far end');
  const page = await gdb.disassemble({ around: true, count: 10 });
  expect(page.total).toBeGreaterThan(50_000);
  expect(page.instructions[page.index! - page.start]!.text).toContain('<finish_line>');
  const middle = await gdb.disassemble({ location: 'marathon', start: 25_000, count: 2 });
  expect(middle.instructions.map(({ bytes }) => bytes)).toEqual(['90', '4883c001']);
  expect(others(await gdb.callees({ location: 'marathon' }))).toEqual(['finish_line']);
  expect(others(await gdb.callers({ location: 'finish_line' }))).toEqual(['marathon']);
});

test('finds every call that objdump finds in libcrypto', async ({ box, skip }) => {
  skip(!LIBCRYPTO, 'libcrypto.so.3 is not installed');
  const gdb = await box.spawn(LIBCRYPTO!);
  const { functions, more } = await gdb.functions({ count: 50_000 });
  expect(more).toBe(false);
  expect(functions.filter(({ unnamed }) => unnamed).length).toBeGreaterThan(1000);
  expect(functions.filter(({ unnamed }) => !unnamed).length).toBeGreaterThan(5000);

  const location = 'CRYPTO_free';
  const cancelled = new AbortController();
  const progress: Progress[] = [];
  const onProgress = (report: Progress) => (progress.push(report), cancelled.abort());
  await expect(
    gdb.callers({ location }, { signal: cancelled.signal, onProgress }),
  ).rejects.toMatchObject({ code: 'cancelled' });
  expect(progress[0]).toMatchObject({ total: expect.any(Number) });

  const pattern = `(call|j[a-z]+) +[0-9a-f]+ <${location}(@plt|@@[A-Z_0-9.]+)>`;
  const script = `objdump -d --no-show-raw-insn -j .text "$0" | grep -E '${pattern}'`;
  const { stdout } = await box.run('sh', ['-c', script, LIBCRYPTO!]);
  const expected = [...stdout.matchAll(/^ *(\w+):/gm)].map(([, address]) => `0x${address}`);
  const { calls } = await gdb.callers({ location, count: 50_000 });
  expect(expected.length).toBeGreaterThan(100);
  expect(calls.map(({ address }) => address)).toEqual(expected);
});
