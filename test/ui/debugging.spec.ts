import { join } from 'node:path';
import { at, expect, lineOf, program, ROOT, terminal, test, typeLine } from './fixtures';
import {
  addWatch,
  banner,
  button,
  chooseFrom,
  clickLine,
  currentLine,
  dot,
  expand,
  panel,
  programState,
  rows,
  scrollToLine,
} from './workbench';
import { runCommand, showPanel, sourceLine, submit, toasts, valueOf, variable } from './workbench';

const line = (marker: string) => lineOf('window.c', `/* ${marker} */`);

test('mouse, pane and shell drive one session, and the panels follow @web', async ({
  app,
  box,
}) => {
  const { page } = await app.debug('window.c');
  await expect(sourceLine(page, 'int main(')).toBeInViewport();

  await clickLine(page, line('call'));
  await expect(dot(page, line('call'))).toBeVisible();
  await button(page, 'Run').click();
  await expect(currentLine(page)).toContainText('/* call */');
  await expect(programState(page)).toHaveText(
    `Paused in main at window.c:${line('call')} · breakpoint 1`,
  );

  await button(page, 'Step into').click();
  await expect(rows(page, 'stack')).toHaveText([/measure/, /main/]);
  await rows(page, 'stack').nth(1).click();
  await expand(page, 'box');
  await expand(page, 'corner');
  await expect(valueOf(page, 'y')).toHaveText('2');
  await rows(page, 'stack').first().click();
  await expect(variable(page, 'shape')).toBeVisible();

  await typeLine(page, 'up');
  await expect(rows(page, 'stack').nth(1)).toHaveAttribute('aria-current', 'true');
  await expect(panel(page, 'source').locator('.cm-line.line-caller')).toContainText('/* call */');
  await typeLine(page, 'set var box.corner.y = 41');
  await expect(valueOf(page, 'y')).toHaveText('41');
  await typeLine(page, 'down');
  await expect(variable(page, 'shape')).toBeVisible();

  expect(await box.drive('next')).toMatchObject({ status: 0 });
  await expect(currentLine(page)).toContainText('/* loop */');
  await expect(terminal(page)).toContainText('(gdb) next');

  await button(page, 'Step out').click();
  await expect(valueOf(page, '(returned)')).toHaveText('143');
  await button(page, 'Continue').click();
  await expect(programState(page)).toHaveText('Exited · exit code 0');
  await expect(panel(page, 'locals')).toHaveText('The program has ended');
  await expect(currentLine(page)).toHaveCount(0);
});

test("the example's bug can be found by mouse alone", async ({ app }) => {
  const example = join(ROOT, 'examples/inventory.c');
  const page = await app.open('--no-init', program(example));
  await button(page, 'Run').click();
  await expect(terminal(page, 'program')).toContainText('MISMATCH');

  const scroller = panel(page, 'source').locator('.cm-scroller');
  const scrolled = () => scroller.evaluate(({ scrollTop }) => scrollTop);
  await scroller.hover();
  const before = await scrolled();
  await page.mouse.wheel(0, -300);
  await expect.poll(scrolled).toBe(before - 300);
  await clickLine(page, lineOf(example, 'remaining = ordered - taken'));
  await button(page, 'Run').click();
  await expect(valueOf(page, 'name')).toContainText('"bolt"');
  await button(page, 'Continue').click();
  await expect(valueOf(page, 'taken')).toHaveText('10');
  await button(page, 'Continue').click();
  await expect(valueOf(page, 'taken')).toHaveText('8');
  await expect(valueOf(page, 'remaining')).toHaveText('8');

  // The last 8 were taken, so nothing should remain.
  await button(page, 'Step over').click();
  await expect(valueOf(page, 'remaining')).toHaveText('10');
  await expect(valueOf(page, 'remaining')).toHaveClass(/changed/);
});

test('quick steps are all taken, and can be taken back', async ({ app }) => {
  const { page } = await app.debug('window.c', { at: '/* counting */' });
  await expect(currentLine(page)).toContainText('/* counting */');
  await button(page, 'Record, to step backwards').click();
  await expect(button(page, 'Step back over')).toBeVisible();

  await page.evaluate(() => {
    for (let i = 0; i < 11; i++) window.dispatchEvent(new KeyboardEvent('keydown', { key: 'F10' }));
  });
  await expect(currentLine(page)).toContainText('/* counted */');
  await expect(valueOf(page, 'n')).toHaveText('10');

  await button(page, 'Step back over').click();
  await page.keyboard.press('Control+Shift+F10');
  await expect(valueOf(page, 'n')).toHaveText('8');
  await expect(toasts(page)).toHaveCount(0);
});

test('a running program dims its values, pauses, and shows its threads', async ({ app }) => {
  const { page } = await app.debug('window.c', { at: '/* threaded */', args: ['spin'] });
  await showPanel(page, 'Threads');
  await expect(rows(page, 'threads')).toHaveText([/window.*pid \d+/, /^1main/, /^2worker:/]);
  await rows(page, 'threads').nth(2).click();
  await expect(variable(page, 'unused')).toBeVisible();
  await rows(page, 'threads').nth(1).click();
  await expect(valueOf(page, 'area')).toHaveText('153');

  await page.keyboard.press('F5');
  await expect(programState(page)).toHaveText('Running');
  await expect(panel(page, 'locals').locator('[data-stale="true"]')).toHaveCSS('opacity', '0.45');
  await expect(currentLine(page)).toHaveCount(0);
  await expect(button(page, 'Step over')).toBeDisabled();
  // The stop can show before the answer to `continue` has come, and F5 must not be lost then.
  for (let round = 0; round < 5; round++) {
    const pressed = programState(page).evaluate(async (state) => {
      while (!state.textContent!.includes('interrupt'))
        await new Promise((changed) =>
          new MutationObserver(changed).observe(state, { childList: true, subtree: true }),
        );
      document.body.dispatchEvent(
        new KeyboardEvent('keydown', { key: 'F5', code: 'F5', bubbles: true }),
      );
    });
    await button(page, 'Pause').click();
    await pressed;
    await expect(programState(page)).toHaveText('Running');
  }
  await page.keyboard.press('Shift+F5');
  await expect(button(page, 'Run')).toBeEnabled();
  await expect(toasts(page)).toHaveCount(0);
});

test('a deep stack comes a page at a time', async ({ app }) => {
  const { page, gdb } = await app.debug('window.c');
  await gdb.break({ location: at('window.c', '/* bottom */'), condition: 'depth == 0' });
  await gdb.run();
  const stack = page.getByRole('grid', { name: 'Call stack' });
  await expect(rows(page, 'stack').first()).toContainText('descend');
  expect(Number(await stack.getAttribute('aria-rowcount'))).toBeLessThan(200);
  await expect(async () => {
    await stack.press('End');
    await expect(rows(page, 'stack').last()).toHaveText(/^501main/, { timeout: 200 });
  }).toPass({ intervals: [0] });
  await stack.press('End');
  await stack.press('Enter');
  await expect(valueOf(page, 'area')).toHaveText('153');
});

test('breakpoints slide, take conditions, log, and can be of any kind', async ({ app }) => {
  const { page, gdb } = await app.debug('window.c', { at: 'int total = 0' });
  await clickLine(page, line('loop') - 1);
  await expect(dot(page, line('loop'))).toBeVisible();
  await expect(dot(page, line('loop') - 1)).toHaveCount(0);
  await clickLine(page, line('loop'));
  await expect(panel(page, 'breakpoints')).toContainText('No breakpoints');

  await chooseFrom(await scrollToLine(page, line('square')), 'Add logpoint');
  await submit(page, { Message: 'i is {i}' });
  await chooseFrom(await scrollToLine(page, line('add')), 'Add condition');
  await submit(page, { Condition: 'nonsense > 1' });
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('nonsense');
  await submit(page, { Condition: 'i % 2 == 1' });
  await expect(rows(page, 'breakpoints')).toHaveText([/log i is \{i\}/, /if i % 2 == 1/]);
  await page.keyboard.press('F5');
  await expect(valueOf(page, 'i')).toHaveText('1');
  await expect(terminal(page)).toContainText('i is 1');

  await chooseFrom(rows(page, 'breakpoints').nth(1), 'Edit breakpoint');
  await submit(page, { Condition: '', 'Hits to skip': '2' });
  await expect(rows(page, 'breakpoints').nth(1)).toContainText('skip 2');
  await page.keyboard.press('F5');
  await expect(valueOf(page, 'i')).toHaveText('4');

  await rows(page, 'breakpoints').nth(1).getByRole('checkbox').click();
  await expect(dot(page, line('add'))).toHaveClass(/dot-disabled/);
  await chooseFrom(sourceLine(page, '/* measured */'), 'Run to this line');
  await expect(currentLine(page)).toContainText('/* measured */');

  await button(page, 'Delete all breakpoints').click();
  for (const [kind, fields] of [
    ['Breakpoint', { Location: 'count' }],
    ['Watchpoint', { Expression: 'spinning' }],
    ['Catchpoint', {}],
  ] as const) {
    await button(page, 'Add').click();
    await page.getByRole('menuitem', { name: kind }).click();
    if (kind === 'Catchpoint') await page.getByLabel('Stop when').selectOption('fork');
    await submit(page, fields);
    await expect(page.getByRole('dialog')).toHaveCount(0);
  }
  await expect(rows(page, 'breakpoints')).toHaveText([
    /window\.c:\d+count/,
    /spinning/,
    /catch fork/,
  ]);
  expect((await gdb.breakpoints()).breakpoints.map(({ kind }) => kind)).toEqual([
    'breakpoint',
    'watchpoint',
    'catchpoint',
  ]);
});

test('the timeline says who caused each stop, and shows one as past', async ({ app }) => {
  const { page, gdb } = await app.debug('window.c', { at: '/* counting */' });
  await button(page, 'Step over').click();
  await expect(valueOf(page, 'n')).toHaveText('0');
  await typeLine(page, 'next');
  await expect(valueOf(page, 'n')).toHaveText('1');
  await gdb.next();
  await expect(valueOf(page, 'n')).toHaveText('2');

  await showPanel(page, 'Timeline');
  for (const [index, author] of ['script', 'window', 'terminal', 'script'].entries()) {
    await expect(rows(page, 'timeline').nth(index).getByRole('img')).toHaveAccessibleName(author);
  }
  await rows(page, 'timeline').nth(1).click();
  await expect(banner(page)).toContainText('You are looking at the past');
  await expect(valueOf(page, 'n')).toHaveText('0');
  await expect(panel(page, 'source').locator('.cm-line.line-past')).toHaveAttribute(
    'data-line',
    String(line('counting') + 1),
  );
  await expect(currentLine(page)).toHaveCount(0);
  await showPanel(page, 'Globals');
  await expect(panel(page, 'globals')).toContainText('Not captured at this stop');

  await showPanel(page, 'Locals');
  await button(page, 'Back to the present').click();
  await expect(valueOf(page, 'n')).toHaveText('2');
  await expect(banner(page)).toHaveCount(0);
});

test('a past stop keeps the rows that were open, and no others', async ({ app }) => {
  const { page, gdb } = await app.debug('window.c', { at: '/* move */' });
  await expand(page, 'shape');
  await expand(page, 'corner');
  await expect(valueOf(page, 'x')).toHaveText('1');
  await gdb.setValue({ expression: 'shape->corner.x', value: '40' });
  await expect(valueOf(page, 'x')).toHaveText('40');
  await gdb.next();
  await expect(valueOf(page, 'x')).toHaveText('42');
  await showPanel(page, 'Timeline');
  await rows(page, 'timeline').first().click();
  await expect(valueOf(page, 'x')).toHaveText('1');
  await expand(page, 'sides');
  await expect(panel(page, 'locals')).toContainText('Not captured at this stop');
});

test('other arguments restart the program, and a failed assert leads back to its line', async ({
  app,
  box,
}) => {
  const text =
    '#include <assert.h>\nint main(int argc, char **argv) {\n  assert(argc < 3);\n  return *(int *)0;\n}\n';
  const { page, gdb } = await app.debug(box.write('fails.c', text));
  await button(page, 'Run').click();
  await expect(panel(page, 'source').locator('.cm-line.line-crash')).toContainText('return');

  await runCommand(page, 'Run with other arguments');
  await submit(page, { Arguments: `one 'and two'` });
  await button(page, 'Go to fails.c:3').click();
  await expect(panel(page, 'source').locator('.cm-line.line-caller')).toBeVisible();
  await expect(rows(page, 'locals')).toHaveText([/^argc3/, /^argv/]);
  await expect(page.locator('.status-bar')).toContainText(`pid ${(await gdb.info()).programPid}`);
});

test("a past stop keeps its own thread's watches", async ({ app }) => {
  const { page, gdb } = await app.debug('window.c', { at: '/* threaded */' });
  await addWatch(page, 'argc');
  const watched = valueOf(page, 'argc', 'watch');
  await expect(watched).toHaveText('1');
  await gdb.select({ thread: 2 });
  await expect(variable(page, 'argc', 'watch')).toContainText('No symbol');
  await gdb.continue();
  await showPanel(page, 'Timeline');
  await expect(rows(page, 'timeline')).toHaveCount(2);
  await rows(page, 'timeline').first().click();
  await expect(watched).toHaveText('1');
});
