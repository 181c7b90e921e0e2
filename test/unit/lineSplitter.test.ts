import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from '../../electron/platform/lineSplitter';

test('lines come out whole, wherever the bytes are cut', () => {
  const line = fc.string({ unit: 'binary' }).map((text) => text.replaceAll('\n', ''));
  fc.assert(
    fc.property(
      fc.array(line),
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      (lines, sizes) => {
        const bytes = Buffer.from(lines.map((text) => `${text}\n`).join('') + 'unfinished');
        const splitter = new LineSplitter();
        const seen: string[] = [];
        for (let at = 0, turn = 0; at < bytes.length; turn++) {
          seen.push(...splitter.push(bytes.subarray(at, (at += sizes[turn % sizes.length]!))));
        }
        expect(seen).toEqual(lines);
        expect(splitter.pendingBytes).toBe('unfinished'.length);
      },
    ),
  );
});
