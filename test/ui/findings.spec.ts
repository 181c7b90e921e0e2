import { expect, test } from './fixtures';
import { button, rows, session, showPanel } from './workbench';

const flags = ['-O0', '-w', '-pthread'];

test('a crash gets a card, with the next step as one action', async ({ app }) => {
  const { page } = await app.debug('failures.cpp', { args: ['null'], flags });
  await button(page, 'Run').click();
  const card = session(page).getByRole('region', { name: 'Finding' });
  await expect(card).toContainText('`head->next` is a null pointer');
  await card.getByRole('button', { name: 'Who wrote head->next?' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Run it again' }).click();
  await expect(session(page).getByText('head->next was never written')).toBeVisible();
});

test('Threads shows who waits on whom', async ({ app }) => {
  const { page, gdb } = await app.debug('failures.cpp', { args: ['deadlock'], flags });
  await gdb.run({ timeout: 0 });
  await expect(async () => {
    await gdb.interrupt();
    const { finding } = await gdb.diagnose();
    if (!finding) await gdb.continue({ timeout: 0 });
    expect(finding?.kind).toBe('deadlock');
  }).toPass();
  await expect(session(page).getByRole('region', { name: 'Finding' })).toContainText('Deadlock');
  await showPanel(page, 'Threads');
  await expect(rows(page, 'threads')).toHaveText([/pid/, /waits on 2/, /waits on 3/, /waits on 2/]);
});
