import { join } from 'node:path';
import type { SessionClient } from '../../electron/entries/library';
import { expect, lineOf, pausedAt, program, test } from '../harness';
import { byName, texts } from '../harness/values';

/** What a read must leave alone. */
async function personsState(gdb: SessionClient): Promise<string> {
  const settings = ['input-radix', 'output-radix', 'print elements', 'may-call-functions'];
  const script = `print(gdb.selected_thread().num, gdb.selected_frame().level(), gdb.history_count(), [gdb.parameter(name) for name in ${JSON.stringify(settings)}])`;
  return (await gdb.command(`python ${script}`)).output;
}

test('shows each kind of C value exactly, with an error on a bad one alone', async ({ box }) => {
  const gdb = await pausedAt(box, 'values.c', 'ready');
  const { variables, more } = await gdb.locals();
  const locals = byName(variables);
  expect(more).toBe(false);
  expect(texts(variables)).toEqual(
    expect.arrayContaining([
      'big = 9007199254740993',
      'wide = 1267650600228229401496703205376',
      'negative = -2',
      'small = 200',
      "letter = 65 'A'",
      'yes = true',
      'colour = BLUE',
      'buffer = "abc"',
      'grid = {{1, 2, 3}, {4, 5, 6}}',
    ]),
  );
  expect(locals.nothing!.value).toMatch(/^nan/);
  expect(locals.invalid!.value).toBe(`${locals.invalid!.pointsTo} "a\\377\\"\\\\\\né"`);
  expect(locals.broad!.value).toContain('"wide é"');
  expect(locals.callback!.value).toContain('<counted>');
  expect(variables.filter(({ error }) => error)).toMatchObject([
    { name: 'wild', pointsTo: '0x8', error: 'Cannot access memory at address 0x8' },
  ]);
  expect((await gdb.children('stray')).children[0]!.error).toContain('0x10');
  expect(locals.lengthy).toMatchObject({ truncated: true, length: 5000 });
  expect((await gdb.evaluate({ expression: 'lengthy', maxLength: 5000 })).value).toHaveLength(5001);
  expect((await gdb.arguments()).variables.map(({ name }) => name)).toEqual(['depth', 'ring']);

  const formats = ['hex', 'binary', 'octal', 'char', 'decimal'] as const;
  const shown = formats.map((format) => gdb.evaluate({ expression: 'letter', format }));
  expect((await Promise.all(shown)).map(({ value }) => value)).toEqual([
    '0x41',
    '0b1000001',
    '0101',
    "65 'A'",
    '65',
  ]);
  expect((await gdb.evaluate({ expression: 'negative', format: 'hex' })).value).toBe('0xfffffffe');
  expect((await gdb.evaluate({ expression: 'cells', length: 4 })).value).toBe('{1, 2, 3, 4}');
  await expect(gdb.evaluate({ expression: 'depth', length: 4 })).rejects.toMatchObject({
    code: 'invalid_params',
  });
  await expect(gdb.evaluate('nosuch')).rejects.toMatchObject({ code: 'debugger_error' });
});

test('browses shadowed names, unions, cycles and a million elements', async ({ box }) => {
  const gdb = await pausedAt(box, 'values.c', 'ready');
  const { variables } = await gdb.locals();
  expect(texts(variables.filter(({ name }) => name === 'shadowed'))).toEqual([
    'shadowed = 2',
    'shadowed = 1',
  ]);
  const members = (await gdb.children('packet')).children;
  expect(members.map(({ name }) => name)).toEqual(['kind', 'whole', 'bytes', 'corner']);
  const cast = (await gdb.children('(struct node *)ring + 0')).children;
  const slice = await gdb.evaluate({ expression: 'cells + 1', length: 2 });
  const elements = (await gdb.children({ ref: slice.ref })).children;
  for (const { expression, address, value } of [...variables, ...members, ...cast, ...elements]) {
    const again = await gdb.evaluate({ expression: expression!, maxLength: 200, pure: true });
    expect({ address: again.address, value: again.value }, expression).toEqual({ address, value });
  }

  let link = byName(variables).ring!;
  const keys = [];
  for (let hop = 0; hop < 5; hop++) {
    const { key, next } = byName((await gdb.children({ ref: link.ref })).children);
    keys.push(key!.value);
    link = next!;
  }
  expect(keys.join('')).toBe('12121');

  expect(byName(variables).huge).toMatchObject({ length: 1_000_000, truncated: true });
  expect(await gdb.children({ expression: 'million', start: 999_999 })).toMatchObject({
    children: [{ name: '[999999]', value: '42', expression: 'million[999999]' }],
    more: false,
  });
  expect((await gdb.children({ expression: 'huge', count: 2 })).more).toBe(true);

  await expect(gdb.children({})).rejects.toMatchObject({ code: 'invalid_params' });
  await gdb.next();
  await expect(gdb.children({ ref: link.ref })).rejects.toMatchObject({ code: 'stale_ref' });
});

test('refuses side effects in a read, and runs them once as an action', async ({ box }) => {
  const gdb = await pausedAt(box, 'values.c', 'ready', { flags: ['-g3'] });
  const before = await gdb.registers();
  const effects = ['calls = 5', 'calls++', 'calls <<= 1', 'counted(1)', '$rbx = 1', 'BUMP($rbx)'];
  for (const expression of [...effects, `'"', $x = 1, '"'`]) {
    const refused = { code: 'invalid_params' };
    await expect(gdb.evaluate({ expression, pure: true })).rejects.toMatchObject(refused);
    await expect(gdb.children(expression)).rejects.toMatchObject(refused);
    await expect(gdb.readMemory({ address: expression })).rejects.toMatchObject(refused);
  }
  await expect(gdb.evaluate({ expression: '$_shell("touch ran")', pure: true })).rejects.toThrow();
  expect((await box.run('ls', ['ran'])).status).not.toBe(0);
  expect(await gdb.registers()).toEqual(before);
  const harmless = `calls <= 0 && calls != 1 && '=' == 61 && $_streq("a=b", "a=b")`;
  expect((await gdb.evaluate({ expression: harmless, pure: true })).value).toBe('1');

  const reader = await box.connect(gdb.id, { readOnly: true });
  await expect(reader.evaluate('counted(1)')).rejects.toMatchObject({ code: 'read_only' });
  const called = await gdb.evaluate('counted(3)');
  expect(called.value).toBe('3');
  expect(called.expression).toBeUndefined();
  expect((await reader.evaluate('calls')).value).toBe('3');
  expect((await gdb.journal()).entries.at(-1)?.command).toBe('print counted(3)');
});

test('writes variables, registers and memory', async ({ box }) => {
  const gdb = await pausedAt(box, 'values.c', 'ready');
  const { ref } = await gdb.evaluate('packet');
  expect((await gdb.setValue({ ref, index: 1, value: '7 * 2' })).value).toBe('14');
  expect(texts((await gdb.children({ ref })).children)).toContain('whole = 14');
  expect((await gdb.setValue({ expression: 'first.key', value: '9', frame: 1 })).value).toBe('9');
  expect((await gdb.evaluate('ring->key')).value).toBe('9');
  expect((await gdb.state()).frame).toMatchObject({ level: 0 });
  expect((await gdb.setValue({ expression: 'packet.kind', value: '2' })).value).toBe('2');
  expect((await gdb.setValue({ expression: 'cells[*cells / 2]', value: '9' })).value).toBe('9');
  expect((await gdb.evaluate('*cells')).value).toBe('9');
  await expect(gdb.setValue({ expression: '1', value: '2' })).rejects.toMatchObject({
    code: 'debugger_error',
  });

  const allOnes = { name: 'rax', value: '0xffffffffffffffff' };
  expect(await gdb.setRegister({ name: 'rax', value: '-1' })).toEqual(allOnes);
  expect((await gdb.registers()).registers).toContainEqual(allOnes);
  await expect(gdb.setRegister({ name: 'rxa', value: '1' })).rejects.toMatchObject({
    code: 'not_found',
  });
  const { registers, groups } = await gdb.registers({ group: 'vector' });
  expect(groups).toContain('float');
  expect(registers.find(({ name }) => /^.mm0$/.test(name))!.value).toMatch(/^0x[0-9a-f]+$/);
  await expect(gdb.registers({ group: 'nosuch' })).rejects.toMatchObject({ code: 'not_found' });

  await gdb.writeMemory({ address: 'buffer', hex: '4142' });
  expect((await gdb.readMemory({ address: 'buffer', length: 4 })).chunks).toMatchObject([
    { length: 4, hex: '41426300' },
  ]);
  const stack = (await gdb.memoryMap()).regions.find(({ path }) => path === '[stack]')!;
  expect(stack.permissions).toBe('rw-p');
  const edge = `${stack.end} - 2`;
  const straddling = await gdb.readMemory({ address: edge, length: 6 });
  expect(straddling.chunks).toEqual([
    { address: straddling.address, length: 2, hex: '0000' },
    { address: stack.end, length: 4 },
  ]);
  await expect(gdb.writeMemory({ address: edge, hex: 'ffffffff' })).rejects.toThrow('none');
  expect(await gdb.readMemory({ address: edge, length: 6 })).toEqual(straddling);
});

test('lists globals, sources, libraries and the map, also before the start', async ({ box }) => {
  const gdb = await box.spawn(program('values.c'));
  const names = async (params = {}) => (await gdb.globals(params)).variables.map((v) => v.name);
  expect(await names()).toEqual(['calls', 'greeting', 'million']);
  expect(await names({ all: true, filter: 'GREET' })).toEqual(['greeting']);
  expect(await gdb.globals({ all: true, start: 1, count: 1 })).toMatchObject({
    variables: [{ value: expect.stringContaining('"hello"') }],
    more: true,
  });
  const { files, main } = await gdb.sourceFiles({ filter: 'values' });
  expect(main).toEqual({ file: files[0], line: lineOf('values.c', 'int main') });
  expect((await gdb.memoryMap()).regions).toContainEqual(
    expect.objectContaining({ section: '.text', permissions: 'r-x' }),
  );
  await expect(gdb.locals()).rejects.toMatchObject({ code: 'not_running' });

  await gdb.start();
  expect((await gdb.libraries()).libraries.map(({ path }) => path).join()).toContain('libc.so');
  expect((await gdb.inferiors()).processes).toEqual([
    { id: 1, pid: expect.any(Number), program: program('values.c'), selected: true },
  ]);
});

test('reads a core file', async ({ box }) => {
  const live = await pausedAt(box, 'values.c', 'ready');
  const core = join(box.dir, 'core');
  await live.command(`gcore ${core}`);
  const gdb = await box.spawn({ program: program('values.c'), core });
  const { value, address } = await gdb.evaluate('big');
  expect(value).toBe('9007199254740993');
  const stack = (await gdb.memoryMap()).regions.find(({ end }) => BigInt(end) > BigInt(address!));
  expect(BigInt(stack!.start)).toBeLessThan(BigInt(address!));
  expect((await gdb.disassemble()).function?.name).toBe('inspect');
  await expect(gdb.writeMemory({ address: address!, hex: '00' })).rejects.toMatchObject({
    code: 'unsupported',
  });
});

test("reads another thread and leaves the person's selection alone", async ({ box }) => {
  const gdb = await pausedAt(box, 'workers.c', 'ready', { flags: ['-pthread'] });
  await gdb.command('thread 2');
  await gdb.command('up');
  const before = await personsState(gdb);
  expect((await gdb.threads()).threads).toMatchObject([
    { id: 1, selected: false, frame: { function: 'main' } },
    { id: 2, selected: true, frame: { function: 'work' } },
  ]);
  expect((await gdb.backtrace({ thread: 1 })).frames).toMatchObject([{ function: 'main' }]);
  expect(texts((await gdb.locals({ thread: 1 })).variables)).toContain('own = 7');
  expect((await gdb.evaluate({ expression: 'ticket', frame: 0 })).value).toBe('41');
  expect((await gdb.setValue({ expression: 'own', value: '8', thread: 1 })).value).toBe('8');
  await expect(gdb.locals({ thread: 9 })).rejects.toMatchObject({ code: 'not_found' });
  await expect(gdb.locals({ thread: 1, frame: 9 })).rejects.toMatchObject({ code: 'not_found' });
  expect(await personsState(gdb)).toBe(before);
});

test('pages the stack of a recursion that overflowed it', async ({ box }) => {
  const gdb = await box.spawn(program('overflow.c'));
  const { signal, snapshot } = await gdb.run({ snapshot: true });
  expect(signal).toBe('SIGSEGV');
  expect(snapshot).toMatchObject({ frames: { length: 20 }, moreFrames: true });
  const { frames, more } = await gdb.backtrace({ start: 2000, count: 2 });
  expect(frames.map((frame) => frame.function).sort()).toEqual(['ping', 'pong']);
  expect({ level: frames[0]!.level, more }).toEqual({ level: 2000, more: true });
});

test('marks inlined frames and values that are optimised out', async ({ box }) => {
  const gdb = await pausedAt(box, 'inlined.c', 'ready', { flags: ['-O2'] });
  const { frames } = await gdb.backtrace();
  expect(frames.map((frame) => [frame.function, !!frame.inlined])).toEqual([
    ['sink', false],
    ['twice', true],
    ['main', false],
  ]);
  expect(texts((await gdb.locals({ frame: 2 })).variables)).toEqual(['spent = <optimized out>']);
  expect(texts((await gdb.locals()).variables)).toEqual(['value = 0']);
});

test("gives the same results under the user's own settings", async ({ box }) => {
  const gdb = await pausedAt(box, 'values.c', 'ready');
  const readAll = async () => {
    const results = [
      await gdb.locals(),
      await gdb.backtrace(),
      await gdb.registers({ group: 'all' }),
      await gdb.evaluate('lengthy[10] + 10'),
      await gdb.children('packet'),
      await gdb.disassemble({ location: 'inspect' }),
    ];
    return JSON.stringify(results, (key, value) => (key === 'ref' ? undefined : value), 1);
  };
  const plain = await readAll();
  const settings = ['height 5', 'backtrace limit 1', 'radix 16'];
  const printing = [
    'elements 2',
    'repeats 1',
    'pretty',
    'address off',
    'symbol-filename',
    'object',
  ];
  const lines = [...printing.map((each) => `print ${each}`), ...settings].map((s) => `set ${s}\n`);
  await gdb.command(`source ${box.write('init', lines.join(''))}`);
  const before = await personsState(gdb);
  expect(await readAll()).toBe(plain);
  expect((await gdb.setValue({ expression: 'depth', value: '10' })).value).toBe('10');
  expect(await personsState(gdb)).toBe(before);
});

test('prints terse text from the CLI', async ({ box }) => {
  await pausedAt(box, 'values.c', 'ready');
  const text = async (...args: string[]) => (await box.drive(...args)).stdout;
  expect(await text('bt', '--count', '1')).toMatch(/^#0 +inspect at values.c:\d+\n\.\.\. more/);
  expect(await text('locals')).toContain('\nbig = 9007199254740993\n');
  expect(await text('print', 'small', '--format', 'hex')).toBe('0xc8\n');
  expect(await text('children', 'grid')).toBe('[0] = {1, 2, 3}\n[1] = {4, 5, 6}\n');
  expect(await text('regs')).toMatch(/^rip +0x[0-9a-f]+$/m);
  expect(await text('set', 'depth', '3')).toBe('depth = 3\n');
  expect(await text('memory', 'buffer', '--length', '4')).toMatch(/^0x\w+ +61 62 63 00 +abc\.\n$/);
  expect(await text('functions', 'counted')).toMatch(/^0x\w+ +\d+ +counted\n$/);
  expect(await text('disassemble', '--around', '--count', '3')).toMatch(/puts\(greeting.*\n=> 0x/);
  expect(await text('callers', 'inspect')).toMatch(/^0x\w+ +main\n$/);
});

test('marks the locals whose declarations have yet to run', async ({ box }) => {
  const gdb = await pausedAt(box, 'tour.c', 'FIRST');
  const unset = async () =>
    (await gdb.locals()).variables.filter((each) => each.uninitialized).map(({ name }) => name);
  expect(await unset()).toEqual(['corner', 'x']);
  await gdb.next();
  expect(await unset()).toEqual(['x']);
  expect((await box.drive('locals')).stdout).toMatch(/4}\nx = -?\d+ \(uninitialized\)\n$/);
  await gdb.next({ count: 3 });
  expect(await unset()).toEqual(['i']);
  expect((await gdb.next({ count: 2 })).frame?.line).toBe(lineOf('tour.c', 'for (int i'));
  expect(await unset()).toEqual([]);
});
