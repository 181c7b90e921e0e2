import { once } from 'node:events';
import { chmodSync, chownSync, cpSync, mkdirSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import manifest from '../../package.json' with { type: 'json' };
import { expect, program, ROOT, test, type Sandbox } from '../harness';

const [OWNER, STRANGER] = [65534, 65533];
const asRoot = test.skipIf(process.getuid?.() !== 0);

/** Hands the sandbox to another user, with a copy of the product that they can read. */
function handOver(box: Sandbox) {
  const copy = join(box.dir, 'product');
  const packages = Object.keys(manifest.dependencies).map((name) => `node_modules/${name}`);
  for (const part of ['package.json', 'plugin', 'profiles', 'dist', ...packages]) {
    cpSync(join(ROOT, part), join(copy, part), {
      recursive: true,
      filter: (path) => !path.includes('test-programs'),
    });
  }
  cpSync(program('tour.c'), join(box.dir, 'tour'));
  chmodSync(box.dir, 0o755);
  for (const name of ['home', 'run', 'state', 'config'])
    chownSync(join(box.dir, name), OWNER, OWNER);
  // Only our own folder may stand between a stranger and the sockets.
  chmodSync(box.env.XDG_RUNTIME_DIR!, 0o755);
  const cli = join(copy, 'dist/drive.cjs');
  return {
    cli,
    plugin: join(copy, 'plugin/driver.py'),
    drive: (uid: number, ...args: string[]) =>
      box.run(process.execPath, [cli, ...args], { uid, gid: uid }),
    /** Lets the sandbox clean up as root. */
    giveBack: () => box.run('chown', ['-R', '0:0', box.env.XDG_RUNTIME_DIR!]),
  };
}

asRoot("a user's session works, and another user cannot reach its sockets", async ({ box }) => {
  const { drive, giveBack } = handOver(box);
  const { sock, tmuxSocket } = JSON.parse(
    (await drive(OWNER, 'spawn', '--json', '--no-init', 'tour')).stdout,
  );
  expect((await drive(OWNER, 'start')).stdout).toContain('main at tour.c');
  for (const path of [sock, tmuxSocket]) {
    const connect = `require('net').connect(process.argv[1], () => process.exit()).on('error', (e) => console.log(e.code))`;
    expect(
      (await box.run(process.execPath, ['-e', connect, path], { uid: STRANGER, gid: STRANGER }))
        .stdout,
    ).toBe('EACCES\n');
  }
  expect((await drive(OWNER, 'stop')).status).toBe(0);
  await giveBack();
});

asRoot(
  "a runtime folder of someone else's is refused, by the CLI and by the plugin",
  async ({ box }) => {
    const { drive, plugin, giveBack } = handOver(box);
    const planted = join(box.env.XDG_RUNTIME_DIR!, 'gdb-driver');
    mkdirSync(planted);
    chmodSync(planted, 0o777);
    chownSync(planted, STRANGER, STRANGER);
    expect(await drive(OWNER, 'spawn', 'tour')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('belongs to another user'),
    });
    const { stderr } = await box.run('gdb', ['-nx', '-batch', '-x', plugin], {
      uid: OWNER,
      gid: OWNER,
    });
    expect(stderr).toContain('not a private folder of yours');
    chmodSync(planted, 0o700);
    await giveBack();
  },
);

asRoot("a user's web mode refuses a wrong token, Host or Origin", async ({ box }) => {
  const { cli, giveBack } = handOver(box);
  const server = box.start(process.execPath, [cli, 'serve', '--json'], { uid: OWNER, gid: OWNER });
  const url = new URL(JSON.parse((await once(server.stdout!, 'data'))[0]).url);
  const status = (path: string, headers = {}) =>
    new Promise((resolve) =>
      get({ host: url.hostname, port: url.port, path, headers }, (response) =>
        resolve(response.resume().statusCode),
      ),
    );
  const opens = (path: string, origin: string) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`ws://${url.host}${path}`, { origin });
      socket
        .on('error', () => resolve(false))
        .on('open', () => resolve(true))
        .on('open', () => socket.close());
    });
  const [right, wrong] = [url.pathname, `/${'0'.repeat(url.pathname.length - 2)}/`];

  expect([
    await status(right),
    await status(wrong),
    await status(right, { host: 'elsewhere.example' }),
  ]).toEqual([200, 403, 403]);
  expect([
    await opens(`${right}socket`, url.origin),
    await opens(`${wrong}socket`, url.origin),
    await opens(`${right}socket`, 'http://elsewhere.example'),
  ]).toEqual([true, false, false]);
  server.kill();
  await once(server, 'exit');
  await giveBack();
});
