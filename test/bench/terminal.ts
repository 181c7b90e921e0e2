import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import * as pty from 'node-pty';
import { quote } from '../../electron/core/hosts/tmux/controlParser';
import { PASTE_USAGE, Typist } from '../../electron/core/hosts/tmux/input';
import type { HostName } from '../../electron/entries/library';
import { ROOT } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { interleave, medianOf, timed, type Row } from './measure';

/** gdb itself would add the same readline time to both sides, and so flatter the ratio. */
const ECHOER = ['sh', '-c', 'stty raw -echo; echo ready; exec cat'];
const KEYS = 'abcdefgh';

/** Between a person's keys every process goes to sleep. Back to back, none does for long. */
const PACES = [
  { name: 'typed', gapMs: 10, keys: 100 },
  { name: 'back to back', gapMs: 0, keys: 1000 },
];

/** A way to a terminal that runs the echoer. It emits `data`. */
class Route extends EventEmitter {
  constructor(
    readonly write: (key: string) => unknown,
    readonly close: () => unknown,
  ) {
    super();
  }

  async ready(): Promise<this> {
    await once(this, 'data');
    return this;
  }
}

async function mirrored(box: Sandbox, host: HostName): Promise<Route> {
  const session = await box.term({ command: ECHOER, host });
  await session.expect({ pattern: 'ready' });
  const route: Route = new Route(
    (key) => mirror.write(Buffer.from(key)),
    () => mirror.close(),
  );
  const ready = route.ready();
  const show = (bytes: Uint8Array) => route.emit('data', Buffer.from(bytes));
  const terminal = await box.core.session(session.id).terminal();
  const mirror = await terminal.mirror('main', { reset: show, data: show, closed() {} });
  return ready;
}

function barePty(box: Sandbox): Promise<Route> {
  const terminal = pty.spawn(ECHOER[0]!, ECHOER.slice(1), { env: box.env });
  const route = new Route(
    (key) => terminal.write(key),
    () => terminal.kill(),
  );
  terminal.onData((text) => route.emit('data', text));
  return route.ready();
}

/** The least that a terminal in another process can cost: no spool, no screen and no protocol. */
function bareRelay(box: Sandbox): Promise<Route> {
  const script = `const [file, ...args] = process.argv.slice(1);
    const terminal = require('node-pty').spawn(file, args);
    terminal.onData((text) => process.stdout.write(text));
    process.stdin.on('data', (key) => terminal.write(key));`;
  const relay = box.start(process.execPath, ['-e', script, ...ECHOER], { cwd: ROOT });
  const route = new Route(
    (key) => relay.stdin!.write(key),
    () => relay.kill(),
  );
  relay.stdout!.on('data', (bytes) => route.emit('data', bytes));
  return route.ready();
}

/** The least that tmux can cost, without or with the spool and the guard against copy mode. */
async function controlClient(box: Sandbox, safeguards: boolean): Promise<Route> {
  const server = ['-S', join(box.dir, `bare-${safeguards}`), '-f', '/dev/null'];
  const usage = await box.run('tmux', ['-L', 'usage', 'start-server', ';', ...PASTE_USAGE]);
  const typist = new Typist('%0', usage.stdout);
  const { stdin, stdout } = box.start('tmux', [...server, '-C', 'new-session', ...ECHOER]);
  const lineFor = (key: string) =>
    safeguards
      ? typist.typingCommands(Buffer.from(key))[0]!.map(quote).join(' ')
      : `send-keys -t %0 ${key}`;
  const lines = new Map(Array.from(KEYS, (key) => [key, `${lineFor(key)}\n`]));
  const route = new Route(
    (key) => stdin!.write(lines.get(key)),
    () => box.run('tmux', [...server, 'kill-server']),
  );
  createInterface(stdout!).on('line', (line) => {
    if (line.startsWith('%output %0 ')) route.emit('data', line.slice('%output %0 '.length));
  });
  await route.ready();
  if (safeguards) await box.run('tmux', [...server, 'pipe-pane', 'exec dd bs=16384 of=spool']);
  return route;
}

export async function echo(box: Sandbox): Promise<Row[]> {
  const routes = {
    'a mirror on tmux': await mirrored(box, 'tmux'),
    'a bare tmux control client': await controlClient(box, false),
    'a control client with the safeguards': await controlClient(box, true),
    'a mirror on node-pty': await mirrored(box, 'pty'),
    'a bare relay of node-pty': await bareRelay(box),
    peer: await barePty(box),
  };
  const rows: Row[] = [];
  for (const { name: pace, gapMs, keys } of PACES) {
    const timeKeys = (route: Route) => () =>
      medianOf(keys, async (index) => {
        const key = KEYS[index % KEYS.length]!;
        if (gapMs) await delay(gapMs);
        return timed(async () => {
          route.write(key);
          assert.equal(String((await once(route, 'data'))[0]), key);
        });
      });
    const { peer, ...others } = await interleave<string>(
      Object.fromEntries(Object.entries(routes).map(([name, route]) => [name, timeKeys(route)])),
    );
    for (const [name, ours] of Object.entries(others)) {
      rows.push({
        work: `Key to echo through ${name}, ${pace}`,
        ours,
        peer: 'Bare node-pty',
        theirs: peer!,
        unit: 'ms',
        atMost: name.startsWith('a mirror') ? 3 : undefined,
      });
    }
  }
  for (const route of Object.values(routes)) await route.close();
  return rows;
}
