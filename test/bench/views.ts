// What an open view of a large value costs a step, and the window.
import type { Page } from '@playwright/test';
import { setTimeout as delay } from 'node:timers/promises';
import { at, program } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { interleave, medianOf, type Row } from './measure';
import { pressF10, withWindow } from './window';

const STEPS = 10;
const OBSERVED_MS = 1500;

/** In the page: the longest time between two frames, from now on. */
const WATCH_FRAMES = `new Promise((resolve) => {
  const began = performance.now();
  let [last, longest] = [began, 0];
  requestAnimationFrame(function frame() {
    const now = performance.now();
    [last, longest] = [now, Math.max(longest, now - last)];
    now - began < ${OBSERVED_MS} ? requestAnimationFrame(frame) : resolve(longest);
  });
})`;

async function open(page: Page, title: string) {
  await page.keyboard.press('F1');
  await page.getByRole('dialog').getByRole('combobox').fill(`Show ${title}`);
  await page.keyboard.press('Enter');
  return page.locator(`[data-panel="${title.toLowerCase()}View"]`);
}

async function close(page: Page, title: string) {
  await page.getByRole('tab', { name: title, exact: true }).click({ button: 'right' });
  await page.locator('.menu-item', { hasText: 'Close' }).click();
}

export async function views(box: Sandbox): Promise<Row[]> {
  const gdb = await box.spawn(program('views.cpp'));
  await gdb.break({ location: at('views.cpp', '// turning'), temporary: true });
  await gdb.run();
  return withWindow(box, gdb, async (page) => {
    for (const [title, expression] of Object.entries({ Image: 'frame', Graph: 'many' })) {
      const panel = await open(page, title);
      await panel.getByLabel('Expression').fill(expression);
      await page.keyboard.press('Enter');
      if (title === 'Graph') {
        await panel.getByRole('button', { name: 'Settings of this view' }).click();
        await page.getByLabel('Most nodes').selectOption('1000');
        await page.getByRole('button', { name: 'View', exact: true }).click();
      }
      await close(page, title);
    }

    const showing = (title: string, whole: string, measure: () => Promise<number>) => async () => {
      const panel = await open(page, title);
      await panel.getByText(whole).waitFor();
      await panel.getByRole('button', { name: 'Fit' }).click();
      const result = await measure();
      await close(page, title);
      return result;
    };
    const withEach = (measure: () => Promise<number>) =>
      interleave({
        closed: measure,
        graph: showing('Graph', '1,000 nodes', measure),
        image: showing('Image', '2000 × 2000', measure),
      });
    const steps = await withEach(() => medianOf(STEPS, () => pressF10(page)));
    const pauses = await withEach(async () => {
      await delay(OBSERVED_MS);
      const frames = page.evaluate<number>(WATCH_FRAMES);
      await page.keyboard.press('F10');
      return frames;
    });
    const rowsOf = (work: string, { closed, graph, image }: typeof steps) =>
      Object.entries({ 'a graph of 1,000 nodes': graph, 'a 4-megapixel image': image }).map(
        ([view, ours]): Row => ({
          work: `${work}, with ${view}`,
          ours,
          peer: 'With the views closed',
          theirs: closed,
          unit: 'ms',
          atMost: 3,
        }),
      );
    return [
      ...rowsOf('F10 until painted', steps),
      ...rowsOf('The longest frame of a step', pauses),
    ];
  });
}
