import { join } from 'node:path';
import type { SessionClient } from '../../electron/entries/library';
import { at, compile, lineOf, program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { timed, type Row } from './measure';

const SAMPLED_STEPS = 2000;

interface Workload {
  work: string;
  builds: string[];
  /** A line that runs once in each iteration, and the iteration at which the builds part. */
  body: string;
  iteration: number;
  expected: { line: number; path: string; counter: string };
  faster: number;
}

/** `diff`, against stepping to the same place line by line at the rate measured here. */
export async function divergence(box: Sandbox): Promise<Row[]> {
  return [await measure(box, ledger()), await measure(box, longLoop(box))];
}

const ledger = (): Workload => ({
  work: 'The cause in ledger.c',
  builds: [program('ledger.c'), program('ledger.c', ['-DREGRESSION'])],
  body: at('ledger.c', 'balance += price'),
  iteration: 4217,
  expected: { line: lineOf('ledger.c', 'DIVERGES'), path: 'fee', counter: 'id' },
  faster: 500,
});

function longLoop(box: Sandbox): Workload {
  const builds = [20_000_000, 10_000_000].map((period) => {
    const text = `int main(void) {
      long sum = 0;
      for (long i = 0; i < 12000000; i++)
        sum += i % ${period};
      return sum % 251;
    }`;
    return compile(box.write(`${period}/loop.c`, text), join(box.dir, `${period}/loop`));
  });
  return {
    work: 'A change at iteration 10 million',
    builds,
    body: 'loop.c:4',
    iteration: 10_000_000,
    expected: { line: 4, path: 'sum', counter: 'i' },
    faster: 2000,
  };
}

async function measure(box: Sandbox, workload: Workload): Promise<Row> {
  const { work, builds, body, iteration, expected, faster } = workload;
  const [left, right] = builds as [string, string];
  const gdb = await box.spawn(left);
  await gdb.start();
  const msPerStep = (await timed(() => gdb.step({ count: SAMPLED_STEPS }))) / SAMPLED_STEPS;
  // The two sides could be stepped at once, so only the lines of one are counted.
  const steppingSeconds = ((await linesOfAnIteration(gdb, body)) * iteration * msPerStep) / 1000;

  const result = await box.core.call('diff', { left, right, noInit: true, close: true });
  const isRight =
    result.right?.line === expected.line &&
    result.differences[0]?.path === expected.path &&
    result.stacks?.right.at(-1)?.loops?.[0]?.counters?.[expected.counter] === String(iteration);
  if (!isRight) throw new Error(`The wrong answer: ${JSON.stringify(result)}`);
  return {
    work,
    ours: result.seconds,
    peer: `stepping, at ${Math.round(1000 / msPerStep)} lines a second`,
    theirs: steppingSeconds,
    unit: 's',
    atMost: 1 / faster,
  };
}

async function linesOfAnIteration(gdb: SessionClient, location: string): Promise<number> {
  const { frame } = await gdb.runTo({ location });
  let lines = 1;
  while ((await gdb.step()).frame?.line !== frame?.line) lines++;
  return lines;
}
