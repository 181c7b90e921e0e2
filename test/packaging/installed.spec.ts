import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../harness/sandbox';
import { expect, program, ROOT, terminal, test, typeLine } from '../ui/fixtures';
import { firstJson } from '../ui/shells';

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

/** Each gives the arguments of `npm install`. */
const SOURCES = {
  // The other one builds from nothing, and compiles node-pty. This one shows that tmux needs none.
  'npm pack'(box: Sandbox) {
    const flags = ['--silent', '--ignore-scripts', '--pack-destination', box.dir];
    return ['--omit=optional', join(box.dir, run(ROOT, 'npm', 'pack', ...flags).trim())];
  },
  'a git URL'(box: Sandbox) {
    const copy = cleanCopy(box);
    run(copy, 'git', 'init');
    run(copy, 'git', 'add', '.');
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
    run(copy, 'git', ...author, 'commit', '--no-gpg-sign', '-m', 'Test');
    return [`git+file://${copy}`];
  },
};

for (const [name, prepare] of Object.entries(SOURCES)) {
  test(`installed from ${name}, both commands debug a program`, async ({ box, systemBrowser }) => {
    const project = join(box.dir, 'project');
    box.write('project/package.json', '{}');
    run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...prepare(box));
    const bin = (command: string) => join(project, 'node_modules/.bin', command);
    const drive = async (...args: string[]) => (await box.run(bin('drive'), args)).stdout;

    await drive('spawn', '--no-init', program('parcels.c'));
    await drive('break', 'area');
    await drive('run');
    expect(await drive('print', 'parcel.width * 7')).toContain('42');
    await drive('stop');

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
}
