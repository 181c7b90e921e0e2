// Finds the parts of the session in front, the way a person would name them.
import AxeBuilder from '@axe-core/playwright';
import type { Locator, Page } from '@playwright/test';
import { expect } from './fixtures';

export const session = (page: Page) => page.locator('.tab-body[data-active="true"]');
export const panel = (page: Page, id: string) => session(page).locator(`[data-panel="${id}"]`);
export const rows = (page: Page, id: string) => panel(page, id).locator('.list-row');
export const programState = (page: Page) =>
  session(page).getByRole('status', { name: 'Program state' });
export const banner = (page: Page) => session(page).locator('.banner');
export const toasts = (page: Page) => page.locator('.toast');
export const button = (page: Page, name: string) =>
  session(page).getByRole('button', { name, exact: true });
export const currentLine = (page: Page) => panel(page, 'source').locator('.cm-line.line-current');
export const sourceLine = (page: Page, text: string) =>
  panel(page, 'source').locator('.cm-line', { hasText: text });
export const dot = (page: Page, line: number) =>
  panel(page, 'source').locator(`.dot[data-line="${line}"]`);

export const lineNumber = (page: Page, line: number) =>
  panel(page, 'source')
    .locator('.cm-lineNumbers')
    .getByText(String(line), { exact: true })
    .filter({ visible: true });

/** CodeMirror renumbers its gutter's elements as it scrolls, so a click must not have to scroll. */
export async function scrollToLine(page: Page, line: number): Promise<Locator> {
  const number = lineNumber(page, line);
  await expect(async () => {
    await number.scrollIntoViewIfNeeded();
    await expect(number).toBeInViewport({ ratio: 0.9, timeout: 1000 });
  }).toPass({ timeout: 30_000 });
  return number;
}

export const clickLine = async (page: Page, line: number) =>
  (await scrollToLine(page, line)).click();

/** A row of a value tree. */
export const variable = (page: Page, name: string, id = 'locals') =>
  rows(page, id).filter({ has: page.locator('.value-name').getByText(name, { exact: true }) });

export const valueOf = (page: Page, name: string, id = 'locals') =>
  variable(page, name, id).locator('.value-text');

/** Clicks the name, as the middle of the row may be a link. */
export const expand = (page: Page, name: string, id = 'locals') =>
  variable(page, name, id).locator('.value-name').click();

export const showPanel = (page: Page, title: string) =>
  session(page).getByRole('tab', { name: title, exact: true }).click();

/** Right-clicks, then follows a path of menu items. */
export async function chooseFrom(target: Locator, ...path: string[]): Promise<void> {
  await target.click({ button: 'right' });
  for (const label of path) await target.page().locator('.menu-item', { hasText: label }).click();
}

/** Fills the open dialog's fields by their labels, and submits it. */
export async function submit(page: Page, fields: Record<string, string>): Promise<void> {
  const dialog = page.getByRole('dialog');
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
  await dialog.locator('button[type="submit"]').click();
}

export async function pick(page: Page, keys: string, text: string, result = text): Promise<void> {
  await page.keyboard.press(keys);
  await page.getByRole('dialog').getByRole('combobox').fill(text);
  await expect(page.getByRole('option', { selected: true })).toContainText(result);
  await page.keyboard.press('Enter');
}

export const runCommand = (page: Page, title: string) => pick(page, 'F1', title);

export async function addWatch(page: Page, expression: string): Promise<void> {
  await panel(page, 'watch').getByLabel('Add a watch').fill(expression);
  await page.keyboard.press('Enter');
}

/** Rests the pointer on a word of a source line. */
export async function hoverWord(line: Locator, word: string): Promise<{ x: number; y: number }> {
  await line.scrollIntoViewIfNeeded();
  const { x, y } = await line.evaluate((element, text) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.textContent!.includes(text));
    const range = document.createRange();
    const start = walker.currentNode.textContent!.indexOf(text);
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + text.length);
    const box = range.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  }, word);
  await line.page().mouse.move(x, y, { steps: 2 });
  return { x, y };
}

/** Checks every WCAG A and AA rule in the dark theme, and contrast again in the light one. */
export async function expectAccessible(page: Page, selector = 'html'): Promise<void> {
  // Electron cannot open the blank page that the default mode needs.
  const axe = () =>
    new AxeBuilder({ page })
      .setLegacyMode()
      .include(selector)
      .options({ resultTypes: ['violations'] });
  const checks = [
    ['dark', axe().withTags(['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'])],
    ['light', axe().withRules('color-contrast')],
  ] as const;
  const violations = [];
  for (const [colorScheme, check] of checks) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    violations.push(...(await check.analyze()).violations);
  }
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect(found).toEqual([]);
}
