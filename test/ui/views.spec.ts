import { expect, program, test } from './fixtures';
import { chooseFrom, expectAccessible, panel, runCommand, submit, variable } from './workbench';

test('a value is seen as a graph that follows each step, and is remembered', async ({
  app,
  box,
}) => {
  const { page, gdb } = await app.debug('views.cpp', { at: '// ready' });
  const graph = panel(page, 'graphView');
  const boxes = graph.locator('.graph-box');
  await expect(graph).toHaveCount(0);
  await chooseFrom(variable(page, 'head'), 'View as', 'Graph');
  await expect(graph).toContainText('5 nodes');
  await expect(boxes.nth(1).locator('.node-variables')).toHaveText('cursor');
  const place = await boxes.nth(1).boundingBox();

  // `head` is not a name in `bump`, whose own `at` points into the list.
  await gdb.step();
  await expect(boxes.nth(1).locator('.node-variables')).toHaveText('cursor, at');
  await gdb.finish();
  await expect(graph.locator('.changed')).toHaveText(['102']);
  expect(await boxes.nth(1).boundingBox()).toEqual(place);
  await gdb.next();
  await expect(graph.locator('.node-new')).toContainText('42');
  await expectAccessible(page, '[data-panel="graphView"]');

  const other = await box.spawn({ program: program('views.cpp') });
  const reopened = await app.open('--session', other.id);
  await expect(panel(reopened, 'graphView').getByLabel('Expression')).toHaveValue('head');
});

test('tables, images, texts and matches follow each step', async ({ app }) => {
  const { page, gdb } = await app.debug('views.cpp', { at: '// ready' });
  async function view(title: string, expression: string) {
    await runCommand(page, `Show ${title}`);
    const shown = panel(page, `${title.toLowerCase()}View`);
    await shown.getByLabel('Expression').fill(expression);
    await page.keyboard.press('Enter');
    return shown;
  }

  const table = await view('Table', 'matrix');
  await expect(table.getByRole('row').nth(2)).toHaveText('[1]22.533.5');
  await gdb.next();
  await gdb.next();
  await gdb.next();
  await expect(table.locator('.grid-changed')).toHaveText(['77']);
  await expectAccessible(page, '[data-panel="tableView"]');
  await view('Table', 'field');
  await table.getByRole('button', { name: 'Heat map' }).click();
  await table.getByRole('img', { name: 'Heat map of field' }).click();
  await expect(table.getByRole('rowheader', { name: '[300]' })).toBeVisible();

  const image = await view('Image', 'pixels');
  await expect(image).toContainText('has no width of its own');
  await image.getByRole('button', { name: 'Settings of this view' }).click();
  await submit(page, { Width: 'width', Height: '2', Stride: '3' });
  await image.locator('canvas').hover({ position: { x: 50, y: 50 } });
  await expect(image.locator('output')).toHaveText('(1, 1) 40');

  const text = await view('Text', 'log');
  await text.getByRole('button', { name: 'Search the text' }).click();
  await page.keyboard.type(':1999}');
  await page.keyboard.press('Enter');
  await expect(text.locator('.cm-line', { hasText: ':1999}' })).toBeInViewport();
  await gdb.next();
  await expect(text.getByText('the end')).toBeInViewport();

  const find = await view('Find', 'names');
  await find.getByLabel('Key or value').fill('needle');
  await page.keyboard.press('Enter');
  await expect(find.locator('.value-name')).toHaveText(['[7]']);
});
