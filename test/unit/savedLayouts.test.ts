import { expect, test } from 'vitest';
import { closestLayout, fromStored, toStored, withLayout } from '../../renderer/state/savedLayouts';

const kind = (panels: string, narrow = false) => ({ narrow, panels: [...panels] });
const layouts = fromStored({
  'wide:a,b,c,d,e,f': 'gdb',
  'wide:a,b,c': 'pdb',
  'narrow:a': 'shell',
})!;
const chosen = (panels: string, narrow = false, from = layouts) =>
  closestLayout(from, kind(panels, narrow), (id) => id !== 'z')?.dock;

test('version 1 is migrated, and the result reads back the same', () => {
  expect(layouts[2]).toEqual({ narrow: true, panels: ['a'], dock: 'shell' });
  expect(fromStored(JSON.parse(JSON.stringify(toStored(layouts))))).toEqual(layouts);
});

test('a newer format is told from an empty or damaged one', () => {
  expect(fromStored({ version: 3, layouts })).toBeUndefined();
  for (const stored of [undefined, null, 7, { version: 2 }, { version: 2, layouts: [null, {}] }])
    expect(fromStored(stored)).toEqual([]);
});

test('each kind of session keeps its own layout when panels are added', () => {
  expect([chosen('abcdefgh'), chosen('abcg'), chosen('a', true)]).toEqual(['gdb', 'pdb', 'shell']);
  expect([chosen('a'), chosen('abcdef', true)]).toEqual([undefined, undefined]);
});

test('once a panel is gone, the latest layout wins over one from before it came', () => {
  const later = withLayout(layouts, { ...kind('abcdefz'), dock: 'later' });
  expect(chosen('abcdef', false, later)).toBe('later');
  expect(withLayout(later, { ...kind('abc'), dock: 'moved' })).toHaveLength(later.length);
});
