import { expect, lineOf, program, terminal, test, typeLine } from './fixtures';
import {
  addWatch,
  banner,
  button,
  chooseFrom,
  clickLine,
  currentLine,
  dot,
  expand,
  expectAccessible,
  lineNumber,
  panel,
} from './workbench';
import { programState, rows, runCommand, session, showPanel, valueOf, variable } from './workbench';

test('sessions appear as tabs with their state, and go side by side', async ({ app, box }) => {
  const { page } = await app.debug('window.c', { at: '/* counting */', name: 'first' });
  const second = await box.spawn({ program: program('window.c'), name: 'second' });
  const tabs = page.getByRole('navigation', { name: 'Sessions' }).getByRole('listitem');
  await expect(tabs).toHaveText(['first paused', 'second ready']);
  await second.start();
  await expect(tabs).toHaveText(['first paused', 'second paused']);

  await page.getByRole('button', { name: 'Side by side' }).click();
  const states = page.getByRole('status', { name: 'Program state' });
  await expect(states).toHaveText([/in count/, /in main/]);
  await expect(currentLine(page)).toBeInViewport();
  await states.nth(1).click();
  await page.keyboard.press('F10');
  await expect(states).toContainText([
    `:${lineOf('window.c', '/* counting */')}`,
    `:${lineOf('window.c', 'int sides[]')}`,
  ]);

  await page.getByRole('button', { name: 'Close second' }).click();
  await page.getByRole('button', { name: 'End session' }).click();
  await expect(tabs).toHaveText(['first paused']);
  await expect(currentLine(page)).toContainText('/* counting */');
});

test('layout, theme and zoom are remembered, and the layout can be reset', async ({ app }) => {
  let { page } = await app.debug('window.c', { at: '/* counting */' });
  const tab = (name: string) => session(page).getByRole('tab', { name });
  await chooseFrom(tab('Globals'), 'Close Globals');
  await chooseFrom(tab('Timeline'), 'Split off', 'Below');
  await runCommand(page, 'Switch between light and dark');
  const theme = await page.locator('html').getAttribute('data-theme');
  await page.keyboard.press('Control+=');
  await expect(currentLine(page)).toHaveCSS('font-size', '13px');

  page = await app.open();
  await expect(page.locator('html')).toHaveAttribute('data-theme', theme!);
  await expect(currentLine(page)).toHaveCSS('font-size', '13px');
  await expect(panel(page, 'timeline')).toBeVisible();
  await expect(panel(page, 'breakpoints')).toBeVisible();
  await expect(tab('Globals')).toHaveCount(0);

  await runCommand(page, 'Reset layout');
  await expect(tab('Globals')).toBeVisible();
  await expect(panel(page, 'timeline')).toBeHidden();
  await expect(currentLine(page)).toBeInViewport();
});

test('the keyboard alone sets a breakpoint, runs, and edits a value', async ({ app }) => {
  const { page, gdb } = await app.debug('window.c');
  await expect(lineNumber(page, lineOf('window.c', 'int main('))).toBeVisible();
  await runCommand(page, 'Show Source');
  await expect(panel(page, 'source').getByRole('textbox')).toBeFocused();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'F9']) await page.keyboard.press(key);
  await expect(dot(page, lineOf('window.c', '/* call */'))).toBeVisible();
  await page.keyboard.press('F5');
  await expect(variable(page, 'argc')).toBeVisible();

  await page.keyboard.press('F6');
  await page.keyboard.press('F6');
  await expect(page.getByRole('tree', { name: 'Locals' })).toBeFocused();
  for (const key of ['Home', 'F2', '7', 'Enter']) await page.keyboard.press(key);
  await expect(valueOf(page, 'argc')).toHaveText('7');
  expect(await gdb.evaluate({ expression: 'argc' })).toMatchObject({ value: '7' });

  await page.keyboard.press('F11');
  await expect(programState(page)).toContainText('in measure');
  await page.keyboard.press('Shift+F11');
  await expect(programState(page)).toContainText('in main');
});

test('panels, menus and dialogs pass axe in both themes', async ({ app }) => {
  test.slow();
  const { page } = await app.debug('window.c', { at: '/* move */' });
  await expand(page, 'shape');
  await addWatch(page, 'total');
  await clickLine(page, lineOf('window.c', '/* add */'));
  await page.keyboard.press('F5');
  await expect(programState(page)).toContainText('breakpoint');
  await variable(page, 'total', 'watch').click({ button: 'right' });
  await expectAccessible(page);

  await page.getByRole('menuitem', { name: 'Plot over stops' }).click();
  for (const title of ['Threads', 'Timeline', 'Globals']) await showPanel(page, title);
  await expect(rows(page, 'globals').first()).toBeVisible();
  await expectAccessible(
    page,
    '[data-panel="plot"], [data-panel="threads"], [data-panel="timeline"], [data-panel="globals"]',
  );

  await page.keyboard.press('F1');
  await expectAccessible(page, '.modal');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+B');
  await expect(page.getByLabel('Location')).toBeFocused();
  await expectAccessible(page, '.modal');
});

test('banners tell of a question, of control, and of a death that restart undoes', async ({
  app,
  box,
}) => {
  const { page, gdb } = await app.debug('window.c', { at: '/* counting */' });
  await clickLine(page, lineOf('window.c', '/* counted */'));
  await typeLine(page, 'run');
  await expect(banner(page)).toContainText('asking a question');
  await button(page, 'No').click();
  await expect(terminal(page)).toContainText('Program not restarted');
  await expect(banner(page)).toHaveCount(0);

  const agent = await box.connect(gdb.id, { author: { kind: 'agent', name: 'robot' } });
  await agent.next();
  const people = page.getByRole('group', { name: 'Connected clients' });
  await expect(people).toContainText('robot');
  await button(page, 'Take control').click();
  await expect(banner(page)).toContainText('You have control');
  await expect(agent.next()).rejects.toMatchObject({ code: 'controlled' });
  await button(page, 'Step over').click();
  await expect(valueOf(page, 'n')).toHaveText('1');
  await button(page, 'Release control').click();
  await expect(banner(page)).toHaveCount(0);

  const { debuggerPid } = await gdb.info();
  const endless = agent.command({ text: 'call (int) pause()' }).catch((error) => error);
  await expect(people).toContainText('robot is running call (int) pause()');
  process.kill(debuggerPid, 'SIGKILL');
  expect(await endless).toMatchObject({ code: 'failed' });
  await expect(banner(page)).toContainText('gdb died');
  await expect(banner(page)).toContainText('call (int) pause()');
  await expect(panel(page, 'locals')).toHaveText('The debugger is gone');

  await button(page, 'Restart gdb').click();
  await expect(programState(page)).toContainText('Ready');
  await expect(rows(page, 'breakpoints')).toHaveCount(1);
  await button(page, 'Run').click();
  await expect(currentLine(page)).toContainText('/* counted */');
  await expect(valueOf(page, 'n')).toHaveText('10');
  await expect(banner(page)).toHaveCount(0);
});

test('a session shows only what it supports', async ({ app, box }) => {
  await box.term({ command: ['sh'], name: 'plain' });
  const page = await app.open();
  await expect(session(page).getByRole('tab')).toHaveCount(1);
  await expect(session(page).getByRole('toolbar')).toHaveCount(0);

  const script = box.write(
    'script.py',
    'def twice(n):\n    return n * 2\n\nanswer = twice(21)\nprint(answer)\n',
  );
  await box.term({ command: ['python3', '-m', 'pdb', script], adapter: 'pdb', name: 'python' });
  await page.getByRole('button', { name: /^python/ }).click();
  await expect(currentLine(page).locator('.syntax-keyword')).toHaveText('def');
  await clickLine(page, 2);
  await expect(dot(page, 2)).toBeVisible();
  await button(page, 'Continue').click();
  await expect(currentLine(page)).toContainText('return n * 2');
  await expect(rows(page, 'stack').first()).toContainText('twice');
  await expect(session(page).getByRole('tab', { name: 'Threads' })).toHaveCount(0);
  await expect(button(page, 'Step over an instruction')).toHaveCount(0);
});
