import { existsSync, readFileSync } from 'node:fs';
import { compile, expect, lineOf, sourceOf, test } from './fixtures';
import { answerFileDialogs } from './shells';
import { toasts } from './workbench';

const SUBJECT = 'diff/grid.c';
const ADDED_LINES = 30;

test('finds the divergence of two programs, and steps them together', async ({ app, box }) => {
  const text = readFileSync(sourceOf(SUBJECT), 'utf8');
  const edited = '\n'.repeat(ADDED_LINES) + text.replace('primes += 1', 'primes += 2');
  const programs = [compile(box.write('old/grid.c', text), `${box.dir}/good`), '~/bad'];
  compile(box.write('new/grid.c', edited), `${box.env.HOME}/bad`);
  const line = lineOf(SUBJECT, 'primes += 1');

  const page = await app.open();
  await page.keyboard.press('F1');
  await page.keyboard.type('Compare two runs');
  await page.keyboard.press('Enter');
  for (const [index, name] of [/^Left/, /^Right/].entries()) {
    await page.getByRole('group', { name }).getByLabel('Program').fill(programs[index]!);
  }
  await page.getByRole('button', { name: 'Compare', exact: true }).last().click();

  const left = page.getByRole('region', { name: 'Left source' });
  const right = page.getByRole('region', { name: 'Right source' });
  const table = page.getByRole('region', { name: 'Differences' });
  await expect(left).toContainText('Ready');
  await page.keyboard.press('F10');
  for (const side of [left, right]) await expect(side).toContainText('main at grid.c');
  await page.getByRole('button', { name: 'Run to first divergence' }).click();
  await expect(page.getByText('each program is run several times')).toBeVisible();
  await expect(page.getByText('The runs first differ in primes')).toBeVisible({ timeout: 60_000 });
  await expect(left.locator('.cm-line.line-difference')).toHaveAttribute('data-line', `${line}`);
  await expect(right.locator('.cm-line.line-difference')).toHaveText(/primes \+= 2/);
  await expect(table.getByRole('row', { name: 'primes 1 2 int' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Call stack' })).toContainText('n = 2');

  await test.step('the report is saved where the person says', async () => {
    const path = `${box.dir}/report.md`;
    await answerFileDialogs(app.window, path);
    page.on('download', (download) => void download.saveAs(path));
    await page.getByRole('button', { name: 'Save report' }).click();
    await expect(toasts(page)).toContainText('Saved the report');
    await expect
      .poll(() => existsSync(path) && readFileSync(path, 'utf8'))
      .toEqual(expect.stringContaining('primes'));
  });

  await test.step('a key steps both, and the table follows', async () => {
    await page.keyboard.press('F10');
    await expect(right.locator('.cm-line.line-current')).toHaveAttribute(
      'data-line',
      `${line + ADDED_LINES + 1}`,
    );
    await table.getByLabel('Compare an expression too').fill('primes * 10');
    await page.keyboard.press('Enter');
    await expect(table.getByRole('row', { name: 'primes * 10 10 20 int' })).toBeVisible();
  });

  await test.step('a breakpoint and a typed step apply to both', async () => {
    await right
      .locator('.cm-lineNumbers')
      .getByText(`${line + ADDED_LINES + 3}`, { exact: true })
      .click();
    await expect(left.locator(`.breakpoint-gutter [data-line="${line + 3}"]`)).toBeVisible();
    await page
      .getByRole('region', { name: 'Left terminal' })
      .locator('[data-live] .xterm-screen')
      .click();
    await page.keyboard.type('continue\n');
    await expect(right.locator('.cm-line.line-current')).toHaveText(/return primes/);
    await expect(table.getByRole('row', { name: 'primes 550 1100 int' })).toBeVisible();
  });

  await test.step('the sources scroll together, line against line', async () => {
    const topOf = async (side: typeof left) =>
      (await side.locator('.cm-line', { hasText: 'return cost[rows' }).boundingBox())?.y;
    await left.locator('.cm-scroller').hover();
    await page.mouse.wheel(0, 400);
    await expect(left.locator('.cm-line', { hasText: 'return cost[rows' })).toBeInViewport();
    await expect
      .poll(async () => Math.abs((await topOf(left))! - (await topOf(right))!))
      .toBeLessThan(2);
  });
});
