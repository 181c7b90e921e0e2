import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App, expect, program, ROOT, terminal, test, typeLine } from '../ui/fixtures';
import { electronBinary, openElectron } from '../ui/shells';

test('the unpacked app debugs a program', async ({ box }) => {
  const dist = dirname((electronBinary as { path: string }).path);
  const version = readFileSync(join(dist, 'version'), 'utf8').trim();
  const output = join(box.dir, 'release');
  const settings = { electronDist: dist, electronVersion: version, 'directories.output': output };
  const flags = Object.entries(settings).map(([name, value]) => `-c.${name}=${value}`);
  execFileSync('npx', ['electron-builder', '--linux', 'dir', '--publish', 'never', ...flags], {
    cwd: ROOT,
  });
  const folder = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;

  const app = new App(box, (args) => openElectron(box, args, join(output, folder, 'gdb-driver')));
  try {
    for (const host of ['tmux', 'pty']) {
      const page = await app.open('--no-init', '--host', host, program('parcels.c'), '--', host);
      await typeLine(page, 'tbreak area');
      await expect(terminal(page)).toContainText('Temporary breakpoint 1');
      await page.keyboard.press('F5');
      await expect(page.locator('.tab-body[data-active="true"]')).toContainText('width = 6');
      await page.keyboard.press('F5');
      await expect(terminal(page, 'program')).toContainText(`argument [${host}]total 43`);
    }
  } finally {
    await app.close();
  }
  expect(app.errors).toEqual([]);
});
