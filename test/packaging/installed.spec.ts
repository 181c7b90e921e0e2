import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Sandbox } from '../harness/sandbox';
import { expect, program, ROOT, terminal, test, typeLine } from '../ui/fixtures';
import { displayEnv, firstJson } from '../ui/shells';
import { startElectronMirror } from './electronMirror';

test.use({ shell: 'web' });

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** The checkout as it is now, without anything that was built. */
function cleanCopy(box: Sandbox): string {
  const copy = join(box.dir, 'source');
  const listed = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(copy, file));
  return copy;
}

/** Runs the README's own command, and gives the path of each command that it installed. */
function install(box: Sandbox, source: string, settings: Record<string, string> = {}) {
  const [line] = /^npm .* SOURCE .*/m.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))!;
  const prefix = join(box.dir, 'global');
  const own = { npm_config_prefix: prefix, npm_config_prefer_offline: 'true', ...settings };
  const env = { ...process.env, npm_config_loglevel: 'error', ...own };
  const script = line.replace('SOURCE', '"$0"');
  execFileSync('sh', ['-c', script, source], { cwd: box.dir, env, stdio: 'pipe' });
  return (command: string) => join(prefix, 'bin', command);
}

async function expectDebugs(box: Sandbox, bin: string, host: string) {
  const drive = async (...args: string[]) => (await box.run(bin, args)).stdout;
  await drive('spawn', '--no-init', '--host', host, program('parcels.c'));
  await drive('break', 'area');
  await drive('run');
  expect(await drive('print', 'parcel.width * 7')).toContain('42');
  await drive('stop');
}

test('a tarball gives `drive`, and a window once Electron can be fetched', async ({ box }) => {
  const flags = ['--silent', '--ignore-scripts', '--pack-destination', box.dir];
  const tarball = join(box.dir, run(ROOT, 'npm', 'pack', ...flags).trim());
  // With no scripts, node-pty is not compiled. tmux needs none.
  const bin = install(box, tarball, { npm_config_ignore_scripts: 'true' });
  await expectDebugs(box, bin('drive'), 'tmux');
  const refusal = await box.run(bin('drive'), ['term', '--host', 'pty', '--', 'cat']);
  expect(refusal.stderr).toContain('--allow-scripts=node-pty');

  const mirror = await startElectronMirror(box);
  const open = (path: string) => {
    const env = {
      // npm needs its own settings to reach its registry.
      ...process.env,
      ...displayEnv(box),
      XDG_CACHE_HOME: join(box.dir, 'cache'),
      npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
      npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
      ELECTRON_OVERRIDE_DIST_PATH: undefined,
      ELECTRON_MIRROR: `${mirror}/${path}/`,
      electron_use_remote_checksums: '1',
    };
    return box.start(bin('gdb-driver'), ['--json', '--no-init', program('parcels.c')], { env });
  };
  const offline = open('missing');
  let said = '';
  offline.stderr!.on('data', (text) => (said += text));
  expect(await firstJson(offline)).toHaveProperty('url');
  expect(said).toMatch(/could not be downloaded.*404.*ELECTRON_MIRROR/);

  const window = open('electron');
  expect(await firstJson(window)).toEqual({ session: expect.any(String) });
  window.kill();
  await expect.poll(() => window.exitCode).toBe(0);
});

test('a git URL gives both commands, and node-pty', async ({ box, systemBrowser }) => {
  const copy = cleanCopy(box);
  run(copy, 'git', 'init');
  run(copy, 'git', 'add', '.');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
  run(copy, 'git', ...author, 'commit', '--no-gpg-sign', '-m', 'Test');
  const bin = install(box, `git+file://${copy}`);
  await expectDebugs(box, bin('drive'), 'pty');

  const { url } = await firstJson(
    box.start(bin('gdb-driver'), ['--json', '--no-init', program('parcels.c')]),
  );
  const page = await (await systemBrowser()).newPage();
  await page.goto(url);
  await typeLine(page, 'break area');
  await expect(terminal(page)).toContainText('Breakpoint 1');
  await page.keyboard.press('F5');
  await expect(page.locator('.tab-body[data-active="true"]')).toContainText('width = 6');
  await page.close();
});
