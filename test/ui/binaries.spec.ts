import type { Page } from '@playwright/test';
import { expect, program, programForArm, test } from './fixtures';
import { chooseFrom, panel, rows, runCommand, session, submit } from './workbench';

const STRIPPED = ['-O1', '-s'];

const line = (page: Page, text: string | RegExp) =>
  panel(page, 'decompiled').locator('.cm-line', { hasText: text });
const current = (page: Page) => panel(page, 'decompiled').locator('.cm-line.line-current');

for (const processor of ['x86-64', 'AArch64']) {
  test(`goes from a message to a breakpoint in the decompiled check, on ${processor}`, async ({
    app,
    box,
  }) => {
    const target =
      processor === 'x86-64'
        ? [program('password.c', STRIPPED)]
        : ['--qemu', programForArm('password.c', box.dir, STRIPPED)];
    const page = await app.open('--no-init', ...target, '--', 'guess!');
    await session(page).getByRole('button', { name: 'Show its strings' }).click();
    await panel(page, 'strings').getByLabel('Filter strings').fill('wrong');
    await expect(rows(page, 'strings')).toHaveCount(1);
    await rows(page, 'strings').getByText('Wrong password').click();
    await expect(rows(page, 'references')).toContainText('main');
    await rows(page, 'references').getByRole('button', { name: 'Decompile' }).click();
    await expect(line(page, 'Wrong password')).toHaveClass(/cm-activeLine/, { timeout: 60_000 });

    await panel(page, 'decompiled').locator('.decompiled-call', { hasText: 'sub_' }).click();
    await expect(line(page, '^ 66')).toBeVisible();
    await page.keyboard.press('Backspace');
    await expect(line(page, '= sub_')).toHaveClass(/cm-activeLine/);
    await panel(page, 'decompiled').locator('.decompiled-call', { hasText: 'sub_' }).click();
    await line(page, /sub_.*a0/)
      .getByText(/sub_/)
      .click();
    await page.keyboard.press('F2');
    await submit(page, { Name: 'check' });
    await chooseFrom(line(page, 'check(').getByText('a0'), 'Rename a0');
    await submit(page, { Name: 'given' });
    await line(page, 'given[').click();
    await page.keyboard.press('F9');
    await expect(panel(page, 'decompiled').locator('.dot[data-line]')).toHaveCount(1);

    await page.keyboard.press('F5');
    await expect(current(page)).toContainText('^ 66');
    // The run has moved the string.
    await expect(rows(page, 'references')).toContainText(/^0x55\w+main/);
    await page.keyboard.press('F10');
    await expect(current(page)).toContainText('return 0;');

    await panel(page, 'decompiled').getByRole('button', { name: 'Show control flow' }).click();
    const flow = panel(page, 'flow');
    const block = flow.locator('.graph-box[aria-current="true"]');
    await expect(block.locator('[aria-current="step"]')).toBeInViewport();
    await block.locator('.instruction-gutter').last().click();
    await expect(rows(page, 'breakpoints')).toHaveText([/check/, /check/]);
    await flow.getByRole('button', { name: 'Disassemble' }).click();
    await expect(rows(page, 'disassembly').filter({ hasText: 'given' })).not.toHaveCount(0);
  });
}

test('names the corrupt chunk, and follows and finds pointers', async ({ app, box }) => {
  const gdb = await box.spawn({ program: program('allocations.c', ['-w']), args: ['overflow'] });
  await gdb.break('ready');
  await gdb.run();
  // No decompiler is there, and the rest works without one.
  box.env.GDB_DRIVER_DECOMPILER = box.dir;
  const page = await app.open('--session', gdb.id);
  await runCommand(page, 'Show Decompiled');
  await expect(page.getByRole('button', { name: 'Install the decompiler' })).toBeVisible();

  await runCommand(page, 'Show Heap');
  const kept = rows(page, 'heap').filter({ hasText: '"hunter2"' });
  await chooseFrom(kept.getByText('used'), 'Find pointers to it');
  await chooseFrom(rows(page, 'memorySearch').getByText('kept'), 'Follow the pointers there');
  await expect(rows(page, 'pointers').first()).toContainText(/heap → "hunter2"/);
  await gdb.continue();
  const victim = (await gdb.evaluate('(void *) victim')).value;
  await expect(panel(page, 'heap').getByRole('alert')).toContainText(`corrupt chunk is ${victim}`);
  await runCommand(page, 'Show Protections');
  await expect(rows(page, 'protections').first()).toContainText('Position independentyes');
});
