import { expect, lineOf, sourceOf, test, typeLine } from './fixtures';

test('the panels follow pdb, whoever steps', async ({ app, box }) => {
  const script = sourceOf('orders.py');
  const pdb = await box.term({ adapter: 'pdb', command: ['python3', '-m', 'pdb', script] });
  await pdb.break(`${script}:${lineOf('orders.py', 'adding')}`);
  await pdb.continue();
  const page = await app.open('--session', pdb.id);
  const panel = (id: string) => page.locator(`[data-panel="${id}"]`);
  const marked = (text: string) => panel('source').locator('[data-line]', { hasText: text });

  await expect(marked('# adding')).toBeVisible();
  await expect(panel('stack')).toContainText('main');
  await expect(panel('locals')).toContainText('right');
  await typeLine(page, 'n');
  await expect(marked('# returning')).toBeVisible();
  await expect(panel('locals')).toContainText('total');

  await typeLine(page, 'total = 500');
  await expect(panel('locals')).toContainText('500');
  await typeLine(page, 'p total + 1');
  await expect.poll(async () => (await pdb.screen()).text.trimEnd()).toMatch(/\n501\n\(Pdb \w+\)$/);
  await pdb.locals();
  expect((await pdb.screen()).text.trimEnd()).toMatch(/\n501\n\(Pdb \w+\)$/);
  await expect(page.locator('.dv-tab', { hasText: 'Registers' })).toHaveCount(0);

  await typeLine(page, 'up');
  await panel('locals')
    .getByRole('treeitem', { name: /prices/ })
    .click();
  await page.keyboard.press('ArrowRight');
  await expect(panel('locals').getByRole('treeitem', { name: /^\[1\]/ })).toContainText('4');
});
