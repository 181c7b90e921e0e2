import type { Page } from '@playwright/test';
import assert from 'node:assert/strict';
import type { SessionClient } from '../../electron/entries/library';
import { program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import type { Row } from './measure';
import { memoryByRole } from './processes';
import { pausedInLoop, withWindow } from './window';

const STEPS = 20_000;
const GIGABYTE_OF_LINES = 12_500_000;

/** Its scrollback is still filling at a tenth of the steps. It is shown, but has no goal. */
const NOT_OURS = /^tmux/;

/** Does a tenth of some work, then the rest, and compares each process's resident memory. */
function growth(
  box: Sandbox,
  gdb: SessionClient,
  work: string,
  doTenths: (tenths: number, page: Page) => Promise<void>,
): Promise<Row[]> {
  return withWindow(box, gdb, async (page) => {
    const devtools = await page.context().newCDPSession(page);
    const memoryAfter = async (tenths: number) => {
      await doTenths(tenths, page);
      // Uncollected garbage swings the renderer's figure by a fifth, from moment to moment.
      await devtools.send('HeapProfiler.collectGarbage');
      return memoryByRole(box);
    };
    const early = await memoryAfter(1);
    return [...(await memoryAfter(9))]
      .filter(([role]) => early.has(role))
      .map(([role, ours]) => ({
        work: `${role}, after ${work}`,
        ours,
        peer: 'At a tenth of it',
        theirs: early.get(role)!,
        unit: 'MB',
        atMost: NOT_OURS.test(role) ? undefined : 1.2,
      }));
  });
}

/** gdb's figure includes its own growth, which makes the bound stricter than it need be. */
export async function memoryOverSteps(box: Sandbox): Promise<Row[]> {
  const gdb = await pausedInLoop(box);
  return growth(box, gdb, '20,000 steps', async (tenths, page) => {
    for (let step = 0; step < (STEPS / 10) * tenths; step++) {
      assert.equal((await gdb.next()).reason, 'step');
      // Keeps the window abreast, so that what is measured is not a queue.
      if (step % 20 === 0) await page.evaluate('new Promise(requestAnimationFrame)');
    }
  });
}

export async function memoryOverOutput(box: Sandbox): Promise<Row[]> {
  const rows = [];
  for (const host of ['tmux', 'pty'] as const) {
    const gdb = await box.spawn({ program: program('numbered.c'), host });
    const flood = async (tenths: number) => {
      await gdb.configure({ args: [String((GIGABYTE_OF_LINES / 10) * tenths)] });
      assert.equal((await gdb.run({ timeout: 3600 })).exitCode, 0);
    };
    rows.push(...(await growth(box, gdb, `1 GB of output on ${host}`, flood)));
    await gdb.dispose();
  }
  return rows;
}
