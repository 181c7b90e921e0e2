import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../electron/platform/files';
import { expect, program, test } from '../harness';
import { SEED, sized } from './chance';

test('whatever a file of names and comments holds, the binary can be read', async ({ box }) => {
  const gdb = await box.spawn(program('callgraph.c'));
  await gdb.nameFunction({ location: 'leaf', name: 'tally' });
  const folder = join(box.core.paths.state, 'annotations');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.json'))!,
  );
  const [leaf] = Object.keys(JSON.parse(readFileSync(file, 'utf8')).names);
  const { total } = await gdb.functions();

  const offset = fc.oneof(
    fc.constantFrom(leaf!, '0x0', '-0x1', `0x${'f'.repeat(20)}`),
    fc.string(),
  );
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\ud800', '\0', 1, null));
  const texts = fc.oneof(fc.dictionary(offset, text, { maxKeys: 2 }), fc.jsonValue());
  const version = fc.oneof({ arbitrary: fc.constant(1), weight: 5 }, fc.jsonValue());
  const notes = fc.record({ version, names: texts, comments: texts });
  const contents = fc.oneof(fc.string({ unit: 'binary' }), fc.json(), {
    arbitrary: notes.map((each) => JSON.stringify(each)),
    weight: 8,
  });

  await fc.assert(
    fc.asyncProperty(contents, async (content) => {
      writeAtomically(file, content);
      expect((await gdb.functions()).total).toBe(total);
      expect((await gdb.disassemble({ location: 'leaf' })).instructions).not.toEqual([]);
      expect(readFileSync(file, 'utf8')).toBe(content);
    }),
    { seed: SEED, numRuns: sized(2000, 200) },
  );
});
