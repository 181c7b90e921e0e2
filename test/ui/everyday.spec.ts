import { join } from 'node:path';
import { compile, expect, test, typeLine } from './fixtures';
import {
  banner,
  button,
  chooseFrom,
  clickLine,
  currentLine,
  hoverWord,
  panel,
  programState,
  rows,
  showPanel,
  sourceLine,
  toasts,
  variable,
} from './workbench';

const LINES = [
  'int square(int x) {',
  '  int result = x * x;',
  '  return result;',
  '}',
  'int main(void) {',
  '  int result = 71;',
  '  double wave[] = {1, 2, 0.0 / 0, 4, 1.0 / 0};',
  `  char text[] = "${'long '.repeat(99)}end";`,
  '',
  '  result += square(3);',
  '  result *= 2;',
  '  result -= 1;',
  '  for (;;) sleep(9);',
  '}',
];

test('breakpoints survive slips, edits and reopening', async ({ app, box }) => {
  const build = (lines: string[]) =>
    compile(box.write('day.c', lines.join('\n')), join(box.dir, 'day'), ['-include', 'unistd.h']);
  let page = await app.open('--no-init', build(LINES));
  const listed = (...texts: RegExp[]) => expect(rows(page, 'breakpoints')).toHaveText(texts);
  const enabled = () =>
    rows(page, 'breakpoints')
      .getByRole('checkbox')
      .evaluateAll((boxes) => boxes.map((each) => each.ariaChecked).join());

  await test.step('a click beside a blank line turns one on and off', async () => {
    for (const expected of [[/day.c:10/], [], [/day.c:10/]]) {
      await clickLine(page, 9);
      await listed(...expected);
    }
  });

  await test.step('disabling and deleting all can be taken back', async () => {
    await clickLine(page, 12);
    await rows(page, 'breakpoints').nth(1).getByRole('checkbox').click();
    await expect.poll(enabled).toBe('true,false');
    for (const expected of ['false,false', 'true,false']) {
      await button(page, 'Disable all breakpoints').click();
      await expect.poll(enabled).toBe(expected);
    }
    await button(page, 'Delete all breakpoints').click();
    await listed();
    await toasts(page).getByRole('button', { name: 'Undo' }).click();
    await expect.poll(enabled).toBe('true,false');
  });

  await test.step('on reopening they have followed their lines, or are unbound', async () => {
    await box.drive('stop');
    build(['', '', ...LINES.filter((line) => !line.includes('-= 1'))]);
    page = await app.open('--no-init', join(box.dir, 'day'));
    await listed(/day.c:12/, /day.c:12unboundIts line is no longer in day.c/);
    await page.keyboard.press('F5');
    await expect(currentLine(page)).toContainText('square(3)');
  });
});

test('what is on screen is true', async ({ app, box }) => {
  const source = box.write('day.c', LINES.join('\n'));
  const { page } = await app.debug(source, {
    at: 'return result',
    flags: ['-include', 'unistd.h'],
  });

  await test.step('a hover is of the variable at that line', async () => {
    await hoverWord(sourceLine(page, 'int result = 71'), 'result');
    await expect(page.locator('.value-hover')).toContainText('71');
  });

  await test.step('after a reload the stop is where it was, whatever is selected', async () => {
    await typeLine(page, 'up');
    await expect(variable(page, 'wave')).toBeVisible();
    await page.reload();
    await expect(variable(page, 'wave')).toBeVisible();
    await expect(programState(page)).toContainText('in square at day.c:3');
    await typeLine(page, 'down');
    await expect(variable(page, 'x')).toBeVisible();
    await button(page, 'Step out').click();
    await expect(programState(page)).toContainText('returned 9');
  });

  await test.step('a long string is copied whole, and a plot has gaps', async () => {
    await chooseFrom(variable(page, 'text'), 'Copy value');
    await expect(toasts(page)).toContainText('Copied.');
    const input = panel(page, 'watch').getByLabel('Add a watch');
    await input.press('Control+V');
    await expect(input).toHaveValue(`"${'long '.repeat(99)}end"`);
    await chooseFrom(variable(page, 'wave'), 'Plot elements');
    await expect(panel(page, 'plot').locator('.chart-gap')).toHaveCount(2);
    await expect(panel(page, 'plot').locator('polyline')).toHaveCount(2);
  });

  await test.step('a double click on a register only edits it', async () => {
    await showPanel(page, 'Registers');
    await rows(page, 'registers').filter({ hasText: /^rbp/ }).getByRole('link').dblclick();
    await page.getByLabel('Value of rbp').press('Escape');
    await expect(panel(page, 'memory')).toBeHidden();
  });

  await test.step('a typed command tells of a failed condition, and of a watched value', async () => {
    await typeLine(page, 'break 11 if *(int *) 8');
    await typeLine(page, 'continue');
    await expect(banner(page)).toContainText(/condition of breakpoint \d failed/);
    await typeLine(page, 'clear 11');
    await typeLine(page, 'watch result');
    await typeLine(page, 'continue');
    await expect(programState(page)).toContainText('result: 80 -> 160');
    await expect(banner(page)).toHaveCount(0);
  });

  await test.step('threads show their ids', async () => {
    await showPanel(page, 'Threads');
    await expect(rows(page, 'threads').last()).toContainText(/tid \d+/);
  });

  await test.step('a detach is told', async () => {
    const { programPid } = await (await box.connect()).info();
    await typeLine(page, 'detach');
    await expect(programState(page)).toHaveText(
      `Detached from process ${programPid}, which runs on.`,
    );
    await expect(button(page, 'Run a new copy')).toBeVisible();
    process.kill(programPid!, 'SIGKILL');
  });
});
