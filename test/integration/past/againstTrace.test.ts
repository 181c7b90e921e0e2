// Going back must retrace what gdb itself saw on its way forward.
import fc from 'fast-check';
import type { SessionClient, Stop } from '../../../electron/entries/library';
import { expect, program, test } from '../../harness';

const SEED = Number(process.env.GDB_DRIVER_TEST_SEED || 1);
const STEPS = Number(process.env.GDB_DRIVER_TEST_STEPS || 8);
const SUBJECTS = [
  { name: 'diff/tree.c', watched: 'state' },
  { name: 'diff/machine.c', watched: 'stack[1]' },
  { name: 'diff/grid.c', watched: 'columns[3]' },
].flatMap((subject) => ['-O0', '-O2'].map((level) => ({ ...subject, level })));

const draw = (stream: number, max: number) =>
  fc.sample(fc.noBias(fc.integer({ min: 1, max })), { seed: SEED + stream, numRuns: 1 })[0]!;

const placeOf = ({ frame }: Stop) => `${frame?.function}:${frame?.line}`;

const exactMomentOf = (stop: Stop) =>
  `${placeOf(stop)} ${stop.snapshot?.registers.filter(({ name }) => /^r(ip|sp|bp|[a-d]x|[sd]i)$/.test(name)).map(({ value }) => value)}`;

async function trace(gdb: SessionClient, count: number): Promise<Stop[]> {
  const stops = [await gdb.wait({ snapshot: true })];
  while (stops.length <= count) stops.push(await gdb.step({ snapshot: true }));
  return stops;
}

test.for(SUBJECTS)('steps back through $name at $level', async ({ name, level }, { box }) => {
  const gdb = await box.spawn(program(name, [level]));
  await gdb.skip({ libraries: true });
  await gdb.start();
  await gdb.step({ count: draw(0, 400) });
  // An optimised line may have several starts, of which either direction may take another.
  const momentOf = level === '-O0' ? exactMomentOf : placeOf;
  const forward = await trace(gdb, STEPS);
  const seen = [];
  while (seen.length < STEPS)
    seen.push(momentOf(await gdb.step({ reverse: true, rerun: true, snapshot: true })));
  expect(seen).toEqual(forward.slice(0, -1).map(momentOf).reverse());
});

test.for(SUBJECTS)('finds the writes in $name at $level', async (subject, { box }) => {
  const gdb = await box.spawn(program(subject.name, [subject.level]));
  await gdb.start();
  await gdb.watch({ expression: subject.watched, byAddress: true });
  const changes = [];
  for (let left = 3 + draw(1, 20); left > 0; left--) {
    const { watch, frame } = await gdb.continue();
    changes.unshift({ old: watch?.old, new: watch?.new, pc: frame?.pc });
  }
  const { writes } = await gdb.why({ expression: subject.watched, count: 200 });
  const found = writes
    .filter((write) => write.old !== write.new)
    .map((write) => ({ old: write.old, new: write.new, pc: write.stack[0]?.pc }));
  expect(found.length).toBeGreaterThan(2);
  expect(found).toEqual(changes.slice(0, found.length));
});
