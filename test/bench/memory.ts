import assert from 'node:assert/strict';
import { program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import type { Row } from './measure';
import { memoryByRole } from './processes';
import { pausedInLoop, withWindow } from './window';

const STEPS = 20_000;
const GIGABYTE_OF_LINES = 12_500_000;

/** Does a tenth of some work, then the rest, and compares each process's resident memory. */
async function growth(
  box: Sandbox,
  work: string,
  doTenths: (tenths: number) => Promise<void>,
): Promise<Row[]> {
  await doTenths(1);
  const early = memoryByRole(box);
  await doTenths(9);
  return [...memoryByRole(box)]
    .filter(([role]) => early.has(role))
    .map(([role, ours]) => ({
      work: `${role}, after ${work}`,
      ours,
      peer: 'At a tenth of it',
      theirs: early.get(role)!,
      unit: 'MB',
      atMost: 1.2,
    }));
}

/** gdb's figure includes its own growth, which makes the bound stricter than it need be. */
export async function memoryOverSteps(box: Sandbox): Promise<Row[]> {
  const gdb = await pausedInLoop(box);
  return withWindow(box, gdb, (page) =>
    growth(box, '20,000 steps', async (tenths) => {
      for (let step = 0; step < (STEPS / 10) * tenths; step++) {
        assert.equal((await gdb.next()).reason, 'step');
        // Keeps the window abreast, so that what is measured is not a queue.
        if (step % 20 === 0) await page.evaluate('new Promise(requestAnimationFrame)');
      }
    }),
  );
}

export async function memoryOverOutput(box: Sandbox): Promise<Row[]> {
  const gdb = await box.spawn(program('numbered.c'));
  return withWindow(box, gdb, () =>
    growth(box, '1 GB of output', async (tenths) => {
      await gdb.configure({ args: [String((GIGABYTE_OF_LINES / 10) * tenths)] });
      assert.equal((await gdb.run({ timeout: 3600 })).exitCode, 0);
    }),
  );
}
