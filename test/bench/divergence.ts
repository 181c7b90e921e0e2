import { compile, lineOf, sourceOf } from '../harness/programs';
import { Sandbox } from '../harness/sandbox';

const SAMPLED_STEPS = 2000;
/** The order at which the two builds part. */
const ORDER = 4217;

/** Times `diff` on ledger.c, against what stepping both builds line by line would take. */
export async function measureDivergence() {
  const box = new Sandbox();
  try {
    const left = compile(sourceOf('ledger.c'), `${box.dir}/good`);
    const right = compile(sourceOf('ledger.c'), `${box.dir}/bad`, ['-DREGRESSION']);

    const gdb = await box.spawn(left);
    await gdb.start();
    const started = performance.now();
    await gdb.step({ count: SAMPLED_STEPS });
    const stepsPerSecond = SAMPLED_STEPS / ((performance.now() - started) / 1000);
    const linesPerOrder = await countLinesOfAnOrder(gdb);

    const result = await box.core.call('diff', { left, right, noInit: true, close: true });
    const isRight =
      result.right?.line === lineOf('ledger.c', 'DIVERGES') &&
      result.differences[0]?.path === 'fee' &&
      result.stacks?.right.at(-1)?.loops?.[0]?.counters?.id === String(ORDER);
    if (!isRight) throw new Error(`The wrong answer: ${JSON.stringify(result)}`);

    // Both sides could be stepped at once, so this counts the lines of one.
    const steppingSeconds = (linesPerOrder * ORDER) / stepsPerSecond;
    const { seconds, runs } = result;
    return { seconds, runs, stepsPerSecond, steppingSeconds, speedUp: steppingSeconds / seconds };
  } finally {
    await box.dispose();
  }
}

async function countLinesOfAnOrder(gdb: Awaited<ReturnType<Sandbox['spawn']>>): Promise<number> {
  const line = lineOf('ledger.c', 'balance += price');
  await gdb.runTo({ location: `ledger.c:${line}` });
  let lines = 1;
  while ((await gdb.step()).frame?.line !== line) lines++;
  return lines;
}
