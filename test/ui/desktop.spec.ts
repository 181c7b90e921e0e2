import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, program, ROOT, terminal, test } from './fixtures';
import { displayEnv, firstJson, useFileDialog } from './shells';
import { runCommand, submit, toasts } from './workbench';

const BIN = join(ROOT, 'dist/gdb-driver.cjs');

test(
  'the window is locked down, has a native menu and opens a dropped program',
  { tag: '@only-electron' },
  async ({ app, box }) => {
    const page = await app.open();
    const electron = app.window.electron!;

    await test.step('the page has no Node, runs no inline script, and goes nowhere', async () => {
      const reach = await page.evaluate(() => {
        const script = Object.assign(document.createElement('script'), {
          text: 'window.ran = true',
        });
        document.head.append(script);
        const names = ['require', 'process', 'ran'].filter((name) => name in window);
        return { names, popup: window.open('app://gdb-driver/other') };
      });
      expect(reach).toEqual({ names: [], popup: null });
      await expect
        .poll(() => app.errors)
        .toEqual([expect.stringContaining('Content Security Policy')]);
      app.errors.length = 0;
    });

    await test.step('the open dialog fills in a path, unless it is dismissed', async () => {
      for (const path of [program('parcels.c'), undefined]) {
        await page.getByRole('button', { name: 'Browse for a file' }).first().click();
        await useFileDialog(box, 'Program', path);
        await expect(page.getByLabel('Program', { exact: true })).toHaveValue(program('parcels.c'));
      }
    });

    await test.step('the save dialog saves', async () => {
      await runCommand(page, 'Save a bug report');
      await submit(page, {});
      await useFileDialog(box, 'Save gdb-driver-report.md', join(box.dir, 'my report.md'));
      await expect(toasts(page)).toContainText('Saved the report.');
      expect(readFileSync(join(box.dir, 'my report.md'), 'utf8')).toContain('bug report');
    });

    await test.step('a dropped program opens', async () => {
      const devtools = await page.context().newCDPSession(page);
      const drop = async (file: string) => {
        const data = { items: [], files: [file], dragOperationsMask: 1 };
        for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
          await devtools.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
      };
      await drop(join(box.dir, 'my report.md'));
      await expect(page.getByRole('alert')).toContainText('my report.md');
      await drop(program('parcels.c'));
      await expect(terminal(page)).toContainText('(gdb)');
    });

    await test.step("gdb has none of Electron's variables", async () => {
      const { output } = await (await box.connect()).command({ text: 'show environment' });
      expect(output).toContain('XDG_STATE_HOME=');
      expect(output).not.toMatch(
        /ELECTRON_|CHROME_|XDG_CURRENT_DESKTOP|GDK_BACKEND|NO_AT_BRIDGE|=disabled:/,
      );
    });

    await test.step("the tmux server holds none of Chromium's files", () => {
      const { pid } = box.processes().find(({ command }) => command.includes('start-server'))!;
      const files = readdirSync(`/proc/${pid}/fd`).map((fd) =>
        readlinkSync(`/proc/${pid}/fd/${fd}`),
      );
      expect(files.join(' ')).not.toMatch(/chromium|\.pak/i);
    });

    await test.step('the menu runs commands', async () => {
      const run = () =>
        electron.evaluate(({ Menu }) => {
          const item = Menu.getApplicationMenu()?.getMenuItemById('run.continue');
          if (item?.enabled) item.click();
          return item?.enabled;
        });
      await expect.poll(run).toBe(true);
      await expect(terminal(page, 'program')).toContainText('total 43');
    });
  },
);

test(
  'gdb-driver opens the window on a program, which outlives it',
  { tag: '@only-electron' },
  async ({ box }) => {
    const args = [BIN, '--json', '--no-init', program('parcels.c'), '--', 'a b'];
    const bin = box.start(process.execPath, args, { env: displayEnv(box) });
    const { session, url } = await firstJson(bin);
    expect(url).toBeUndefined();
    bin.kill();
    await once(bin, 'exit');
    expect(await (await box.connect(session)).status()).toMatchObject({
      alive: true,
      args: ['a b'],
    });
  },
);

test(
  'gdb-driver serves the web mode when it can have no window',
  { tag: '@only-web' },
  async ({ box }) => {
    const broken = box.write('broken/electron', '#!/bin/sh\necho "no libgtk" >&2\nexit 127\n');
    chmodSync(broken, 0o755);
    // What Electron says on Ubuntu 24.04.
    const fatal =
      'FATAL: The SUID sandbox helper binary was found, but is not configured correctly';
    const confined = box.write('confined/electron', `#!/bin/sh\necho "${fatal}" >&2\nexit 133\n`);
    chmodSync(confined, 0o755);
    const withElectronIn = (folder: string) => ({
      DISPLAY: ':0',
      ELECTRON_OVERRIDE_DIST_PATH: folder,
    });
    for (const [env, cause] of [
      [{}, 'no display'],
      [withElectronIn(box.dir), 'holds no Electron'],
      [withElectronIn(dirname(broken)), 'no libgtk'],
      [withElectronIn(dirname(confined)), `sudo chmod 4755 ${box.dir}/confined/chrome-sandbox`],
    ] as const) {
      const bin = box.start(process.execPath, [BIN], { env: { ...box.env, ...env } });
      let said = '';
      for (const stream of [bin.stdout!, bin.stderr!]) stream.on('data', (text) => (said += text));
      await expect.poll(() => said).toContain(cause);
      await expect.poll(() => said).toMatch(/http:\S+\n/);
      expect((await fetch(/http:\S+/.exec(said)![0])).status).toBe(200);
    }

    const bad = await box.run(process.execPath, [BIN, 'missing']);
    expect(bad).toMatchObject({
      status: 1,
      stderr: (await box.drive('spawn', 'missing')).stderr.replace(/^drive/, 'gdb-driver'),
    });
  },
);
