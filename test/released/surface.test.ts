import { readFileSync } from 'node:fs';
import { expect, test } from '../harness';
import { additions, breaks } from './compatibility';
import { RELEASES, releasedFile } from './releases';
import { surface } from './surface';

const recorded = (release: string) =>
  readFileSync(releasedFile(release, 'surface.txt'), 'utf8').trim().split('\n');

test('this build keeps the surface of every release, and adds only what is listed', async ({
  box,
}) => {
  const current = await surface(box);
  for (const release of RELEASES) expect(breaks(recorded(release), current), release).toEqual([]);

  // To promise something new, run this file with `-u`. Otherwise mark it internal.
  const added = additions(RELEASES.flatMap(recorded), current);
  await expect(added.map((fact) => `${fact}\n`).join('')).toMatchFileSnapshot('unreleased.txt');
});

test.for([
  ['a field is gone', 'output type Stop.frame: is Frame', undefined],
  ['a field may be absent', 'output type Frame.level: is always there', undefined],
  ['a flag is gone', 'verb step: has --reverse', undefined],
  ['a parameter is needed', undefined, 'method next params.count: is required'],
  ['an argument is needed', undefined, 'verb next argument.1: is required'],
  [
    'a limit is lower',
    'method resize params.rows: takes up to 2000',
    'method resize params.rows: takes up to 100',
  ],
] as const)('it is a break when %s', ([, removed, added]) => {
  const released = recorded('126aedf');
  const changed = [...released.filter((fact) => fact !== removed), ...(added ? [added] : [])];
  expect(breaks(released, changed)).toEqual([expect.stringContaining((removed ?? added)!)]);
});
