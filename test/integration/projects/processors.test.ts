import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { at, expect, screenShows, sourceOf, test, valueOf, type Sandbox } from '../../harness';

const SYSROOT = '/usr/aarch64-linux-gnu';

function forArm(box: Sandbox, name: string): string {
  const output = join(box.dir, 'for arm');
  execFileSync('aarch64-linux-gnu-gcc', ['-g', sourceOf(name), '-o', output]);
  return output;
}

test('a program for another processor runs under qemu, and restarts', async ({ box }) => {
  const program = forArm(box, 'behave.c');
  const gdb = await box.spawn({ program, qemu: true, args: ['spin'] });
  await gdb.break({ location: at('behave.c', 'TICK'), temporary: true });
  expect((await gdb.run()).frame?.function).toBe('tick');
  await screenShows(gdb, 'spinning', 'program');
  expect((await gdb.registers()).registers[0]?.name).toBe('x0');
  const { number } = await gdb.watch({ expression: 'ticks' });
  expect((await gdb.continue()).watch).toMatchObject({ old: '0', new: '1' });
  await gdb.deleteBreakpoint({ number });
  expect((await gdb.continue({ timeout: 0.1 })).target).toBe('running');
  expect((await gdb.interrupt()).reason).toBe('interrupt');

  await gdb.break({ location: 'spin' });
  expect((await gdb.restart()).frame?.function).toBe('spin');
  expect(await valueOf(gdb, 'ticks')).toBe('0');
  await gdb.setValue({ expression: 'done', value: '1' });
  expect(await gdb.continue()).toMatchObject({ target: 'exited', exitCode: 0 });
});

test("a qemu of the user's own gets a gdb that knows its processor", async ({ box }) => {
  const program = forArm(box, 'tour.c');
  const remote = join(box.dir, 'stub');
  box.start('qemu-aarch64', ['-L', SYSROOT, '-g', remote, program]);
  await expect.poll(() => existsSync(remote)).toBe(true);
  await expect(box.spawn({ program, remote, gdb: '/usr/bin/gdb' })).rejects.toMatchObject({
    message: expect.stringContaining('is for aarch64'),
    hint: expect.stringContaining('gdb-multiarch'),
  });
  const gdb = await box.spawn({ program, remote, sysroot: SYSROOT });
  await gdb.runTo({ location: at('tour.c', 'LOOP') });
  await gdb.watch({ expression: 'total' });
  expect((await gdb.continue()).watch).toMatchObject({ old: '0', new: '1' });
  await expect(gdb.restart()).rejects.toMatchObject({ hint: expect.stringContaining('--qemu') });
});
