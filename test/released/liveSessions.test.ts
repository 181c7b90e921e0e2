// Sessions outlive upgrades: their plugin, holders and records are the old release's.
import { at, describe, expect, lineOf, program, sourceOf, test, type Sandbox } from '../harness';
import { RELEASES, releasedDrive } from './releases';

describe.for(RELEASES)('a session started by %s', (release) => {
  async function old(box: Sandbox, ...args: string[]) {
    const result = await box.run(process.execPath, [releasedDrive(release), ...args]);
    expect(result).toMatchObject({ status: 0, stderr: '' });
    return result.stdout;
  }

  test.for(['tmux', 'pty'])('is usable from this CLI, on %s', async (host, { box }) => {
    await old(box, 'spawn', '--no-init', '--host', host, '--name', 'old', program('orders.c'));
    await old(box, 'break', at('orders.c', 'adding'));
    await old(box, 'run');

    expect(await box.driveJson('list')).toMatchObject({
      sessions: [{ name: 'old', alive: true, ready: true, state: 'idle' }],
    });
    expect(await box.driveJson('next', '--session', 'old')).toMatchObject({
      frame: { function: 'add', line: lineOf('orders.c', 'returning') },
    });
    expect(await box.driveJson('print', 'total')).toMatchObject({ value: '7' });
    expect((await box.drive('screen')).stdout).toContain('next');
    expect((await box.drive('output')).stdout).toContain('Breakpoint 1');
    expect((await box.drive('log')).stdout).toMatch(/break [^]*run[^]*next/);
    expect((await box.drive('print', 'nothing')).stderr).toContain('Check the spelling');

    expect(await box.drive('restart')).toMatchObject({ status: 0 });
    expect(await box.driveJson('where')).toMatchObject({ frame: { function: 'add' } });
    expect(await box.drive('stop')).toMatchObject({ status: 0 });
    expect(await box.driveJson('list')).toEqual({ sessions: [] });
  });

  test('is usable from this CLI, with a prompt adapter', async ({ box }) => {
    const script = sourceOf('orders.py');
    await old(box, 'term', '--adapter', 'pdb', '--', 'python3', '-m', 'pdb', script, 'plain');
    expect(await box.driveJson('next')).toMatchObject({
      target: 'paused',
      frame: { file: script },
    });
    expect(await box.driveJson('print', '6 * 7')).toMatchObject({ value: '42' });
  });
});
