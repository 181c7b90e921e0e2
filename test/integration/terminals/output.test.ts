import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { term, type SessionClient } from '../../../electron/entries/library';
import { describe, DRIVE, expect, program, test } from '../../harness';
import { HOSTS, printed, shell } from './support';

const MIB = 1 << 20;

async function checksumOfPages(session: SessionClient, max: number) {
  const hash = createHash('sha256');
  for (let since = 0, more = true; more;) {
    const page = await session.output({ since, max, format: 'raw' });
    hash.update(page.text);
    ({ nextOffset: since, more } = page);
  }
  return hash.digest('hex');
}

describe.each(HOSTS)('output on %s', (host) => {
  test('200 MB reads back byte for byte', { timeout: 600_000 }, async ({ box }) => {
    // Returns instead of line feeds spare the emulators from scrolling, which is not under test.
    const line = (n: number) => `${n} é ✓ 😀 ${'abcdefghij'.repeat(9)}${n % 50 ? '\r' : '\n'}`;
    const block = Array.from({ length: 9973 }, (_, n) => line(n)).join('');
    const blocks = Math.ceil(200e6 / Buffer.byteLength(block));
    box.write('block', block);
    const expected = createHash('sha256');
    for (let n = 1; n <= blocks; n++) expected.update(`${n}\n${block}`);
    const sha256 = expected.digest('hex');

    const script = `stty -opost; for n in $(seq ${blocks}); do echo $n; cat block; done`;
    const session = await shell(box, script, { host });
    await session.waitExit({ timeout: 500 });
    expect(await checksumOfPages(session, 999_983)).toBe(sha256);
    const stats = await session.outputStats();
    expect(stats).toMatchObject({ sha256, complete: true, truncated: false, earliestOffset: 0 });
    expect(stats.totalBytes).toBeGreaterThanOrEqual(200e6);
  });

  test('is read raw or plain, followed, drained, and without echo', async ({ box }) => {
    const script = `printf '\\033[31mred\\033[m 1%%\\b\\b99%%\\n'; while read a; do echo "$a"; done`;
    const session = await shell(box, script, { host });
    const follower = box.drive('output', '--follow');
    await printed(session, '99%\\n');
    expect((await session.output({ format: 'raw' })).text).toBe('\x1b[31mred\x1b[m 1%\b\b99%\r\n');
    expect(await session.output({ peek: true })).toMatchObject({ text: 'red 99%\n', more: false });
    expect((await session.output({ drain: true })).text).toBe('red 99%\n');
    expect((await session.output({ peek: true })).text).toBe('');
    expect((await session.output({ peek: true, reader: 'other' })).text).toBe('red 99%\n');

    const waiting = session.output({ drain: true, wait: 60, max: 1 });
    const { offset } = await session.type({ text: 'twice', enter: true });
    expect(await waiting).toMatchObject({ text: 't', offset });
    await session.expect({ pattern: 'twice\\n' });
    expect((await session.output({ since: offset })).text).toBe('twice\ntwice\n');
    expect((await session.output({ since: offset, noEcho: true })).text).toBe('twice\n');

    await session.keys({ keys: ['C-d'] });
    expect(await follower).toEqual({ status: 0, stdout: 'red 99%\ntwice\ntwice\n', stderr: '' });
  });

  test('after a stop holds all that was printed, however far behind the host is', async ({
    box,
  }) => {
    const gdb = await box.spawn({ program: program('shared_work.c'), host });
    const { placement } = box.core.session(gdb.id).record;
    const { pid } = (placement!.host === 'tmux' ? placement!.server : placement!.holder)!;
    process.kill(pid, 'SIGSTOP');
    try {
      expect(await gdb.run()).toMatchObject({ exitCode: 7 });
      expect((await gdb.output({ pane: 'program' })).text).toBe('');
      const reading = gdb.output({ pane: 'program' });
      await gdb.ping();
      process.kill(pid, 'SIGCONT');
      expect((await reading).text).toBe('mode []\nsum 55\n');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
  });

  test('keeps the newest output up to the cap, and says what it dropped', async ({ box }) => {
    const options = box.options({ env: { ...box.env, GDB_DRIVER_SPOOL_MB: '1' } });
    const command = ['seq', '-f', '%099.0f', '30000'];
    await using session = await term({ command, host }, options);
    await session.waitExit();
    const all = Array.from({ length: 30_000 }, (_, n) => `${n + 1}\r\n`.padStart(101, '0')).join(
      '',
    );
    const page = await session.output({ since: 0, max: 4 * MIB, format: 'raw' });
    expect(page).toMatchObject({ truncated: true, totalBytes: all.length, ended: true });
    expect(page.text === all.slice(page.earliestOffset)).toBe(true);
    expect(page.text.length).toBeGreaterThanOrEqual(MIB);

    const { folder, ...stats } = await session.outputStats();
    expect(stats).toMatchObject({ truncated: true, complete: false, writeFailed: false });
    const sizes = readdirSync(folder).map((name) => statSync(`${folder}/${name}`).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1.25 * MIB);
  });

  test('a full disk is reported, and the newest output stays in a ring', async ({ box }) => {
    // The limit on file size makes the writer's writes fail, as a full disk would.
    const command = ['seq', '-f', '%099.0f', '60000'];
    const drive = [process.execPath, DRIVE, 'term', '--host', host, '--', ...command];
    await box.run('sh', ['-c', 'ulimit -f 1200; exec "$@"', 'sh', ...drive]);
    const session = await box.connect();
    expect(await session.waitExit()).toMatchObject({ exitCode: 0 });
    const stats = await session.outputStats();
    expect(stats).toMatchObject({ writeFailed: true, truncated: true, complete: false });
    expect(stats.keptBytes).toBeLessThan(5.5 * MIB);
    expect(await checksumOfPages(session, 99_999)).toBe(stats.sha256);

    const onDisk = await session.output({ max: 8 * MIB });
    const inRing = await session.output({ max: 8 * MIB, since: onDisk.nextOffset });
    expect(onDisk).toMatchObject({ truncated: false, more: true });
    expect(inRing).toMatchObject({ truncated: true, more: false });
    expect(inRing.text.slice(-7)).toBe('060000\n');
    expect((await box.drive('output')).stderr).toContain('is the disk full?');
  });
});

test('expect searches all of a long output, across its pages', async ({ box }) => {
  const session = await shell(box, "seq -f '%099.0f' 10000; echo last; read a");
  await printed(session, 'last');
  // The first page ends after line 2595.
  expect(await printed(session, '0(2595)\\n0+(2596)\\n')).toEqual(['2595', '2596']);
});

test('spools that a reboot left behind are removed in the end', async ({ box }) => {
  const [old, recent] = ['old', 'recent'].map((id) =>
    box.write(`state/gdb-driver/output/v1/${id}/0`, ''),
  );
  for (const path of [old!, dirname(old!), dirname(recent!)]) utimesSync(path, 0, 0);
  await (await box.term({ command: ['true'] })).stop();
  expect(readdirSync(`${box.core.paths.state}/output/v1`)).toEqual(['recent']);
});

test('sync writes files for grep, once or watching', async ({ box }) => {
  const name = '../a|b <i>';
  const done = await shell(box, "printf '\\033[1mbold\\033[m\\n'; exit 4 # a|b\n`x`", { name });
  const live = await box.term({ command: ['sh'], host: 'pty' });
  await done.waitExit();
  expect(await box.driveJson('sync', 'out')).toEqual({
    index: `${box.dir}/out/INDEX.md`,
    files: [`${box.dir}/out/${done.id}-_a_b_i_.txt`, `${box.dir}/out/${live.id}.txt`],
  });
  const read = (file: string) => readFileSync(`${box.dir}/out/${file}`, 'utf8');
  expect(read(`${done.id}-_a_b_i_.txt`)).toMatch(/\nexit code: 4\n\n--- output ---\nbold\n$/);
  const rows = read('INDEX.md').trim().split('\n').slice(2);
  expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual([9, 9, 9, 9]);
  expect(rows[2]).toContain('../a\\|b \\<i\\>');

  const watcher = box.start(process.execPath, [DRIVE, 'sync', '--watch', 'out']);
  await live.type({ text: 'cd /usr; echo $((6 * 7))', enter: true });
  await expect.poll(() => read(`${live.id}.txt`)).toMatch(/directory: \/usr\n[^]*42\n/);
  expect(read(`${live.id}.txt`)).toContain('last command: cd /usr; echo $((6 * 7))\n');
  await live.type({ text: 'exit 9', enter: true });
  await expect.poll(() => read('INDEX.md')).toContain('| exit 9 | 9 |');
  watcher.kill('SIGINT');
  expect(await once(watcher, 'exit')).toEqual([0, null]);

  box.write('mine/INDEX.md', 'my notes');
  expect((await box.drive('sync', 'mine')).stderr).toContain('would be overwritten');
  expect(readFileSync(`${box.dir}/mine/INDEX.md`, 'utf8')).toBe('my notes');
  for (const folder of ['mine/INDEX.md', '/proc/self/nowhere']) {
    expect((await box.drive('sync', folder)).stderr).toContain('Cannot write to');
  }
});
