import { execFileSync } from 'node:child_process';
import { at, lineOf, program } from '../harness/programs';
import { GDB, type Sandbox } from '../harness/sandbox';
import { timed, type Row } from './measure';

const PASSES = 100_000_000;
const SAMPLED_PASSES = 3000;
const STEPS_BACK = 8;

const built = () => program('past.c', ['-w', '-pthread']);
const hot = at('past.c', '// HOT');
const timeOf = (command: string, ...args: string[]) =>
  timed(async () => execFileSync(command, args, { stdio: 'pipe' }));

function check(isRight: boolean, answer: unknown): void {
  if (!isRight) throw new Error(`The wrong answer: ${JSON.stringify(answer)}`);
}

/** Plain gdb, run until it has passed the hot line this often. */
const gdbIgnoring = (passes: number) =>
  timeOf(
    GDB,
    ...['-nx', '-batch', '-ex', `break ${hot}`, '-ex', `ignore 1 ${passes}`, '-ex', 'run'],
    ...['--args', built(), 'hot', String(PASSES)],
  );

export async function farHit(box: Sandbox): Promise<Row[]> {
  const msPerPass = ((await gdbIgnoring(SAMPLED_PASSES)) - (await gdbIgnoring(0))) / SAMPLED_PASSES;
  const gdb = await box.spawn({ program: built(), args: ['hot', String(PASSES)] });
  const ours = await timed(() => gdb.runTo({ location: hot, hit: PASSES }));
  const { value } = await gdb.evaluate('i');
  check(value === String(PASSES - 1), value);
  return [
    {
      work: 'Pass 100 million of a line',
      ours: ours / 1000,
      peer: `gdb's ignore count, at ${Math.round(1000 / msPerPass)} a second`,
      theirs: (msPerPass * PASSES) / 1000,
      unit: 's',
      atMost: 1 / 1000,
    },
  ];
}

export async function why(box: Sandbox): Promise<Row[]> {
  const plain = await timeOf(built(), 'hot', String(PASSES));
  const budget = 5 * plain + 3 * (await gdbIgnoring(0));
  const rows: Row[] = [];
  for (const [expression, marker, work] of [
    ['total', '// HOT', 'The last of 100 million writes'],
    ['flag', '// FLAG', 'The only write, halfway through that run'],
  ] as const) {
    const gdb = await box.spawn({ program: built(), args: ['hot', String(PASSES)] });
    await gdb.runTo(at('past.c', '// AFTER'));
    let line: number | undefined;
    const ours = await timed(
      async () => (line = (await gdb.why(expression)).writes[0]?.frame.line),
    );
    check(line === lineOf('past.c', marker), line);
    const peer = '5 plain runs and 3 gdb start-ups';
    rows.push({ work, ours, peer, theirs: budget, unit: 'ms', atMost: 1 });
  }
  return rows;
}

/** The slowest of several steps: out of a loop's end, and over the whole call that holds it. */
export async function stepBack(box: Sandbox): Promise<Row[]> {
  const args = ['hot', String(20 * PASSES)];
  const plain = await timeOf(built(), ...args);
  const gdb = await box.spawn({ program: built(), args });
  await gdb.runTo('done');
  const back = { reverse: true, rerun: true };
  await gdb.next(back);
  const times = [];
  for (let step = 0; step < STEPS_BACK; step++) times.push(await timed(() => gdb.next(back)));
  const { value } = await gdb.evaluate('count - i');
  check(['1', '2', '3'].includes(value), value);
  times.push(await timed(() => gdb.finish(back)));
  const ours = Math.max(...times);
  const work = `The slowest step back after the first, in a run of ${(plain / 1000).toFixed(1)} s`;
  return [{ work, ours, peer: 'half a second', theirs: 500, unit: 'ms', atMost: 1 }];
}
