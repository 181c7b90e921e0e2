import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compile, ROOT } from '../harness/programs';
import { Sandbox } from '../harness/sandbox';
import { startSshd } from '../harness/sshd';
import { expect, program, terminal, test, typeLine } from './fixtures';
import { rows, runCommand, showPanel } from './workbench';

const SOURCE = `struct pair { char tag; long value; };
int main(void) {
  struct pair p = {1, 2};
  return p.value;
}
`;

test('a folder is trusted, built and explored, and a failed build shows its line', async ({
  app,
  box,
}) => {
  box.write('proj/main.c', SOURCE);
  // The first build waits for a line, so that its terminal can be seen and typed into.
  const command = 'test -e app || { echo Ready?; read reply; }; cc -g -o app main.c';
  box.write(
    'proj/.vscode/tasks.json',
    JSON.stringify({ tasks: [{ label: 'make', type: 'shell', command }] }),
  );
  const launch = { name: 'Debug app', type: 'cppdbg', program: 'app', preLaunchTask: 'make' };
  box.write(
    'proj/.vscode/launch.json',
    JSON.stringify({ configurations: [{ ...launch, stopAtEntry: true, visualizerFile: 'x' }] }),
  );
  box.env.GDB_DRIVER_EDITOR = `sh -c 'echo "editing $1"; read reply' sh {file}:{line}`;
  const page = await app.open('proj');
  const build = page.getByRole('region', { name: 'Build' });
  const source = page.locator('[data-panel="source"]');

  const target = page.getByRole('button', { name: /Debug app/ });
  await expect(target).toBeDisabled();
  await expect(page.getByRole('list', { name: 'Targets' })).toContainText('visualizerFile');
  expect(existsSync(join(box.dir, 'proj/app'))).toBe(false);
  await page.getByRole('button', { name: 'Trust this folder' }).click();
  await target.click();
  await expect(build).toContainText('Ready?');
  await typeLine(page, 'yes');
  await expect(source.locator('.cm-activeLine')).toContainText('struct pair p');
  await expect(build).toBeHidden();

  await source.locator('.cm-line').nth(3).click();
  for (const key of ['End', 'ArrowLeft', 'ArrowLeft', 'F12']) await page.keyboard.press(key);
  await expect(source.locator('.cm-activeLine')).toContainText('char tag');
  await source.locator('.cm-line').nth(2).getByText('pair').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Layout of struct pair' }).click();
  await expect(page.locator('[data-panel="typeLayout"]')).toContainText('7 of padding');
  await runCommand(page, "Search the program's sources");
  await page.getByLabel("Search the program's sources").fill('RETURN');
  await page.locator('[data-panel="search"]').getByText('main.c:4').click();
  await expect(source.locator('.cm-activeLine')).toContainText('return');

  box.write('proj/main.c', `\n${SOURCE.replace('p.value', 'missing')}`);
  await page.keyboard.press('Control+Shift+F5');
  await build.getByRole('row', { name: /error.*main\.c:5.*missing/ }).click();
  await expect(build.locator('.cm-activeLine')).toContainText('return missing');
  expect(await box.core.call('state', {})).toMatchObject({ target: 'paused', frame: { line: 3 } });
  await build.getByRole('button', { name: 'Open in editor' }).click();
  await expect(terminal(page)).toContainText('proj/main.c:5');
});

test('the example starts, and only its whole name brings back its settings', async ({ app }) => {
  const page = await app.open();
  await page.getByRole('button', { name: 'Try the example' }).click();
  await expect(page.locator('[data-panel="source"]')).toContainText('main');
  await runCommand(page, 'Launch a program');
  const path = await page.locator('.start-recent-open').getAttribute('title');
  await page.getByRole('combobox', { name: 'Program' }).fill(path!);
  await expect(page.getByLabel('Build command')).toHaveValue(/^cc /);
  await page.keyboard.type('2');
  await expect(page.getByLabel('Build command')).toHaveValue('');
});

test("another machine's session outlives a cut link, and the window finds it again", async ({
  app,
  box,
}) => {
  const far = new Sandbox();
  const link = await startSshd(box, far);
  try {
    const words = [
      join(ROOT, 'dist/gdb-driver.cjs'),
      '--ssh',
      'lab',
      '--ssh-drive',
      '/nowhere/drive',
    ];
    expect(await box.run(process.execPath, words)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/not installed on lab.*npm install/s),
    });

    const page = await app.open('--ssh', 'lab', '--no-init', program('packet.cpp'));
    await typeLine(page, 'start');
    const line = page.locator('[data-panel="source"] .cm-activeLine');
    await expect(line).toContainText('Packet packet');
    expect((await box.core.call('list', {})).sessions).toEqual([]);

    link.cut();
    const banner = page.getByRole('alert').filter({ hasText: 'The connection to lab is lost' });
    await expect(banner).toBeVisible();
    await far.core.call('next', {});
    link.mend();
    await expect(banner).toBeHidden();
    await expect(line).toContainText('BEFORE');
    await expect(terminal(page)).toContainText('(gdb) next');
    await page.keyboard.press('F10');
    await expect(line).toContainText('LOCAL');
    expect((await far.core.call('list', {})).sessions).toHaveLength(1);
  } finally {
    await app.close();
    link.close();
    await far.dispose();
  }
});

test('what changed while the link was cut shows once it is back', async ({ app, box }) => {
  const far = new Sandbox();
  const link = await startSshd(box, far);
  try {
    const build = (text: string) => compile(far.write('main.c', text), join(far.dir, 'app'));
    const gdb = await far.spawn({ program: build(SOURCE) });
    await gdb.break({ location: 'main' });
    await gdb.run();
    await gdb.next();
    const page = await app.open('--ssh', 'lab', '--session', gdb.id);
    const line = page.locator('[data-panel="source"] .cm-activeLine');
    await showPanel(page, 'Timeline');
    await expect(rows(page, 'timeline')).toHaveCount(2);
    await expect(line).toContainText('return p.value');

    link.cut();
    await expect(page.getByRole('alert').filter({ hasText: 'to lab is lost' })).toBeVisible();
    build(SOURCE.replace('{1, 2}', '{3, 4}'));
    const session = gdb.id;
    const { debuggerPid } = await gdb.info();
    const endless = gdb.command({ text: `shell kill -KILL ${debuggerPid}` });
    await expect(endless).rejects.toMatchObject({ code: 'failed' });
    expect(await far.core.call('restart', { session })).toMatchObject({ revived: true });
    await far.core.call('run', { session });
    link.mend();
    await expect(line).toContainText('{3, 4}');
    await expect(rows(page, 'timeline')).toHaveCount(1);
  } finally {
    await app.close();
    link.close();
    await far.dispose();
  }
});
