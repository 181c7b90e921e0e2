import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { compile, expect, test } from './fixtures';
import {
  banner,
  button,
  clickLine,
  currentLine,
  dot,
  lineNumber,
  panel,
  pick,
  programState,
  rows,
} from './workbench';
import { showPanel, sourceLine, submit, toasts, valueOf } from './workbench';

const SMALL = 'int main(void) {\n  int x = 1;\n  x += 2;\n  return x;\n}\n';

test('odd encodings and a huge line keep their line numbers', async ({ app, box }) => {
  const text = [
    '\xef\xbb\xbf/* caf\xe9 */',
    `const char *long_line = "${'x'.repeat(100_000)}";`,
    'int main(void) {',
    '\treturn 0; /* last */',
    '}',
  ].join('\r\n');
  const { page } = await app.debug(box.write('odd.c', Buffer.from(text, 'latin1')), {
    at: '/* last */',
  });
  await expect(currentLine(page)).toHaveAttribute('data-line', '4');
  await expect(currentLine(page)).toHaveText('\treturn 0; /* last */');
  await expect(panel(page, 'source').locator('.cm-line').first()).toHaveText('/* café */');
  await expect(panel(page, 'source').locator('.cm-line')).toHaveCount(5);
});

test('the end of a 200,000-line file is highlighted, and can be searched and jumped around', async ({
  app,
  box,
}) => {
  const filler = Array.from({ length: 200_000 }, (_, index) => `/* filler_${index}; */\n`).join('');
  const source = box.write('large.c', `int first_function(void) { return 1; }\n${filler}${SMALL}`);
  // gdb would spend longer colouring this file for its console than the whole test takes.
  const init = box.write('plain.gdb', 'set style sources off\n');
  const { page } = await app.debug(source, { at: 'return x', init });
  await expect(currentLine(page)).toHaveAttribute('data-line', '200005');
  await expect(currentLine(page).locator('.syntax-keyword')).toHaveText('return');
  expect(await panel(page, 'source').locator('.cm-line').count()).toBeLessThan(500);

  await page.keyboard.press('Control+F');
  await page.keyboard.type('filler_123456;');
  await page.keyboard.press('Enter');
  await expect(panel(page, 'source').locator('.cm-searchMatch-selected').first()).toBeInViewport();
  await expect(lineNumber(page, 123_458)).toBeInViewport();

  await pick(page, 'Control+P', 'first_f', 'first_function');
  await expect(sourceLine(page, 'first_function')).toBeInViewport();
  await page.keyboard.press('F9');
  await expect(dot(page, 1)).toBeVisible();
  await pick(page, 'Control+P', 'large.c:5000', 'large.c');
  await expect(lineNumber(page, 5000)).toBeInViewport();
  await button(page, 'Show the current line').click();
  await expect(currentLine(page)).toBeInViewport();
});

test('C++ and Rust are highlighted', async ({ app, box }) => {
  const cpp = box.write(
    'a.cpp',
    'template <class T> T one() { return 1; }\nint main() { return one<int>(); }\n',
  );
  const { page } = await app.debug(cpp);
  await expect(sourceLine(page, 'T one()').locator('.syntax-keyword').first()).toHaveText(
    'template',
  );

  const rust = box.write(
    'b.rs',
    'fn main() {\n    let mut n = 1;\n    n += 1;\n    std::process::exit(n);\n}\n',
  );
  await box.spawn({ program: compile(rust, join(box.dir, 'rusty')) });
  await page.getByRole('button', { name: /^rusty/ }).click();
  await expect(sourceLine(page, 'let mut n').locator('.syntax-keyword')).toHaveText(['let', 'mut']);
});

test('C++ is shown briefly, and a call leads to its definition and back', async ({ app, box }) => {
  const text = [
    '#include <vector>',
    'template <class T> int first(const T &all) { return all[0]; }',
    'int twice(int n) { return 2 * n; }',
    'int main() {',
    '  const char *note = "std::set with 2 elements";',
    '  std::vector<int> sizes = {4, 5};',
    '  return twice(first(sizes));',
    '}',
  ].join('\n');
  const { page, gdb } = await app.debug(box.write('brief.cpp', text), { at: 'return twice' });
  await expect(valueOf(page, 'sizes')).toHaveText('size=2 {4, 5}');
  await expect(valueOf(page, 'note')).toContainText('"std::set with 2 elements"');

  await currentLine(page)
    .getByText('twice', { exact: true })
    .click({ modifiers: ['Control'] });
  await expect(button(page, 'Go back')).toBeVisible();
  await page.keyboard.press('F9');
  await expect(dot(page, 3)).toBeVisible();
  await button(page, 'Go back').click();
  await page.keyboard.press('F9');
  await expect(dot(page, 7)).toBeVisible();

  await gdb.step();
  await expect(rows(page, 'stack').first()).toContainText('first<…>');
  await gdb.step();
  await button(page, 'Always skip std::').click();
  await expect(programState(page)).toContainText('in first<…>');
  await gdb.restart();
  expect((await gdb.step()).frame?.function).toContain('first');
  expect((await gdb.step()).frame?.function).toMatch(/^(first|main|twice)/);
});

test('moved source falls back to disassembly, and can be located', async ({ app, box }) => {
  const source = box.write('old/src/small.c', SMALL);
  const gdb = await box.spawn({ program: compile(source, join(box.dir, 'small')) });
  renameSync(join(box.dir, 'old'), join(box.dir, 'new'));
  await gdb.start();
  const page = await app.open();
  await expect(banner(page)).toContainText(source);
  await expect(panel(page, 'disassembly')).toContainText('main');

  await banner(page).getByRole('button', { name: 'Locate' }).click();
  await submit(page, { 'Where it is now': join(box.dir, 'elsewhere') });
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('elsewhere');
  await submit(page, { 'Where it is now': '~/../new/src' });
  await expect(currentLine(page)).toContainText('int x = 1');
  await expect(currentLine(page)).toBeVisible();
  await expect(banner(page)).toHaveCount(0);
});

test('moved source can be located before the program starts', async ({ app, box }) => {
  const helper = box.write('lib/helper.c', 'int helper(void) { return 7; }\n');
  const binary = compile(box.write('app/small.c', SMALL), join(box.dir, 'small'), [helper]);
  for (const name of ['app', 'lib']) renameSync(join(box.dir, name), join(box.dir, `new-${name}`));
  const page = await app.open('--no-init', binary);
  await expect(panel(page, 'source')).toContainText('small.c does not exist');
  await box.drive('map-source', join(box.dir, 'app'), join(box.dir, 'new-app'));
  await expect(sourceLine(page, 'int x = 1')).toBeVisible();

  await pick(page, 'Control+P', 'helper.c');
  await panel(page, 'source').getByRole('button', { name: 'Locate' }).click();
  await submit(page, { 'Where it is now': join(box.dir, 'new-lib') });
  await expect(sourceLine(page, 'return 7')).toBeVisible();
});

test('a rebuild warns of stale source, and restart loads it with the breakpoints', async ({
  app,
  box,
}) => {
  const source = box.write('small.c', SMALL);
  const binary = compile(source, join(box.dir, 'small'));
  const page = await app.open('--no-init', binary);
  await clickLine(page, 3);
  await button(page, 'Run').click();
  await expect(valueOf(page, 'x')).toHaveText('1');

  box.write('small.c', SMALL.replace('x = 1', 'x = 70'));
  renameSync(compile(source, `${binary}.new`), binary);
  await button(page, 'Step over').click();
  await expect(banner(page)).toContainText('changed since the program was built');

  await button(page, 'Restart').click();
  await expect(valueOf(page, 'x')).toHaveText('70');
  await expect(currentLine(page)).toHaveAttribute('data-line', '3');
  await expect(sourceLine(page, 'int x = 70')).toBeVisible();
  await expect(banner(page)).toHaveCount(0);
});

for (const stripped of [false, true]) {
  test(`a program ${stripped ? 'with no symbols' : 'built without -g'} steps by instruction`, async ({
    app,
    box,
  }) => {
    const binary = compile(box.write('small.c', SMALL), join(box.dir, 'small'), ['-g0']);
    if (stripped) execFileSync('strip', [binary]);
    const gdb = await box.spawn({ program: binary });
    const page = await app.open();
    await expect(panel(page, 'source')).toContainText('no debug information');
    await button(page, 'Step over').click();
    await expect(programState(page)).toContainText('Paused');
    const before = await gdb.state();

    await page.keyboard.press('F10');
    await showPanel(page, 'Timeline');
    await expect(rows(page, 'timeline')).toHaveCount(2);
    const moved = BigInt((await gdb.state()).frame!.pc!) - BigInt(before.frame!.pc!);
    expect(moved > 0n && moved <= 15n).toBe(true);
    await expect(rows(page, 'disassembly').first()).toBeVisible();
    await showPanel(page, 'Registers');
    await expect(panel(page, 'registers')).toContainText('rax');
    await expect(toasts(page)).toHaveCount(0);
  });
}
