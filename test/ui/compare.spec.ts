import { existsSync, readFileSync } from 'node:fs';
import { compile, expect, lineOf, sourceOf, test } from './fixtures';
import { answerFileDialogs } from './shells';
import { programState, runCommand, toasts } from './workbench';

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
  await test.step('the search, and then its result, outlive a reload', async () => {
    for (let reloads = 0; reloads < 2; reloads++) {
      await page.reload();
      await expect(page.getByText('The runs first differ in primes')).toBeVisible({
        timeout: 60_000,
      });
    }
  });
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
      .toEqual(expect.stringMatching(/Input.*null[^]*primes/));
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

test('linked sides take every key and every typed command, and are told apart', async ({
  app,
  box,
}) => {
  const body = Array.from({ length: 20 }, (_, index) => `  n += ${index + 1};\n`).join('');
  const text = `int main(void) {\n  int n = 0;\n${body}  return 0;\n}\n`;
  const build = (folder: string, source: string) =>
    compile(box.write(`${folder}/sum.c`, source), `${box.dir}/${folder}/sum`);
  const left = await box.spawn(build('old', text));
  const right = await box.spawn(build('new', `\n\n${text}`));
  await right.break({ location: 'main', temporary: true });
  const lines = async () => [(await left.state()).frame?.line, (await right.state()).frame?.line];
  const places = async () =>
    (await right.breakpoints()).breakpoints.map(({ locations }) => locations[0]?.line);

  const page = await app.open();
  await runCommand(page, 'Compare two runs');
  await page.getByRole('button', { name: 'Compare', exact: true }).last().click();
  await expect(page.locator('.compare-title')).toHaveText(['old/sum', 'new/sum']);
  await expect(page.getByRole('region', { name: 'Left source' })).toContainText('Ready');
  for (let presses = 0; presses < 8; presses++) await page.keyboard.press('F10');
  await expect.poll(lines).toEqual([9, 11]);

  await page.getByRole('button', { name: 'Comparison options' }).click();
  await page.keyboard.press('F10');
  await page.keyboard.press('Escape');
  const type = (text: string) => left.type({ text, enter: true });
  await type('n 2');
  await expect.poll(lines).toEqual([11, 13]);
  await type('break 15');
  await expect.poll(places).toEqual([17]);
  await type('delete 2');
  await expect.poll(places).toEqual([]);

  await test.step('an edit is tinted after a rebuild', async () => {
    build('new', `\n\n${text.replace('n += 1;', 'n -= 1;')}`);
    await right.restart();
    await right.start();
    await expect(page.locator('.compare-edited')).toHaveText([/n \+= 1;/, /n -= 1;/]);
  });

  await test.step("in a side's own tab, a typed step moves that side alone", async () => {
    await page.getByRole('button', { name: 'Open the left session' }).click();
    await type('next');
    await expect(programState(page)).toContainText('sum.c:12');
    await page.keyboard.press('F10');
    await expect(programState(page)).toContainText('sum.c:13');
    expect(await lines()).toEqual([13, 4]);
  });
});
