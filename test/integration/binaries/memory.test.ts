import type { SessionClient } from '../../../electron/entries/library';
import { expect, program, test, type Sandbox } from '../../harness';

const pointer = async (gdb: SessionClient, name: string) =>
  (await gdb.evaluate(`(void *) ${name}`)).value;

async function ready(box: Sandbox, flags: string[] = []): Promise<SessionClient> {
  const gdb = await box.spawn(program('allocations.c', ['-w', ...flags]));
  await gdb.break('ready');
  await gdb.run();
  return gdb;
}

test.for(['-pie', '-static'])(
  "lists the heap without libc's symbols: %s",
  async (flag, { box }) => {
    const gdb = await ready(box, [flag]);
    const { chunks, corrupt, warnings } = await gdb.heap();
    expect([corrupt, warnings]).toEqual([undefined, []]);
    for (const [name, expected] of Object.entries({
      kept: { state: 'used', size: 32, arena: 0, preview: '"hunter2"' },
      cached: { state: 'free', bin: 'tcache' },
      fast: { state: 'free', bin: 'fast' },
      small: { state: 'free', bin: 'small' },
      large: { state: 'free', bin: 'large' },
      unsorted: { state: 'free', bin: 'unsorted' },
      threaded: { state: 'used', arena: 1 },
      mapped: { state: 'used', size: (1 << 20) + 4096 },
    })) {
      const address = await pointer(gdb, name);
      const chunk = chunks.find((each) => each.address === address);
      expect(chunk, name).toMatchObject(expected);
      expect((await gdb.heap({ holding: `${name} + 20` })).chunks).toEqual([chunk]);
    }
  },
);

test('names the first corrupt chunk', async ({ box }) => {
  const gdb = await ready(box);
  for (const [damage, name, problem] of [
    ['overflow', 'victim', /0x4141414141414141.*may have overflowed/],
    ['top', '(last + 5008)', /left of the heap/],
    ['stale', 'cached', /written to after it was freed/],
    ['binned', 'large', /written to after it was freed/],
    ['twice', 'cached', /freed twice/],
  ] as const) {
    await gdb.configure({ args: [damage] });
    await gdb.run();
    expect((await gdb.heap()).corrupt).toBeUndefined();
    await gdb.continue();
    await gdb.select({ frame: 1 });
    const { chunks, corrupt } = await gdb.heap({ state: 'corrupt' });
    expect(chunks).toEqual([corrupt]);
    expect(corrupt?.address).toBe(await pointer(gdb, name));
    expect(corrupt?.problem).toMatch(problem);
  }
});

test('follows pointers, and searches memory', async ({ box }) => {
  const gdb = await ready(box);
  const [kept, loop] = [await pointer(gdb, 'kept'), await pointer(gdb, 'loop')];
  const first = async (address: string) => (await gdb.pointers({ address, count: 1 })).chains[0];
  expect(await first('&kept')).toMatchObject({
    links: [{ value: kept, region: 'heap' }],
    text: '"hunter2"',
  });
  expect(await first(loop)).toMatchObject({ ends: 'loop' });
  expect((await first('$rbp + 8'))?.links).toMatchObject([
    { code: true, symbol: expect.stringMatching(/^main\+/) },
  ]);
  const { chains } = await gdb.pointers({ registers: true });
  expect(chains.find(({ name }) => name === 'rsp')?.links[0]?.region).toBe('stack');
  await expect(first('0x8')).rejects.toThrow('Cannot access memory');

  const found = async (params: Parameters<typeof gdb.searchMemory>[0]) =>
    (await gdb.searchMemory(params)).matches.map(({ address, symbol }) => symbol ?? address);
  expect(await found({ pattern: 'hunter2', region: 'heap' })).toEqual([kept]);
  expect(await found({ pattern: '68 75??74', kind: 'bytes', region: 'heap' })).toEqual([kept]);
  expect(await found({ pattern: 'kept', kind: 'pointer' })).toContain('kept');
  // One match lies across two of the blocks in which a region is read.
  const mapped = BigInt(await pointer(gdb, 'mapped'));
  const start = (await gdb.memoryMap()).regions.findLast((each) => BigInt(each.start) < mapped)!;
  const edge = mapped - ((mapped - BigInt(start.start)) % 2n ** 18n) + 2n ** 18n;
  const address = `0x${(edge - 2n).toString(16)}`;
  await gdb.writeMemory({ address, hex: 'c0ffee0ddba11a' });
  expect(await found({ pattern: 'c0ffee0ddba11a', kind: 'bytes' })).toEqual([address]);
  for (const pattern of ['abc', '??', 'zz'])
    await expect(found({ pattern, kind: 'bytes' })).rejects.toThrow('not a run of bytes');
  await expect(found({ pattern: 'x', region: 'nosuch' })).rejects.toThrow('No region');
});
