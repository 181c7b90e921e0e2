import { basename } from 'node:path';
import { expect, lineOf, program, sourceOf, test } from '../../harness';

const file = sourceOf('packet.cpp');
const line = (marker: string) => lineOf('packet.cpp', marker);

test('definitions, layouts and search need no running program', async ({ box }) => {
  const { id: session } = await box.spawn(program('packet.cpp'));
  const defined = async (name: string, marker = 'USES') => {
    const params = { session, name, file, line: line(marker) };
    return (await box.core.call('definition', params)).definitions;
  };
  for (const [name, kind, marker, from] of [
    ['Header', 'type', 'HEADER'],
    ['Port', 'type', 'IN NAMESPACE'],
    ['Box', 'type', 'TEMPLATE'],
    ['Packet', 'type', 'struct Packet', 'IN METHOD'],
    ['total', 'variable', 'LOCAL'],
    ['total', 'variable', 'GLOBAL', 'BEFORE'],
    ['p->flags', 'member', 'FLAGS'],
    ['packet.length', 'member', 'LENGTH'],
    ['count', 'member', 'COUNT', 'IN METHOD'],
    ['point.x', 'member', 'UNTAGGED'],
    ['p->sum', 'function', 'int sum()'],
    ['GREEN', 'enumerator', 'ENUMERATOR'],
    ['LOOSE', 'enumerator', 'enum { LOOSE'],
  ] as const)
    expect(await defined(name, from), name).toMatchObject([{ kind, file, line: line(marker) }]);
  expect(await defined('twice')).toHaveLength(2);
  const macro = { kind: 'macro', file: sourceOf('packet.h'), line: 1 };
  expect(await defined('PACKET_LIMIT')).toMatchObject([{ ...macro, byText: true }]);
  await expect(defined('nothing')).rejects.toMatchObject({ code: 'not_found' });

  const layout = await box.core.call('layout', { session, type: 'p', file, line: line('USES') });
  expect(layout).toMatchObject({ type: 'Packet', size: 24, padding: 9 });
  expect(layout.rows.map(({ kind, name, offset }) => `${offset} ${name || kind}`)).toEqual([
    ...['0 Header', '0 tag', '1 padding', '8 length', '16 count', '17 flags', '17 padding'],
    ...['20 member', '20 small', '20 wide'],
  ]);
  expect((await box.drive('layout', 'Header')).stdout).toMatch(/^1 +7 +\(padding\)$/m);

  const { matches } = await box.core.call('search', {
    session,
    pattern: 'packet_l',
    ignoreCase: true,
  });
  expect(matches.map((each) => basename(each.file))).toEqual(['packet.cpp', 'packet.h']);
  const bad = box.core.call('search', { session, pattern: '(', regex: true });
  await expect(bad).rejects.toMatchObject({ code: 'invalid_params' });

  const full = await box.spawn(program('packet.cpp', ['-g3']));
  const params = { session: full.id, name: 'PACKET_LIMIT', file, line: line('USES') };
  const [found] = (await box.core.call('definition', params)).definitions;
  expect(found).toEqual({ ...macro, text: '#define PACKET_LIMIT 64' });
});
