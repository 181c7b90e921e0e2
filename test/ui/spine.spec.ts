import { expect, lineOf, program, terminal, test, typeLine } from './fixtures';
import { button, clickLine, currentLine, dot, expand, rows, valueOf } from './workbench';

test(
  'the mouse, the pane and a shell drive one gdb, which outlives the window',
  { tag: '@web' },
  async ({ app, box }) => {
    let page = await app.open('--no-init', program('parcels.c'));
    const line = lineOf('parcels.c', 'in area');

    await test.step('set a breakpoint, run and step by mouse', async () => {
      await clickLine(page, line);
      await expect(dot(page, line)).toBeVisible();
      await button(page, 'Run').click();
      await expect(currentLine(page)).toContainText('in area');
      await button(page, 'Step over').click();
      await expect(currentLine(page)).toContainText('after product');
      await expect(valueOf(page, 'result')).toHaveText('42');
      await expect(terminal(page)).toContainText('(gdb) next');
    });

    await test.step('choose a frame and expand a struct', async () => {
      await rows(page, 'stack').filter({ hasText: 'main' }).click();
      await expand(page, 'first');
      await expect(valueOf(page, 'height')).toHaveText('7');
      await rows(page, 'stack').filter({ hasText: 'area' }).click();
      await expect(valueOf(page, 'result')).toHaveText('42');
    });

    await test.step('the panels follow what is typed in the pane', async () => {
      await typeLine(page, 'up');
      await expect(rows(page, 'stack').and(page.locator('[aria-current="true"]'))).toContainText(
        'main',
      );
      await expect(valueOf(page, 'argc')).toHaveText('1');
      await typeLine(page, 'down');
      await expect(valueOf(page, 'result')).toHaveText('42');
    });

    await test.step('`drive next` shows in both', async () => {
      expect(await box.drive('next')).toMatchObject({ status: 0 });
      await expect(currentLine(page)).toContainText('leaving area');
      await expect(valueOf(page, 'result')).toHaveText('43');
      await expect(terminal(page)).toContainText(/\(gdb\) next\d+\s+return result/);
    });

    await test.step('the session is as it was in a new window', async () => {
      page = await app.open();
      await expect(currentLine(page)).toContainText('leaving area');
      await expect(dot(page, line)).toBeVisible();
      await expect(terminal(page)).toContainText('return result');
      await page.keyboard.press('F5');
      await expect(terminal(page, 'program')).toContainText('total 43');
    });

    await test.step('a death, a revival and a stop from outside all show', async () => {
      process.kill((await box.driveJson('status')).debuggerPid, 'SIGKILL');
      await expect(page.getByRole('navigation', { name: 'Sessions' })).toContainText('failed');
      await box.drive('restart');
      await typeLine(page, 'run');
      await expect(currentLine(page)).toContainText('in area');
      await box.drive('stop');
      await expect(page.getByRole('heading', { name: 'Start debugging' })).toBeVisible();
    });
  },
);
