import { execFileSync } from 'node:child_process';
import { expect, program, programForArm, test } from '../../harness';
import { Agent } from '../../harness/agent';

const output = (command: string, ...args: string[]) =>
  execFileSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 28 });

const BUILDS = [
  { name: 'x86-64', flags: ['-O2'] },
  { name: 'x86-64 with fixed addresses', flags: ['-fno-pie', '-no-pie'] },
  { name: 'AArch64', flags: ['-O2'], forArm: true },
];

test.for(BUILDS)('finds references and jump tables on $name', async (build, { box }) => {
  const path = build.forArm
    ? programForArm('dispatch.c', box.dir, build.flags)
    : program('dispatch.c', build.flags);
  const symbols = output('nm', path);
  const addressesOf = (name: string) =>
    [...symbols.matchAll(new RegExp(`^0*(\\w+) . ${name}$`, 'gm'))].map(([, at]) => `0x${at}`);
  const stripped = `${box.dir}/stripped`;
  output(build.forArm ? 'aarch64-linux-gnu-strip' : 'strip', path, '-o', stripped);
  const gdb = await box.spawn(stripped);
  const xrefs = async (location: string, whole?: boolean) =>
    (await gdb.xrefs({ location, whole })).references.map((each) => [each.kind, each.function]);
  const stringAt = async (filter: string) => (await gdb.strings({ filter })).strings[0]!.address!;

  expect((await gdb.lookup({ location: 'main' })).address).toBe(addressesOf('main')[0]);
  for (const [name, labels] of [
    ['first', 'at_[12].'],
    ['second', 'at_[34].'],
  ] as const) {
    const { blocks } = await gdb.cfg({ location: addressesOf(name)[0] });
    const [table, ...others] = blocks.filter(({ exit }) => exit === 'table');
    const holders = addressesOf(labels).map(
      (label) => blocks.find(({ start, end }) => +start <= +label && +label < +end)!.start,
    );
    expect([table!.successors.toSorted(), others]).toEqual([holders.sort(), []]);
  }
  const { blocks } = await gdb.cfg({ location: 'main', instructions: true });
  const code = blocks.flatMap(({ instructions }) => instructions!);
  expect(blocks.find(({ exit }) => exit === 'stop')?.instructions?.at(-1)?.text).toContain('exit');
  expect(code.map(({ refers }) => refers?.text)).toContain('"\\nAfter a break: %s\\n"');

  expect(await xrefs(await stringAt('after a break'))).toEqual([['data', 'main']]);
  expect(await xrefs(await stringAt('only in a table'))).toEqual([['pointer', undefined]]);
  expect(await xrefs(addressesOf('second')[0]!)).toEqual([['pointer', undefined]]);
  expect(await xrefs('printf')).toEqual([['call', 'main']]);
  expect(await xrefs('__libc_start_main')).toEqual([['call', '_start']]);
  await expect(gdb.xrefs({ location: '0x10' })).rejects.toMatchObject({ code: 'not_found' });
});

test('finds the functions of a program with neither symbols nor unwind tables', async ({ box }) => {
  const gdb = await box.spawn(program('password.c', ['-s', '-fno-asynchronous-unwind-tables']));
  const { calls } = await gdb.callers({ location: 'strlen' });
  const callers = await gdb.callers({ location: calls[0]!.function!.name });
  expect(callers.calls.map((call) => call.function?.name)).toEqual(['main']);
});

test('a variable is referred to by its parts, and an import from where it is loaded', async ({
  box,
}) => {
  const gdb = await box.spawn(program('dispatch.c', ['-fno-plt']));
  await gdb.start();
  const counts = await gdb.xrefs({ location: 'counts' });
  expect(counts.references.map(({ target }) => +target - +counts.address)).toEqual([12, 20]);
  const [call] = (await gdb.xrefs({ location: 'printf' })).references;
  const { instructions } = await gdb.disassemble({ location: 'main' });
  expect(instructions.find(({ address }) => address === call!.address)?.refers).toMatchObject({
    kind: 'import',
    text: 'printf',
  });
});

test("agrees with strings and objdump on the system's libc", async ({ box }) => {
  const libc = output('gcc', '-print-file-name=libc.so.6').trim();
  const gdb = await box.spawn(libc);
  const { strings, more } = await gdb.strings({ all: true, count: 50_000 });
  const expected = output('strings', libc).split('\n').slice(0, -1);
  expect(more).toBe(false);
  expect(strings.map(({ text }) => text)).toEqual(expected.map((each) => each.slice(0, 1000)));
  const page = await gdb.strings({ all: true, start: 7000, count: 3 });
  expect(page).toEqual({ strings: strings.slice(7000, 7003), more: true });

  const listing = output('objdump', '-d', '--no-show-raw-insn', '-j', '.text', libc);
  const users = new Map<string, string[]>();
  for (const [, at, to] of listing.matchAll(/^ +(\w+):\t(?:.*# |(?:call|j\w+) +)(\w+) </gm))
    users.set(`0x${to}`, [...(users.get(`0x${to}`) ?? []), `0x${at}`]);
  const sample = [...users].filter((_, index) => index % 1000 === 0);
  expect(sample.length).toBeGreaterThan(20);
  for (const [location, addresses] of sample) {
    const { references } = await gdb.xrefs({ location, count: 50_000 });
    const exact = references.filter(
      ({ target, kind }) => target === location && kind !== 'pointer',
    );
    expect([location, exact.map(({ address }) => address)]).toEqual([location, addresses]);
  }
});

test('tells the protections, to an agent too', async ({ box }) => {
  const hard = ['-O2', '-D_FORTIFY_SOURCE=2', '-fstack-protector-all', '-Wl,-z,now', '-s'];
  const soft = ['-fno-stack-protector', '-no-pie', '-Wl,-z,norelro,-z,execstack'];
  const gdb = await box.spawn(program('dispatch.c', hard));
  const states = async () =>
    (await gdb.protections()).protections.filter(({ name }) => name !== 'branches');
  expect((await states()).map(({ state }) => state)).toEqual(Array(6).fill('yes'));
  await gdb.loadProgram({ path: program('dispatch.c', soft) });
  expect((await states()).map(({ state }) => state)).toEqual(Array(6).fill('no'));

  await using agent = await Agent.start(box, '--read-only');
  const { rows } = await agent.call('binary', { what: 'protections' });
  expect(rows).toContainEqual(expect.stringMatching(/^nx +no /));
  expect(await agent.call('binary', { what: 'strings', count: 2 })).toMatchObject({ next: 2 });
  expect(await agent.refusal('binary', { what: 'xrefs' })).toContain('`target`');
});
