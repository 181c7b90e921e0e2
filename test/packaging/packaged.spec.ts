import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { App, expect, program, ROOT, terminal, test, typeLine } from '../ui/fixtures';
import { electronBinary, openElectron } from '../ui/shells';

let output = '';
const deb = () =>
  join(
    output,
    readdirSync(output).find((name) => name.endsWith('.deb'))!,
  );
/** The deb's app, unpacked. */
const home = () => join(output, 'root/opt/gdb-driver');
const dpkgDeb = (...args: string[]) => execFileSync('dpkg-deb', args, { encoding: 'utf8' });

test.beforeAll(() => {
  output = mkdtempSync(join(tmpdir(), 'gd-deb-'));
  execFileSync('npx', ['tsx', 'scripts/package.ts', 'deb', '--output', output], {
    cwd: ROOT,
    env: {
      ...process.env,
      ELECTRON_OVERRIDE_DIST_PATH: dirname((electronBinary as { path: string }).path),
      DPKG_DEB_COMPRESSOR_TYPE: 'none',
    },
  });
  dpkgDeb('--extract', deb(), join(output, 'root'));
});

test.afterAll(() => rmSync(output, { recursive: true, force: true }));

test('the deb has both commands, what they need, and a window that debugs', async ({ box }) => {
  for (const needed of [/^gdb /, /tmux/, /libasound2/, /libgbm1/, /libgtk-3/])
    expect(dpkgDeb('--field', deb(), 'Depends')).toMatch(needed);
  const listing = dpkgDeb('--contents', deb());
  for (const file of [
    /usr\/bin\/drive -> \/opt\/gdb-driver\/gdb-driver\n/,
    /bash-completion\/completions\/drive\n/,
    /applications\/gdb-driver.desktop\n/,
    /-rwsr-xr-x root\/root .*chrome-sandbox\n/,
  ])
    expect(listing).toMatch(file);

  const app = new App(box, (args) => openElectron(box, args, join(home(), 'gdb-driver')));
  try {
    for (const host of ['tmux', 'pty']) {
      const page = await app.open(
        '--no-init',
        '--host',
        host,
        '--name',
        host,
        program('parcels.c'),
        '--',
        host,
      );
      await typeLine(page, 'tbreak area');
      await expect(terminal(page)).toContainText('Temporary breakpoint 1');
      await page.keyboard.press('F5');
      await expect(page.locator('.tab-body[data-active="true"]')).toContainText('width = 6');
      const printed = await box.run(join(home(), 'drive'), [
        'print',
        '-s',
        host,
        'parcel.width * 7',
      ]);
      expect(printed.stdout).toContain('42');
      await page.keyboard.press('F5');
      await expect(terminal(page, 'program')).toContainText(`argument [${host}]total 43`);
    }
  } finally {
    await app.close();
  }
  expect(app.errors).toEqual([]);
});

test('a session outlives the mount of an AppImage, and has none of its variables', async ({
  box,
}) => {
  // electron-builder's real AppRun, under an imitation of the runtime: each start gets a new folder.
  const { generateAppRunScript } = createRequire(import.meta.url)(
    'app-builder-lib/out/targets/appimage/appImageUtil',
  );
  const names = { ExecutableName: 'gdb-driver', ProductName: 'x', ProductFilename: 'x' };
  const appRun = box.write('AppRun', generateAppRunScript({ ...names, DesktopFileName: 'x' }));
  const image = box.write(
    'x.AppImage',
    `#!/bin/sh
export APPDIR=${output}/mount-$$ APPIMAGE=${box.dir}/x.AppImage ARGV0=$0 OWD=$PWD
cp -al ${home()} $APPDIR && cp ${appRun} $APPDIR && exec bash $APPDIR/AppRun "$@"`,
  );
  chmodSync(image, 0o755);
  symlinkSync(image, join(box.dir, 'drive'));

  const env = { ...box.env, LD_LIBRARY_PATH: '/my/lib' };
  const args = ['spawn', '--no-init', '--host', 'pty', program('parcels.c')];
  const drive = box.start(join(box.dir, 'drive'), args, { env, stdio: 'ignore' });
  await expect.poll(() => drive.exitCode).toBe(0);
  rmSync(join(output, `mount-${drive.pid}`), { recursive: true });

  const holder = box.processes().find(({ command }) => command.includes('ptyHolder'))!;
  expect(readlinkSync(`/proc/${holder.pid}/exe`)).toBe(
    join(output, `mount-${holder.pid}/gdb-driver-bin`),
  );
  const gdb = await box.connect();
  await gdb.start();
  expect((await gdb.disassemble({})).instructions.length).toBeGreaterThan(5);
  const { output: variables } = await gdb.command({ text: 'show environment' });
  expect(variables).toMatch(/^LD_LIBRARY_PATH=\/my\/lib$/m);
  expect(variables).toContain(`\nPATH=${box.env.PATH}\n`);
  expect(variables).not.toMatch(/mount-|APPIMAGE|ARGV0|OWD|XDG_DATA_DIRS|ELECTRON_|_BUNDLE/);
});
