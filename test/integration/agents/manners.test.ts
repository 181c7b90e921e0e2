import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { verbName } from '../../../electron/cli/flags';
import { verbs } from '../../../electron/launcher/verbs';
import { findExecutable } from '../../../electron/platform/executables';
import { DRIVE, expect, GDB, program, test, type Sandbox } from '../../harness';

function script(box: Sandbox, name: string, body: string): string {
  const path = box.write(name, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

test('helps, suggests, and colours only a terminal', async ({ box }) => {
  const { stdout: help } = await box.drive('--help');
  for (const verb of verbs) {
    expect(help).toContain(`  ${verbName(verb)}`);
    expect(verb.examples.join()).toContain(`drive ${verbName(verb)}`);
  }
  expect((await box.drive('triage', '--help')).stdout).toMatch(
    /--core[^]*Examples:\n {2}drive triage/,
  );
  expect(await box.drive('contineu')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean continue?'),
  });
  expect((await box.drive('where')).stderr).toMatch(/^error: No session/);

  const terminal = await box.term({
    command: [process.execPath, DRIVE, 'next', '--session', 'none'],
  });
  await terminal.waitExit();
  expect((await terminal.output({ format: 'raw' })).text).toContain('\x1b[31merror:');
});

test('doctor passes here, and names a remedy for each fault', async ({ box }) => {
  const healthy = await box.drive('doctor');
  expect(healthy.status).toBe(0);
  for (const name of ['gdb', 'python', 'ptrace', 'tmux', 'runtime', 'state'])
    expect(healthy.stdout).toMatch(new RegExp(`^ok +${name} `, 'm'));

  const faults = async (env: object) => {
    const args = [DRIVE, 'doctor', '--json'];
    const { stdout, status } = await box.run(process.execPath, args, {
      env: { ...box.env, ...env },
    });
    const checks: { name: string; status: string; remedy?: string }[] = JSON.parse(stdout).checks;
    const found = checks.filter(({ name, status }) => status !== 'ok' && name !== 'attach');
    for (const { remedy } of found) expect(remedy).toBeTruthy();
    return [status, ...found.map(({ name, status }) => `${name} ${status}`)];
  };
  const gdbSaying = (version: string) => ({
    GDB_DRIVER_GDB: script(
      box,
      version,
      `echo 'GNU gdb (Some 1.0) ${version}'; echo 'ptrace: Operation not permitted' >&2`,
    ),
  });
  expect(await faults(gdbSaying('9.2'))).toEqual([1, 'gdb failed']);
  expect(await faults(gdbSaying('15.1'))).toEqual([1, 'python failed', 'ptrace failed']);
  expect(await faults({ GDB_DRIVER_GDB: 'absent' })).toEqual([1, 'gdb failed']);
  const gdb = findExecutable(GDB, box.env, '.');
  expect(await faults({ PATH: box.dir, GDB_DRIVER_GDB: gdb })).toEqual([0, 'tmux warning']);
  mkdirSync(join(box.dir, 'open/gdb-driver'), { recursive: true });
  chmodSync(join(box.dir, 'open/gdb-driver'), 0o777);
  expect(await faults({ XDG_RUNTIME_DIR: join(box.dir, 'open') })).toEqual([1, 'runtime failed']);
  expect(await faults({ XDG_STATE_HOME: box.write('file', '') })).toEqual([1, 'state failed']);
});

const SHELLS = {
  bash: { command: ['bash', '--norc'], setUp: '' },
  zsh: { command: ['zsh', '-f'], setUp: 'autoload -U compinit; compinit -u; ' },
};

for (const [name, { command, setUp }] of Object.entries(SHELLS)) {
  test.skipIf(!findExecutable(name, process.env, '.'))(
    `Tab completes in ${name}`,
    async ({ box }) => {
      script(box, 'bin/drive', `exec '${process.execPath}' '${DRIVE}' "$@"`);
      symlinkSync(program('shared_work.c'), join(box.dir, 'my-program'));
      const env = { PATH: `${box.dir}/bin:${box.env.PATH}` };
      const shell = await box.term({ command, env, name: 'my $hell' });
      await shell.type({
        text: `${setUp}source <(drive completion ${name}); echo $((40+2))`,
        enter: true,
      });
      await shell.expect({ pattern: '^42$' });

      for (const [typed, completed] of Object.entries({
        'drive tria': 'drive triage',
        'drive log --exp': 'drive log --export',
        'drive log --export m': 'drive log --export markdown',
        'drive catch --if x sys': 'drive catch --if x syscall',
        'drive bt -s my': 'drive bt -s my\\ \\$hell',
        'drive spawn my-p': 'drive spawn my-program',
      })) {
        await shell.keys({ keys: ['C-u'] });
        await shell.type(`${typed}\t`);
        await expect.poll(async () => (await shell.screen()).text).toContain(completed);
      }
      await shell.stop({ mode: 'kill' });
    },
  );
}
