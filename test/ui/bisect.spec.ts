import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import { runCommand } from './workbench';

test('the Bisect form ends at the hunk, with both sides paused', async ({ app }) => {
  const cwd = join(app.box.dir, 'project');
  const git = (...args: string[]) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args],
      { cwd },
    );
  const source = (fee: number) => `int main(void) {\n  int fee = ${fee};\n  return fee;\n}\n`;
  app.box.write('project/app.c', source(1));
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  app.box.write('project/app.c', source(2));
  git('commit', '-qam', 'Raise the fee');

  const page = await app.open();
  await runCommand(page, 'Compare two runs');
  const fields = {
    'Project folder': cwd,
    'Good commit': 'HEAD~',
    'Build command': 'gcc -g app.c -o app',
    'Command to run': './app',
  };
  for (const [label, text] of Object.entries(fields))
    await page.getByLabel(label).filter({ visible: true }).fill(text);
  await page.getByRole('button', { name: 'Bisect' }).click();
  const outcome = page.locator('.banner').filter({ visible: true });
  await expect(outcome).toContainText('Raise the fee', { timeout: 30_000 });
  await expect(outcome).toContainText('This hunk is enough: app.c:2');
  await expect(outcome.getByLabel('Patch')).toContainText('+  int fee = 2;');
  await expect(outcome.getByRole('term')).toContainText(['Commit', 'Symptom', 'Cause']);
  await expect(outcome).toContainText('Confirmed by experiment');
});
