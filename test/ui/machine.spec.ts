import type { Page } from '@playwright/test';
import { expect, program, test } from './fixtures';

const panel = (page: Page, id: string) => page.locator(`[data-panel="${id}"]`);
const rows = (page: Page, id: string) => panel(page, id).getByRole('row');

async function open(page: Page, title: string): Promise<void> {
  await page.locator('.dv-tab', { has: page.getByText(title, { exact: true }) }).click();
}

async function submit(page: Page, label: string, text: string): Promise<void> {
  const input = page.getByRole('textbox', { name: label, exact: true });
  await input.fill(text);
  await input.press('Enter');
}

test('follows, breaks in and annotates the disassembly', async ({ app }) => {
  const { page, gdb } = await app.debug('callgraph.c', { at: 'calls leaf' });
  await open(page, 'Disassembly');
  const code = panel(page, 'disassembly');
  const current = code.locator('[aria-current="step"]');
  await expect(current).toContainText('return leaf(value)');
  await expect(current).toContainText((await gdb.stepi()).frame!.pc!);

  const call = rows(page, 'disassembly').filter({ hasText: /call +leaf/ });
  await call.getByRole('link', { name: 'leaf', exact: true }).click();
  const body = rows(page, 'disassembly').filter({ hasText: 'in leaf' });
  await body.locator('.instruction-gutter').click();
  await expect(body.getByRole('img', { name: /Breakpoint/ })).toBeVisible();
  await page.keyboard.press(';');
  await submit(page, 'Comment', '<b>adds</b>');
  await expect(body).toContainText('; <b>adds</b>');

  await code.getByRole('button', { name: 'Back' }).click();
  await expect(call).toBeVisible();
  await gdb.continue();
  await expect(current).toContainText('; <b>adds</b>');

  await submit(page, 'Go to a function or address', 'nosuch');
  await expect(code).toContainText("There is no code or symbol at 'nosuch'");
  await code.getByRole('button', { name: 'Go to the current instruction' }).click();
  await expect(current).toBeVisible();
});

test('browses and renames the functions of a stripped binary', async ({ app }) => {
  const { page, gdb } = await app.debug('callgraph.c', { flags: ['-s'] });
  await open(page, 'Functions');
  await submit(page, 'Filter functions', 'puts');
  await expect(rows(page, 'functions')).toHaveText(['puts@plt']);
  await rows(page, 'functions').hover();
  await panel(page, 'functions').getByRole('button', { name: 'Show calls' }).click();

  const caller = page.getByRole('grid', { name: 'Callers' }).getByRole('row');
  await expect(caller).toContainText('sub_');
  await open(page, 'Disassembly');
  await caller.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await submit(page, 'Name', 'two words');
  await expect(page.getByRole('dialog')).toContainText('would not work as a breakpoint location');
  await submit(page, 'Name', 'greet');
  await expect(caller).toContainText('greet');
  await expect(panel(page, 'source')).toBeHidden();
  await caller.getByText('greet').click();

  // The program has not been relocated yet, so this address is not where the code will run.
  const call = rows(page, 'disassembly').filter({ hasText: 'puts@plt' });
  await call.locator('.instruction-gutter').click();
  await expect(call.getByRole('img', { name: /Breakpoint/ })).toBeVisible();
  await expect(rows(page, 'breakpoints')).toHaveText(/^0x\w+greet$/);
  expect((await gdb.run()).frame?.function).toBe('greet');
  await expect(call).toHaveAttribute('aria-current', 'step');

  await open(page, 'Functions');
  await expect(caller).toContainText('greet');
  await open(page, 'Disassembly');
  await panel(page, 'disassembly').getByRole('button', { name: 'greet' }).click();
  await page.getByRole('button', { name: 'Callees' }).click();
  const callees = page.getByRole('grid', { name: 'Callees' }).getByRole('row');
  await expect(callees).toHaveText([/^puts@plt/, /^sub_/, /^call/]);

  await gdb.dispose();
  const reopened = await app.open('--no-init', program('callgraph.c', ['-s']));
  await expect(rows(reopened, 'breakpoints')).toHaveText(/^0x\w+greet$/);
  await open(reopened, 'Stack');
  await reopened.keyboard.press('F5');
  await expect(rows(reopened, 'stack')).toContainText([/greet/, /main/]);
});

test('scrolls a function of 50,000 instructions', async ({ app }) => {
  const { page } = await app.debug('longFunction.c', { at: 'far end' });
  await open(page, 'Disassembly');
  const current = panel(page, 'disassembly').locator('[aria-current="step"]');
  await expect(current).toContainText('finish_line');
  await expect(current).toBeInViewport();
  await page.getByRole('grid', { name: 'Instructions' }).press('Home');
  await expect(rows(page, 'disassembly').first()).toContainText('void marathon');
  expect(await rows(page, 'disassembly').count()).toBeLessThan(100);
});

test('marks and edits registers and memory, linked through the map', async ({ app }) => {
  const { page, gdb } = await app.debug('values.c', { at: 'ready' });
  await open(page, 'Registers');
  const register = (name: string) =>
    rows(page, 'registers').filter({ hasText: new RegExp(`^${name}`) });
  await register('rbx').getByText('rbx').dblclick();
  await submit(page, 'Value of rbx', '-1');
  await expect(register('rbx')).toContainText('0xffffffffffffffff');
  await gdb.stepi();
  await expect(register('rax').locator('.changed')).toBeVisible();
  await expect(register('rcx').locator('.changed')).toHaveCount(0);

  // The instruction loaded `greeting` into rax.
  await register('rax').getByRole('link').click();
  const memory = panel(page, 'memory');
  await expect(memory.locator('.hex-selected')).toHaveText(['68', 'h']);

  await submit(page, 'Address or expression', 'buffer');
  await expect(memory.locator('.hex-selected')).toHaveText(['61', 'a']);
  await memory.locator('.hex-selected').first().click();
  await page.keyboard.type('4142');
  await expect(memory.locator('.hex-text .changed')).toHaveText(['A', 'B']);
  expect((await gdb.evaluate('buffer')).value).toBe('"ABc"');

  await open(page, 'Memory map');
  await page.getByRole('grid', { name: 'Memory map' }).press('End');
  await expect(rows(page, 'memoryMap').filter({ hasText: '[stack]' })).toBeVisible();
  const columnStarts = await rows(page, 'memoryMap')
    .locator('.region-size')
    .evaluateAll((cells) => cells.map((cell) => Math.round(cell.getBoundingClientRect().left)));
  expect(new Set(columnStarts).size).toBe(1);
  await submit(page, 'Filter by name, permissions or address', 'stack');
  await expect(rows(page, 'memoryMap')).toContainText('rw-p');
  await rows(page, 'memoryMap').getByRole('link').last().click();
  await expect(memory).toContainText('Not mapped');
  await page.getByRole('grid', { name: 'Memory', exact: true }).press('ArrowLeft');
  await expect(memory.locator('.hex-selected').first()).toHaveText('00');
});
