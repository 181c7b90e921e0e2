import type { SessionClient } from '../../electron/entries/library';
import { at, lineOf, program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { timed, type Row } from './measure';

const SAMPLED_STEPS = 2000;
/** The order at which the two builds of ledger.c part. */
const ORDER = 4217;

/** `diff` on ledger.c, against stepping there line by line at the rate measured here. */
export async function divergence(box: Sandbox): Promise<Row[]> {
  const [left, right] = [program('ledger.c'), program('ledger.c', ['-DREGRESSION'])];
  const gdb = await box.spawn(left);
  await gdb.start();
  const msPerStep = (await timed(() => gdb.step({ count: SAMPLED_STEPS }))) / SAMPLED_STEPS;
  // The two sides could be stepped at once, so only the lines of one are counted.
  const steppingSeconds = ((await linesOfAnOrder(gdb)) * ORDER * msPerStep) / 1000;

  const result = await box.core.call('diff', { left, right, noInit: true, close: true });
  const isRight =
    result.right?.line === lineOf('ledger.c', 'DIVERGES') &&
    result.differences[0]?.path === 'fee' &&
    result.stacks?.right.at(-1)?.loops?.[0]?.counters?.id === String(ORDER);
  if (!isRight) throw new Error(`The wrong answer: ${JSON.stringify(result)}`);
  return [
    {
      work: 'First divergence in ledger.c',
      ours: result.seconds,
      peer: `stepping, at ${Math.round(1000 / msPerStep)} lines a second`,
      theirs: steppingSeconds,
      unit: 's',
      atMost: 1 / 60,
    },
  ];
}

async function linesOfAnOrder(gdb: SessionClient): Promise<number> {
  const { frame } = await gdb.runTo({ location: at('ledger.c', 'balance += price') });
  let lines = 1;
  while ((await gdb.step()).frame?.line !== frame?.line) lines++;
  return lines;
}
