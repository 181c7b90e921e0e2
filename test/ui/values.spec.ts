import { at, expect, terminal, test } from './fixtures';
import {
  addWatch,
  button,
  chooseFrom,
  currentLine,
  expand,
  hoverWord,
  panel,
  programState,
  rows,
} from './workbench';
import { showPanel, sourceLine, submit, valueOf, variable } from './workbench';

test('values stay open across steps, and can be edited, formatted and copied @web', async ({
  app,
}) => {
  const { page, gdb } = await app.debug('window.c', { at: '/* move */' });
  await expand(page, 'shape');
  await expand(page, 'corner');
  await expect(valueOf(page, 'x')).toHaveText('1');
  await page.keyboard.press('F10');
  await expect(valueOf(page, 'x')).toHaveText('3');
  await expect(valueOf(page, 'x')).toHaveClass(/changed/);
  await expect(valueOf(page, 'y')).not.toHaveClass(/changed/);
  await expect(currentLine(page).locator('.inline-value')).toHaveText(['total = 0', 'i = 0']);

  await valueOf(page, 'y').dblclick();
  await page.getByLabel('New value of y').fill('255');
  await page.keyboard.press('Enter');
  await expect(valueOf(page, 'y')).toHaveText('255');
  expect(await gdb.evaluate({ expression: 'shape->corner.y' })).toMatchObject({ value: '255' });

  await chooseFrom(variable(page, 'corner'), 'Format', 'Hexadecimal');
  await expect(valueOf(page, 'y')).toHaveText('0xff');
  await chooseFrom(variable(page, 'y'), 'Copy expression');
  await panel(page, 'watch').getByLabel('Add a watch').press('Control+V');
  await expect(panel(page, 'watch').getByLabel('Add a watch')).toHaveValue('shape->corner.y');

  await chooseFrom(variable(page, 'sides'), 'View as', 'Array');
  await submit(page, { 'Number of elements': '3' });
  await expect(valueOf(page, '[2]')).toHaveText('5');

  await chooseFrom(variable(page, 'x'), 'Watch for writes');
  await expect(rows(page, 'breakpoints')).toHaveText(['shape->corner.xwhen written']);
  await page.keyboard.press('F5');
  await expect(programState(page)).toContainText('watchpoint');
  await expect(valueOf(page, 'x')).toHaveText('0x5');
});

test("a core's values are not offered for editing", async ({ app, box }) => {
  const { page, gdb } = await app.debug('window.c', { at: '/* move */' });
  const offered = async () => {
    await variable(page, 'total').click({ button: 'right' });
    await expect(page.locator('.menu-item', { hasText: 'Copy expression' })).toBeVisible();
    const labels = await page.locator('.menu-item').allTextContents();
    await page.keyboard.press('Escape');
    return labels.join();
  };
  expect(await offered()).toContain('Edit value');
  await gdb.command({ text: `generate-core-file ${box.dir}/core` });
  await gdb.kill();
  await gdb.openCore({ path: `${box.dir}/core` });
  await expect(page.locator('.status-bar')).toContainText('core file');
  await expect.poll(offered).not.toContain('Edit value');
});

test('a local that is not set yet does not pass for a value', async ({ app }) => {
  const { page } = await app.debug('tour.c', { at: 'SECOND' });
  await expect(valueOf(page, 'x')).toHaveAttribute('title', /Not set yet/);
  await expect(currentLine(page).locator('.inline-value')).toHaveText([/^corner = /]);
  await page.keyboard.press('F10');
  await expect(valueOf(page, 'x')).toHaveText('3');
  await expect(valueOf(page, 'x')).not.toHaveClass(/unavailable/);
});

test('hovers and watches have no side effects, and arrays and watches can be plotted', async ({
  app,
}) => {
  const { page, gdb } = await app.debug('window.c', { at: '/* add */' });
  await hoverWord(sourceLine(page, '/* move */'), 'corner');
  await expect(page.locator('.value-hover').getByRole('treeitem')).toHaveText([
    /shape->corner/,
    /x3/,
    /y2/,
  ]);

  await addWatch(page, 'total');
  await addWatch(page, 'total = 99');
  await expect(valueOf(page, 'total = 99', 'watch')).toHaveClass(/value-unavailable/);
  await expect(valueOf(page, 'total', 'watch')).toHaveText('0');
  await variable(page, 'total = 99', 'watch').click();
  await page.keyboard.press('Delete');
  await expect(rows(page, 'watch')).toHaveCount(1);

  await gdb.break({ location: at('window.c', '/* square */') });
  for (const total of ['0', '1', '5']) {
    await gdb.continue();
    await expect(valueOf(page, 'total', 'watch')).toHaveText(total);
  }
  await chooseFrom(variable(page, 'total', 'watch'), 'Plot over stops');
  await expect(panel(page, 'plot').getByRole('status')).toHaveText('at stop 4 = 5');

  await showPanel(page, 'Globals');
  await panel(page, 'globals').getByLabel('Filter globals').fill('squ');
  await expect(rows(page, 'globals')).toHaveCount(1);
  await chooseFrom(variable(page, 'squares', 'globals'), 'Plot elements');
  const plot = page.getByRole('group', { name: 'Plot of squares' });
  for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'ArrowRight']) await plot.press(key);
  await expect(plot.getByRole('status')).toHaveText('[3] = 0');
  await button(page, 'Step over').click();
  await expect(plot.getByRole('status')).toHaveText('[3] = 9');

  const reopened = await app.open();
  await showPanel(reopened, 'Watches');
  await expect(valueOf(reopened, 'total', 'watch')).toHaveText('5');
});

test('values are exact, an unreadable one fails alone, and a million elements page', async ({
  app,
}) => {
  const { page } = await app.debug('values.c', { at: '/* ready */' });
  await app.window.resize({ width: 1280, height: 1100 });
  await expect(valueOf(page, 'big')).toHaveText('9007199254740993');
  await expect(valueOf(page, 'nothing')).toContainText('nan');
  await expect(valueOf(page, 'wild')).toHaveClass(/value-unavailable/);
  await expect(valueOf(page, 'shadowed')).toHaveText(['2', '1']);

  await addWatch(page, 'million');
  await expand(page, 'million', 'watch');
  const tree = page.getByRole('tree', { name: 'Watches' });
  for (const range of ['[990000 … 999999]', '[999900 … 999999]']) {
    await expect(rows(page, 'watch').nth(2)).toBeVisible();
    await tree.press('End');
    await expect(rows(page, 'watch').last()).toHaveText(range);
    await tree.press('ArrowRight');
  }
  await expect(panel(page, 'watch').getByLabel('Loading')).toHaveCount(0);
  await tree.press('End');
  await expect(valueOf(page, '[999999]', 'watch')).toHaveText('42');
  expect(await rows(page, 'watch').count()).toBeLessThan(50);
});

test('markup in strings, symbols and output is shown as text', async ({ app }) => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  const { page } = await app.debug('window.c', { at: '/* markup */', name: '<b>name</b>' });
  await expect(valueOf(page, 'markup')).toContainText(markup);
  await expect(sourceLine(page, 'const char *markup')).toContainText(markup);
  await expect(sourceLine(page, 'puts(markup)').locator('.inline-value')).toContainText('<img');
  await expect(rows(page, 'stack').first()).toContainText('<img/src=x/onerror=alert(1)>');
  await expect(terminal(page, 'program')).toContainText(markup);
  await expect(page.getByRole('navigation')).toContainText('<b>name</b>');
  await expect(page.locator('img[src], b')).toHaveCount(0);
});
