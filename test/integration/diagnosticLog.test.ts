import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { LogEntry } from '../../electron/platform/log';
import { DRIVE, expect, program, test, type Sandbox } from '../harness';
import { DEBUGGERS } from './terminals/adapterSupport';

const SECRET = 'hunter2';

function logOf(box: Sandbox) {
  const file = join(box.dir, 'drive.log');
  // A relative path, which must name one file for processes in other folders too.
  const env = { ...box.env, GDB_DRIVER_LOG: 'drive.log' };
  return {
    file,
    async drive(verb: string, ...args: string[]) {
      const words = [DRIVE, verb, '--json', ...args];
      return JSON.parse((await box.run(process.execPath, words, { env })).stdout);
    },
    entries: () =>
      readFileSync(file, 'utf8')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line) as LogEntry & { source: string }),
  };
}

async function logSeenByGdb(box: Sandbox, session: string) {
  const text = "python import os; print(os.environ.get('GDB_DRIVER_LOG'))";
  return (await box.core.call('command', { session, text })).output.trim();
}

test('the log reaches the gdb that asked for it, whatever tmux was started with', async ({
  box,
}) => {
  const log = logOf(box);
  const spawn = ['spawn', '--no-init', program('orders.c')] as const;
  const quiet = await box.driveJson(...spawn);
  expect(existsSync(log.file)).toBe(false);
  expect(await logSeenByGdb(box, (await log.drive(...spawn)).id)).toBe(log.file);
  expect(await logSeenByGdb(box, quiet.id)).toBe('None');

  await box.core.call('stop', { all: true });
  const { tmuxSocket } = await log.drive(...spawn);
  expect(await logSeenByGdb(box, (await box.driveJson(...spawn)).id)).toBe('None');
  const { stdout } = await box.run('tmux', ['-S', tmuxSocket, 'show-environment', '-g']);
  expect(stdout).toContain('HOME=');
  expect(stdout).not.toContain('GDB_DRIVER_LOG');
});

test('the CLI and both holders log, and keep program data in `data` and `error.message`', async ({
  box,
}) => {
  const log = logOf(box);
  await log.drive(
    'term',
    '--host',
    'pty',
    '--adapter',
    'pdb',
    '--',
    ...DEBUGGERS.pdb.command('plain'),
  );
  await log.drive('next');
  expect((await log.drive('print', `'${SECRET}'`)).value).toContain(SECRET);
  expect((await log.drive('print', SECRET)).error.message).toContain(SECRET);
  box.write('run/gdb-driver/sessions/broken.json', '{');
  await log.drive('list');

  const entries = log.entries();
  expect(entries.map(({ source, kind, name }) => `${source} ${kind} ${name}`)).toEqual(
    expect.arrayContaining([
      'drive request next',
      'drive reply next',
      'drive error registry: read',
      'adapter-holder request next',
      'adapter-holder event stopped',
      'adapter-holder reply next',
      'ptyHolder request send',
      'ptyHolder reply send',
    ]),
  );
  const evaluated = entries.filter(
    ({ source, kind, name }) => source === 'drive' && kind === 'reply' && name === 'evaluate',
  );
  expect(evaluated).toMatchObject([
    { data: { value: expect.stringContaining(SECRET) } },
    { error: { code: 'debugger_error', message: expect.stringContaining(SECRET) } },
  ]);
  const rest = JSON.stringify(entries, (key, value) =>
    /^(data|message)$/.test(key) ? undefined : value,
  );
  expect(rest).not.toContain(SECRET);
  expect(statSync(log.file).mode & 0o777).toBe(0o600);
});

test('a log that cannot be written stops nothing', async ({ box }) => {
  const env = { ...box.env, GDB_DRIVER_LOG: join(box.dir, 'missing/drive.log') };
  const listed = await box.run(process.execPath, [DRIVE, 'list', '--json'], { env });
  expect(listed).toMatchObject({ status: 0, stderr: '' });
});
