import fc from 'fast-check';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { HostName, SessionClient } from '../../electron/entries/library';
import { DRIVE, expect, program, test, type Sandbox } from '../harness';
import { expectEveryLine } from '../harness/flood';
import { electronBinary, openElectron } from '../ui/shells';
import { choices, sized } from './chance';

/** Generous, for a busy machine, but far short of a request's own timeout. */
const PROMPTLY_MS = 10_000;

const moments = (stream: number) => choices(stream, sized(8, 1), fc.nat(400));

const flooding = (box: Sandbox, lines: number, host?: HostName) =>
  box.spawn({ program: program('numbered.c'), args: [String(lines)], host });

async function untilFlooding(gdb: SessionClient): Promise<void> {
  await gdb.output({ pane: 'program', wait: 60, max: 1 });
}

test('many sessions spawned at once are all there, and leave nothing behind', async ({ box }) => {
  const sessions = await Promise.all(
    Array.from({ length: sized(50, 12) }, () => box.spawn(program('tour.c'))),
  );
  const listed = (await box.core.call('list', {})).sessions;
  expect(listed.map(({ id }) => id).sort()).toEqual(sessions.map(({ id }) => id).sort());
  for (const stop of await Promise.all(sessions.map((gdb) => gdb.start())))
    expect(stop.target).toBe('paused');

  expect((await box.core.call('stop', { all: true })).stopped).toHaveLength(sessions.length);
  const files = [box.env.XDG_RUNTIME_DIR!, box.env.XDG_STATE_HOME!].flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true }),
  );
  expect(files.filter((entry) => !entry.isDirectory()).map(({ name }) => name)).toEqual([]);
  await expect.poll(() => box.processes()).toEqual([]);
});

test.for(moments(10).map((afterMs, turn) => [afterMs, turn % 2 ? 'pty' : 'tmux'] as const))(
  'killing the CLI and the MCP server %i ms into a flood on %s loses nothing',
  async ([afterMs, host], { box }) => {
    const lines = 200_000;
    const gdb = await flooding(box, lines, host);
    const drive = (...args: string[]) => box.start(process.execPath, [DRIVE, ...args]);
    const [mcp, follower, events] = [
      drive('mcp'),
      drive('output', '--pane', 'program', '--follow'),
      drive('events'),
    ];
    const say = (message: object) =>
      mcp.stdin!.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n');
    say({
      id: 1,
      method: 'initialize',
      params: {
        protocolVersion: '2025-06-18',
        capabilities: {},
        clientInfo: { name: 'doomed', version: '1' },
      },
    });
    await once(mcp.stdout!, 'data');
    const run = drive('run');
    await untilFlooding(gdb);
    say({ id: 2, method: 'tools/call', params: { name: 'wait', arguments: {} } });
    await delay(afterMs);
    for (const frontEnd of [mcp, follower, events, run]) frontEnd.kill('SIGKILL');

    expect(await gdb.wait()).toMatchObject({ target: 'exited', exitCode: 0 });
    await expectEveryLine(gdb, lines);
    await expect
      .poll(async () => (await gdb.status()).clients?.map(({ name }) => name))
      .toEqual(['test']);
  },
);

test.skipIf('missing' in electronBinary).for(moments(13))(
  'killing the app %i ms into a flood loses nothing, and never holds up the program',
  async (afterMs, { box }) => {
    const lines = 400_000;
    const gdb = await flooding(box, lines);
    const { page, electron } = await openElectron(box, ['--session', gdb.id]);
    const pid = await electron!.evaluate(() => process.pid);
    await page.locator('.terminal-view[data-pane="program"][data-live]').waitFor();
    await page.keyboard.press('F5');
    await untilFlooding(gdb);
    await delay(afterMs);
    process.kill(pid, 'SIGKILL');

    expect(await gdb.wait()).toMatchObject({ target: 'exited', exitCode: 0 });
    await expectEveryLine(gdb, lines);
  },
);

test.for(moments(11))(
  'a spawn that is killed after %i ms leaves what stop can clear',
  async (afterMs, { box }) => {
    const cli = box.start(process.execPath, [DRIVE, 'spawn', '--no-init', program('tour.c')]);
    const exited = once(cli, 'exit');
    await delay(afterMs);
    cli.kill('SIGKILL');
    await exited;
    expect((await box.drive('stop', '--all')).status).toBe(0);
    await expect.poll(() => box.processes()).toEqual([]);
  },
);

test.for(moments(12))(
  'each other death %i ms into a flood is reported',
  async (afterMs, { box }) => {
    const killDuringFlood = async (victim: (gdb: SessionClient) => Promise<number>) => {
      const gdb = await flooding(box, 1e12);
      const run = gdb.run().catch((error) => error);
      await untilFlooding(gdb);
      await delay(afterMs);
      process.kill(await victim(gdb), 'SIGKILL');
      const late = delay(PROMPTLY_MS, 'not reported in time', { ref: false });
      return { gdb, answer: await Promise.race([run, late]) };
    };

    const ofProgram = await killDuringFlood(async (gdb) => (await gdb.status()).programPid!);
    expect(ofProgram.answer).toMatchObject({ target: 'exited', signal: 'SIGKILL' });

    const ofGdb = await killDuringFlood(async (gdb) => (await gdb.status()).debuggerPid!);
    expect(ofGdb.answer).toMatchObject({ code: 'failed' });

    const ofTmux = await killDuringFlood(async ({ session }) =>
      Number(
        (await box.run('tmux', ['-S', session.tmuxSocket!, 'display', '-p', '#{pid}'])).stdout,
      ),
    );
    await expect.poll(async () => (await ofTmux.gdb.status()).alive).toBe(false);
    expect(ofTmux.answer.code ?? ofTmux.answer.signal).toMatch(/ended|failed|SIGHUP/);
    expect((await ofTmux.gdb.restart()).revived).toBe(true);
  },
);
