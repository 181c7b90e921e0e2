import { expect, test } from './fixtures';
import { button, rows, session, showPanel } from './workbench';

const flags = ['-w', '-pthread', '-O0'];

test('a crash gets a card with the next step, and its stack is folded', async ({ app }) => {
  const { page, gdb } = await app.debug('failures.c', { args: ['recurse'], flags });
  const card = session(page).getByRole('region', { name: 'Finding' });
  await button(page, 'Run').click();
  await expect(rows(page, 'stack')).toHaveText([/overflow/, /overflow/, /The same calls/]);

  await gdb.configure({ args: ['assertion'] });
  await gdb.run();
  await rows(page, 'stack').filter({ hasText: 'library frames' }).click();
  await expect(rows(page, 'stack').filter({ hasText: 'abort' })).toBeVisible();

  await gdb.configure({ args: ['null'] });
  await gdb.run();
  await expect(card).toContainText('head->next is a null pointer');
  await card.getByRole('button', { name: 'Who wrote head->next?' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Run it again' }).click();
  await expect(session(page).getByText('head->next was never written')).toBeVisible();

  await gdb.configure({ args: ['twice'] });
  await gdb.run();
  await card.getByRole('button', { name: 'Restart under valgrind' }).click();
  await expect(card).toContainText('Invalid free()');
  await card.getByRole('button', { name: 'Callers (freed)' }).click();
  await card.getByRole('button', { name: /from main/ }).click();
  await expect(session(page).getByText('CASE(joined)')).toBeVisible();
  await expect(button(page, 'Restart')).toBeEnabled();
});

test('Threads shows who waits on whom', async ({ app }) => {
  const { page, gdb } = await app.debug('failures.cpp', { args: ['deadlock'], flags });
  await gdb.run({ timeout: 0 });
  await expect(async () => {
    await gdb.interrupt();
    // The two may be stuck before `main` has come to wait for them.
    const { waits } = await gdb.waits();
    if (waits.length < 3) await gdb.continue({ timeout: 0 });
    expect(waits).toHaveLength(3);
  }).toPass();
  expect((await gdb.diagnose()).finding?.kind).toBe('deadlock');
  const card = session(page).getByRole('region', { name: 'Finding' });
  await card.getByRole('button', { name: /thread 3 waits/ }).click();
  await expect(rows(page, 'stack').and(page.locator('[aria-current="true"]'))).toContainText(
    'cross',
  );
  await showPanel(page, 'Threads');
  await expect(rows(page, 'threads')).toHaveText([/pid/, /joins 2/, /waits on 3/, /waits on 2/]);
});
