import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, program, ROOT, test } from '../../harness';

test("a bug report has the sessions and the log, and the program's data only if asked", async ({
  box,
}) => {
  expect((await box.drive('doctor', '--report')).stdout).toContain('There is no log.');

  const file = box.write('log', 'old'.repeat(1 << 20) + '\n');
  box.env.GDB_DRIVER_LOG = 'log';
  const args = ['--env', 'KEY=secret-env', program('tour.c'), '--', 'secret-argument'];
  const { id } = await box.driveJson('spawn', '--name', 'secret-name', ...args);
  await box.drive('print', 'secret_symbol');
  const stack = 'Error: secret-stack\n    at secret-place\n    at read (/app/cli.cjs:1:2)';
  const error = { code: 'EIO', message: 'secret-message', stack };
  const entry = { kind: 'error', name: 'a.place', error, data: 'secret-data', later: 'secret' };
  appendFileSync(file, `${JSON.stringify(entry)}\n{"torn": "secret\n`);

  const { stdout: report, status } = await box.drive('doctor', '--report');
  expect(status).toBe(0);
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(report).toMatch(new RegExp(`^gdb-driver +${version}$`, 'm'));
  expect(report).toMatch(/^ok +gdb +\d+/m);
  expect(report).toMatch(new RegExp(`"id":"${id}".*"state":"idle"`));
  expect(report).toContain('"a.place","error":{"code":"EIO","stack":"    at read (/app/cli');
  expect(report).not.toMatch(/secret|tour|oldold/);

  const { report: whole } = await box.driveJson('doctor', '--report', '--with-data');
  for (const part of ['argument', 'message', 'data']) expect(whole).toContain(`secret-${part}`);
});

test('doctor reports a log that cannot be written', async ({ box }) => {
  box.env.GDB_DRIVER_LOG = join(box.dir, 'absent/log');
  const { stdout, status } = await box.drive('doctor', '--report');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^warning +log +.*absent\/log/m);
  expect(stdout).toContain('Cannot be read: ENOENT');
  expect((await box.drive('doctor', '--with-data')).status).toBe(2);
});
