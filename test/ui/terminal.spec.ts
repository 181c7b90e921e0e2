import type { Page } from '@playwright/test';
import { expect, terminal, test, typeLine } from './fixtures';

const SHELL = ['env', 'PS1=ready> ', 'bash', '--norc'];
const view = (page: Page) => page.locator('.terminal-view[data-pane="main"]');
const shownRows = (page: Page) => terminal(page).locator('> div').count();

for (const host of ['tmux', 'pty'] as const) {
  test(
    `a ${host} terminal fits, survives a flood, and comes back with its scrollback`,
    { tag: host === 'tmux' ? '@web' : [] },
    async ({ app, box }) => {
      const shell = await box.term({ command: SHELL, host });
      let page = await app.open();

      await test.step('Unicode and markup stay text', async () => {
        await typeLine(page, String.raw`printf '\344\270\226 \360\237\220\236 <%s>é\n' b`);
        await expect(terminal(page)).toContainText('世 🐞 <b>é');
      });

      await test.step('a query is answered once', async () => {
        await typeLine(
          page,
          String.raw`stty -echo; printf '\033[6n'; read -rd R; echo "got" "one"; read -r rest; stty echo; echo "rest=[$rest]"`,
        );
        await expect(terminal(page)).toContainText('got one');
        await typeLine(page, 'typed');
        await expect(terminal(page)).toContainText('rest=[typed]');
      });

      await test.step('the pane follows the window', async () => {
        const before = await shell.screen();
        await app.window.resize({ width: 1000, height: 600 });
        await expect.poll(async () => (await shell.screen()).cols).toBeLessThan(before.cols);
        await expect
          .poll(async () => (await shell.screen()).rows - (await shownRows(page)))
          .toBe(0);
      });

      await test.step('Ctrl-C ends a flood', async () => {
        await typeLine(page, 'yes "a flood of output, a flood of output"');
        await expect
          .poll(async () => (await shell.output({ max: 1 })).totalBytes)
          .toBeGreaterThan(3e6);
        await page.keyboard.press('Control+C');
        await typeLine(page, 'echo "calm" "again"; seq 300');
        await expect(terminal(page)).toContainText('299300ready>');
      });

      await test.step('search finds scrollback from before the window was open', async () => {
        page = await app.open();
        await expect(terminal(page)).toContainText('299300ready>');
        await view(page).click();
        await page.keyboard.press('Control+Shift+F');
        await page.getByLabel('Find in terminal').fill('calm again');
        await expect(view(page).getByRole('status')).toHaveText('1 of 1');
        await expect(terminal(page)).toContainText('calm again');
      });

      await test.step('the match can be copied and pasted', async () => {
        await view(page).click({ button: 'right' });
        await page.getByRole('menuitem', { name: /^Copy Ctrl/ }).click();
        await typeLine(page, 'echo "paste" "now"; read -r line; echo "<$line>"');
        // Until then the shell may still have bracketed paste on.
        await expect(terminal(page)).toContainText('paste now');
        await page.keyboard.press('Control+Shift+V');
        await expect.poll(async () => (await shell.screen()).text).toMatch(/calm again$/);
        await page.keyboard.press('Enter');
        await expect(terminal(page)).toContainText('<calm again>');
      });

      await test.step('a screen that is cleared as GEF does stays in the scrollback', async () => {
        await typeLine(page, 'echo $((31336 + 1)); printf "\\033[H\\033[J"');
        await expect(terminal(page)).not.toContainText('<calm again>');
        await page.keyboard.press('Control+Shift+F');
        await page.getByLabel('Find in terminal').fill('31337');
        await expect(view(page).getByRole('status')).toHaveText('1 of 1');
        await page.keyboard.press('Escape');
      });
    },
  );
}

test("a person's attached client decides the size, until they leave", async ({ app, box }) => {
  const shell = await box.term({ command: SHELL });
  const page = await app.open();
  const size = async () => (await shell.screen()).cols;
  await typeLine(page, 'echo "in" "the window"');
  await expect.poll(async () => (await shell.screen()).rows - (await shownRows(page))).toBe(0);

  await view(page).hover();
  await page.getByRole('button', { name: 'Copy the command that attaches' }).click();
  await view(page).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Paste' }).click();
  await expect(terminal(page)).toContainText(/tmux .*attach/);
  await page.keyboard.press('Control+U');

  const { attachCommand } = await shell.status();
  const person = box.start('script', [
    '-qc',
    `stty cols 60 rows 15; ${attachCommand}`,
    '/dev/null',
  ]);
  await expect.poll(size).toBe(60);
  await app.window.resize({ width: 1100, height: 700 });
  await typeLine(page, 'echo "$COLUMNS columns"');
  await expect(terminal(page)).toContainText('60 columns');
  person.kill('SIGKILL');
  await expect.poll(size).toBeGreaterThan(100);
});

test("gdb's TUI shows, debugger keys work in the console, and questions are noticed", async ({
  app,
}) => {
  const { page, gdb } = await app.debug('parcels.c', { at: 'in area' });
  await typeLine(page, 'tui enable');
  await expect(terminal(page)).toContainText(/In: area/);
  await typeLine(page, 'tui disable');
  await expect(terminal(page)).not.toContainText('In: area');

  const { frame } = await gdb.state();
  await page.keyboard.press('F10');
  await expect.poll(async () => (await gdb.state()).frame?.line).toBe(frame!.line! + 1);

  const banner = page.locator('.banner', { hasText: /asking a question|Python prompt/ });
  for (const [question, answer] of [
    ['kill', 'n'],
    ['python', 'end'],
  ] as const) {
    await typeLine(page, question);
    await expect(banner).toBeVisible();
    await typeLine(page, answer);
    await expect(banner).toBeHidden();
  }
});
