import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { WebSocket } from 'ws';
import { DRIVE } from '../harness/sandbox';
import { expect, terminal, test, typeLine } from './fixtures';
import { firstJson } from './shells';

async function statusOf(url: URL, path: string, headers = {}) {
  const [response] = await once(
    get({ host: url.hostname, port: url.port, path, headers }),
    'response',
  );
  response.resume();
  return response.statusCode;
}

function handshake(url: URL, path: string, headers = {}) {
  const socket = new WebSocket(`ws://${url.host}${path}socket`, { headers });
  return once(socket, 'open').then(() => socket);
}

test('only the right token, Host and Origin get in', { tag: '@only-web' }, async ({ box }) => {
  const served = await firstJson(box.start(process.execPath, [DRIVE, 'serve', '--json']));
  const url = new URL(served.url);
  const { pathname: path, origin } = url;
  const wrongToken = path.replace(/[^/]/g, 'x');
  const rebound = { Host: `other.test:${url.port}`, Origin: `http://other.test:${url.port}` };

  expect(await statusOf(url, path)).toBe(200);
  expect(await statusOf(url, path.slice(0, -1))).toBe(308);
  expect(await statusOf(url, '/')).toBe(403);
  expect(await statusOf(url, wrongToken)).toBe(403);
  expect(await statusOf(url, path, { Host: rebound.Host })).toBe(403);
  expect(await statusOf(url, path, { Origin: rebound.Origin })).toBe(403);
  expect(await statusOf(url, `${path}../../eslint.config.js`)).toBe(404);

  await expect(handshake(url, wrongToken, { Origin: origin })).rejects.toThrow('403');
  await expect(handshake(url, path)).rejects.toThrow('403');
  await expect(handshake(url, path, rebound)).rejects.toThrow('403');
  await expect(handshake(url, path, { Origin: 'http://127.0.0.1:1' })).rejects.toThrow('403');

  const port = Number(url.port).toString(16).toUpperCase().padStart(4, '0');
  expect(readFileSync('/proc/net/tcp', 'utf8')).toContain(`0100007F:${port} 00000000:0000 0A`);

  await test.step('bad messages harm nobody else', async () => {
    const socket = await handshake(url, path, { Origin: origin });
    socket.send(JSON.stringify({ type: 'call', id: 1, method: 'saveWatches', params: {} }));
    const [reply] = await once(socket, 'message');
    expect(JSON.parse(reply).error.code).toBe('invalid_params');
    socket.send('not JSON');
    expect((await once(socket, 'close'))[0]).toBe(1007);
    expect(await statusOf(url, path)).toBe(200);
  });

  await test.step('a port that is taken gets a clear error', async () => {
    const { status, stderr } = await box.drive('serve', '--port', url.port);
    expect([status, stderr]).toEqual([1, expect.stringContaining('it is in use')]);
  });
});

test(
  'the page works through a tunnel, and recovers when that drops',
  { tag: '@only-web' },
  async ({ app, box }) => {
    const shell = await box.term({ command: ['sh'] });
    const page = await app.open();
    const url = new URL(app.window.url!);
    const target = Number(url.port);
    const streams: Socket[] = [];
    const tunnel = createServer((near) => {
      const far = connect(target, '127.0.0.1');
      streams.push(near, far);
      for (const stream of [near, far]) stream.on('error', () => stream.destroy());
      near.pipe(far).pipe(near);
    });
    await once(tunnel.listen(0, '127.0.0.1'), 'listening');
    url.port = String((tunnel.address() as AddressInfo).port);
    const drop = () => streams.splice(0).forEach((stream) => stream.destroy());

    try {
      await page.goto(url.href);
      await typeLine(page, 'echo "through" "it"');
      await expect(terminal(page)).toContainText('through it');
      const reconnected = page.waitForEvent('websocket');
      drop();
      await shell.type({ text: 'echo "while" "away"', enter: true });
      await reconnected;
      await expect(terminal(page)).toContainText('while away');
      await typeLine(page, 'echo "back" "again"');
      await expect(terminal(page)).toContainText('back again');
      await app.close();
    } finally {
      drop();
      tunnel.close();
    }
  },
);
