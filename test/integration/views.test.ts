import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, pausedAt, test } from '../harness';
import { Agent } from '../harness/agent';

const refused = (text: string) => ({ message: expect.stringContaining(text) });

test('values are seen as graphs, tables, images, texts and matches', async ({ box }) => {
  const gdb = await pausedAt(box, 'views.cpp', '// ready');

  // Graphs
  async function links(expression: string, params = {}) {
    const { nodes, edges } = await gdb.graph({ expression, ...params });
    const name = (id: string) => nodes.find((node) => node.id === id)!.fields[0]!.value;
    return edges.map(({ from, to, label, kind = '' }) =>
      `${name(from)} ${label} ${name(to)} ${kind}`.trim(),
    );
  }
  const lastField = async (expression: string) =>
    (await gdb.graph({ expression })).nodes.at(-1)!.fields.at(-1)!.pointer;
  expect(await links('ring')).toEqual(['1 next 2', '2 next 3', '3 next 1 cycle']);
  expect(await links('first')).toEqual(['1 next 2', '2 prev 1 back']);
  expect(await links('root')).toContain('5 left 3 shared');
  expect(await links('root', { follow: ['right'] })).toEqual(['4 right 6', '6 right 7']);
  expect(await links('build')).toEqual([
    '"build" needs[0] "compile"',
    '"build" needs[1] "fetch"',
    '"compile" needs[0] "fetch" shared',
    '"compile" owner "build" back',
  ]);
  expect((await gdb.graph({ expression: 'build' })).nodes[2]).toMatchObject({
    type: 'Timed',
    variables: ['fetch'],
  });
  expect(await lastField('head')).toBe('null');
  expect(await lastField('wild')).toBe('dangling');
  expect(await lastField('stale')).toBe('freed');
  await gdb.command('call (void)free(wild->next)');
  expect(await lastField('wild')).toBe('freed');
  const cut = await gdb.graph({ expression: 'many', limit: 10 });
  expect([cut.nodes.length, cut.edges.length, cut.more]).toEqual([10, 9, true]);
  expect((await gdb.evaluate(`(${cut.nodes[9]!.expression}).value`)).value).toBe('10');
  const garbage = await gdb.graph({ expression: '(Task *)junk', limit: 5 });
  expect(garbage.nodes[0]!.fields[0]!.value).toContain('Cannot access memory');

  // Tables
  const cells = async (expression: string, params = {}) =>
    (await gdb.table({ expression, ...params })).rows.map((row) => row.cells.join(' '));
  expect(await cells('matrix', { start: 1, startColumn: 2 })).toEqual(['3 3.5', 'nan 5.5']);
  expect(await cells('ragged')).toEqual(['1', '2 3 -4', '']);
  expect(await cells('square')).toEqual(['1 2', '3 4']);
  expect(await cells('listed')).toEqual(['1 2', '3']);
  expect(await cells('cells', { rows: '2', columns: 'width', stride: '3' })).toEqual([
    '1 2',
    '4 5',
  ]);
  expect(await cells('lines', { columns: '3' })).toEqual(['4 5 6', '1 2 3']);
  const { value } = await gdb.evaluate('field[300][400]');
  const sample = await cells('field', { count: 2, columnCount: 2, sample: true });
  expect(sample[1]).toBe(`0 ${value}`);
  await expect(cells('cells')).rejects.toMatchObject(refused('size is not known'));
  await expect(cells('flat', { rows: '2', columns: '4' })).rejects.toMatchObject(
    refused('too few'),
  );

  // Images and texts
  const padded = { expression: 'pixels', width: 'width', height: '2', stride: '3' };
  const bytes = async (params: object) => [
    ...Buffer.from((await gdb.image({ ...padded, ...params })).data, 'base64'),
  ];
  expect(await bytes({})).toEqual([10, 20, 30, 40]);
  expect(await bytes({ expression: 'pixels + 3', stride: '-3' })).toEqual([30, 40, 10, 20]);
  await expect(bytes({ expression: 'padded', height: '3' })).rejects.toMatchObject(
    refused('holds 6 bytes'),
  );
  await expect(bytes({ width: '*(int *)junk' })).rejects.toMatchObject(refused('1094795585'));
  expect((await gdb.text({ expression: 'raw' })).text).toBe('a\\xff<b>');
  expect((await gdb.text({ expression: 'wide' })).text).toBe('wide é');
  const split = await gdb.text({ expression: 'log', count: 12 });
  expect(split).toMatchObject({ text: '{"line":0} ', next: 11, more: true });

  // Matches
  const found = async (expression: string, text: string, params = {}) =>
    (await gdb.findElements({ expression, text, ...params })).matches.map(
      ({ element, path = '' }) => element.name + path,
    );
  expect(await found('names', 'needle')).toEqual(['[7]']);
  expect(await found('names', '14', { exact: true, only: 'keys' })).toEqual(['[14]']);
  expect(await found('ages', 'kend')).toHaveLength(1);
  expect(await found('people', '6', { exact: true })).toEqual(['[1].home.y']);
  expect(await gdb.findElements({ expression: 'flat', text: '6', limit: 5 })).toMatchObject({
    matches: [],
    next: 5,
    more: true,
  });

  // No expression has an effect.
  for (const read of [
    gdb.graph({ expression: 'chain(1)' }),
    gdb.table({ expression: 'cells', rows: 'width++' }),
    gdb.image({ ...padded, stride: 'width = 3' }),
    gdb.text({ expression: 'raw', length: '--width' }),
    gdb.findElements({ expression: 'cells++', text: '1' }),
  ].map((call) => call.catch((error) => error)))
    expect(await read).toMatchObject(refused('would assign'));
  expect((await gdb.evaluate('width')).value).toBe('2');

  // Files, and an agent
  async function saved(...args: string[]) {
    await box.drive(...args, '--save', 'saved');
    return readFileSync(join(box.dir, 'saved'));
  }
  const [csv, dot, png, log] = [
    await saved('table', 'people'),
    await saved('graph', 'people'),
    PNG.sync.read(await saved('image', 'frame[8]', '--width', '2000', '--format', 'bgr8')),
    await saved('text', 'log', '--count', '9999'),
  ];
  expect(csv.toString().replace(/0x\w+ /g, '')).toBe(
    ',id,name,home.x,home.y,score\n[0],1,"""Ada, \\""A\\""""",3,4,1.5\n[1],2,"""Grace""",5,6,-2\n',
  );
  expect(dot.toString()).toContain(String.raw`\"Ada, \\\"A\\\"\"\l`);
  expect([...png.data.subarray(4 * 80, 4 * 81)]).toEqual([22, 1, 10, 255]);
  expect(log.toString()).toBe(Array.from({ length: 2000 }, (_, n) => `{"line":${n}} é\n`).join(''));

  await using agent = await Agent.start(box, '--read-only');
  expect((await agent.call('view', { as: 'graph', expression: 'ring' })).summary).toBe(
    '3 nodes, 1 cycle',
  );
  const { content } = await agent.client.callTool({
    name: 'view',
    arguments: { as: 'image', expression: 'field' },
  });
  const [, image] = content as { data: string }[];
  expect(PNG.sync.read(Buffer.from(image!.data, 'base64'))).toMatchObject({ width: 800 });
});
