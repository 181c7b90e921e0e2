import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import { answerFileDialogs } from './shells';
import { runCommand, submit, toasts } from './workbench';

test('saves a bug report, with an error that the page swallowed @only-electron', async ({
  app,
  box,
}) => {
  box.env.GDB_DRIVER_LOG = join(box.dir, 'log');
  const damaged = { version: 2, layouts: [{ narrow: false, panels: ['main'], dock: {} }] };
  mkdirSync(join(box.dir, 'config/gdb-driver'));
  box.write('config/gdb-driver/window.json', JSON.stringify({ version: 1, layout: damaged }));
  const shell = await box.term({ command: ['cat', '-', 'secret'] });
  const page = await app.open('--session', shell.id);
  await expect(toasts(page)).toContainText('The saved layout could not be restored');

  const file = join(box.dir, 'report.md');
  await answerFileDialogs(app.window, file);
  await page.getByRole('tab').first().focus();
  await runCommand(page, 'Save a bug report');
  await submit(page, {});
  await expect(toasts(page).last()).toContainText('Saved the report.');
  const report = readFileSync(file, 'utf8');
  expect(report).toMatch(/^Electron +\d/m);
  expect(report).toContain(`"id":"${shell.id}"`);
  expect(report).toContain('"name":"renderer.restoreLayout"');
  expect(report).not.toContain('secret');
});
