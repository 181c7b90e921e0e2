import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import * as pty from 'node-pty';
import type { HostName } from '../../electron/entries/library';
import type { Sandbox } from '../harness/sandbox';
import { interleave, medianOf, timed, type Row } from './measure';

/** gdb itself would add the same readline time to both sides, and so flatter the ratio. */
const ECHOER = ['sh', '-c', 'stty raw -echo; echo ready; exec cat'];

export async function echo(box: Sandbox): Promise<Row[]> {
  const timeKeys = (write: (key: string) => void, output: EventEmitter) => () =>
    medianOf(300, (index) =>
      timed(async () => {
        const key = 'abcdefgh'[index % 8]!;
        write(key);
        assert.equal(String((await once(output, 'data'))[0]), key);
      }),
    );
  const closers: (() => void)[] = [];
  const mirrored = async (host: HostName) => {
    const session = await box.term({ command: ECHOER, host });
    await session.expect({ pattern: 'ready' });
    const output = new EventEmitter();
    const seeded = once(output, 'reset');
    const terminal = await box.core.session(session.id).terminal();
    const mirror = await terminal.mirror('main', {
      reset: () => output.emit('reset'),
      data: (bytes) => output.emit('data', Buffer.from(bytes)),
      closed: () => {},
    });
    await seeded;
    closers.push(() => mirror.close());
    return timeKeys((key) => mirror.write(Buffer.from(key)), output);
  };

  const bare = pty.spawn(ECHOER[0]!, ECHOER.slice(1), { env: box.env });
  const bareOutput = new EventEmitter();
  bare.onData((text) => bareOutput.emit('data', text));
  await once(bareOutput, 'data');
  const { theirs, ...hosts } = await interleave({
    tmux: await mirrored('tmux'),
    'node-pty': await mirrored('pty'),
    theirs: timeKeys((key) => bare.write(key), bareOutput),
  });
  bare.kill();
  for (const close of closers) close();
  return Object.entries(hosts).map(([host, ours]) => ({
    work: `Key to echo through a mirror, on ${host}`,
    ours,
    peer: 'Bare node-pty',
    theirs,
    unit: 'ms',
    atMost: 3,
  }));
}
