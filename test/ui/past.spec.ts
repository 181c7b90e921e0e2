import { at, expect, program, test } from './fixtures';
import {
  button,
  chooseFrom,
  currentLine,
  expand,
  expectAccessible,
  hoverWord,
  panel,
  programState,
  rows,
  session,
  showPanel,
  valueOf,
  variable,
} from './workbench';

const flags = ['-w', '-pthread'];

test('"Who wrote this?" asks once, lists the writes, and goes back to one @web', async ({
  app,
}) => {
  const { page } = await app.debug('past.c', { at: '// CRASH', args: ['crash'], flags });
  await expect(session(page).getByRole('tab', { name: 'Writes' })).toHaveCount(0);
  await expand(page, 'head');
  await chooseFrom(variable(page, 'next'), 'Who wrote this?');
  await expect(page.getByRole('dialog')).toContainText('write its files and use the network again');
  await page.getByRole('dialog').getByRole('button', { name: 'Run it again' }).click();
  await expect(rows(page, 'writes')).toHaveText([/became 0x0.*in stray/, /was 0x0.*in crash/]);
  await rows(page, 'writes')
    .first()
    .click({ position: { x: 20, y: 5 } });
  await expect(rows(page, 'writes')).toHaveText([/became/, /^stray/, /^crash/, /^main/, /became/]);
  await expect(panel(page, 'source').locator('.cm-activeLine')).toContainText('STRAY');
  await expectAccessible(page, '[data-panel="writes"]');

  await rows(page, 'writes').first().getByRole('button', { name: 'Go back here' }).click();
  await expect(currentLine(page)).toContainText('STRAY');
  await expect(programState(page)).toContainText('head->next: 0x');
  await expect(panel(page, 'writes')).toContainText('As of stop');
});

test('the back buttons and the Timeline go back in time', async ({ app }) => {
  const { page, gdb } = await app.debug('past.c', { at: '// HOT', args: ['hot', '5'], flags });
  await gdb.next({ count: 6 });
  await expect(valueOf(page, 'i')).toHaveText('2');
  await button(page, 'Step back over').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await expect(currentLine(page)).toContainText('HOT');
  await button(page, 'Step back over').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Run it again' }).click();
  await expect(currentLine(page)).toContainText('LOOP');
  await expect(valueOf(page, 'i')).toHaveText('1');

  await showPanel(page, 'Timeline');
  await rows(page, 'timeline').first().click();
  await button(page, 'Go back here').click();
  await expect(programState(page)).toContainText('Paused');
  await expect(valueOf(page, 'i')).toHaveText('0');
  expect((await gdb.evaluate('i')).value).toBe('0');
});

test('a search shows its progress, and can be cancelled', async ({ app }) => {
  const options = { at: '// AFTER', args: ['hot', '2000000000'], flags };
  const { page } = await app.debug('past.c', options);
  await button(page, 'Step back over').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Run it again' }).click();
  await expect(page.locator('.rerun-progress')).toContainText('Running the program again');
  await button(page, 'Cancel').click();
  await expect(programState(page)).toContainText('Paused');
  await page.keyboard.press('F10');
  await expect(currentLine(page)).toContainText('done();');
});

test('a repeatable launch, and "Who wrote" in the source and in Memory', async ({ app }) => {
  const page = await app.open();
  await page.getByLabel('Program', { exact: true }).fill(program('past.c', flags));
  await page.getByLabel('Arguments').fill('noisy');
  await page.getByLabel('Repeatable').check();
  await page.getByRole('button', { name: 'Start debugging' }).click();
  await expect(programState(page)).toContainText('Ready');
  const gdb = await app.box.connect();
  await gdb.runTo(at('past.c', 'drew'));

  const word = await hoverWord(currentLine(page), 'total');
  await page.mouse.click(word.x, word.y, { button: 'right' });
  await page.locator('.menu-item', { hasText: 'Who wrote total?' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Run it again' }).click();
  await expect(rows(page, 'writes')).toHaveText([/became \d+ \(was 0\).*in noisy/]);

  await chooseFrom(variable(page, 'seed'), 'Show in memory');
  await chooseFrom(panel(page, 'memory').locator('.hex-selected').first(), 'Who wrote this?');
  await expect(rows(page, 'writes').first()).toContainText('by a system call in getrandom');
});
