import { once } from 'node:events';
import { createConnection } from 'node:net';
import { createInterface } from 'node:readline';
import type { SessionEvent } from '../../../electron/entries/library';
import { at, DRIVE, expect, pausedAt, test } from '../../harness';

const WORK = 'shared_work.c';
const parse = (text: string): SessionEvent[] =>
  text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

test('streams events, resumes from a number, and ends with the session', async ({ box }) => {
  const gdb = await pausedAt(box, WORK, 'summing');
  const past = parse((await box.drive('events', '--no-follow')).stdout);
  expect(past.map(({ seq }) => seq)).toEqual(past.map((_, index) => index + 1));
  const last = past.at(-1)!.seq;

  await gdb.step();
  const reader = box.start(process.execPath, [DRIVE, 'events', '--since', String(last)]);
  const events: SessionEvent[] = [];
  createInterface(reader.stdout!).on('line', (line) => events.push(JSON.parse(line)));
  await expect
    .poll(() => events.find(({ event }) => event === 'stopped'))
    .toMatchObject({
      frame: { function: 'sum' },
      author: { name: 'test' },
    });
  await gdb.continue();
  const closed = once(reader, 'close');
  await gdb.stop();
  expect(await closed).toEqual([0, null]);
  expect(events).toContainEqual(expect.objectContaining({ event: 'exited', exitCode: 7 }));
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => last + 1 + index));
});

test('a reader that stalls holds nothing up, and is told of the gap', async ({ box }) => {
  const gdb = await pausedAt(box, WORK, 'summing', { args: ['', '7000'] });
  const stalled = createConnection(gdb.session.sock!);
  stalled.write('{"id":1,"method":"subscribe"}\n');
  await once(stalled, 'readable');

  await gdb.break({ location: at(WORK, 'adding'), logMessage: 'x'.repeat(700) });
  expect(await gdb.continue()).toMatchObject({ target: 'exited' });

  let seq: number | undefined;
  let missed = 0;
  for await (const line of createInterface(stalled)) {
    const event = JSON.parse(line);
    seq ??= event.result.seq;
    if (!event.event) continue;
    missed += event.missed ?? 0;
    expect(event.seq).toBe(seq! + (event.missed ?? 1));
    seq = event.seq;
    if (event.event === 'exited') break;
  }
  stalled.destroy();
  expect(missed).toBeGreaterThan(0);

  const [gap, next] = parse((await box.drive('events', '--since', '1', '--no-follow')).stdout);
  expect(gap).toEqual({ event: 'gap', seq: next!.seq - 1, missed: next!.seq - 2 });
  expect((await box.drive('events', '--since', 'soon')).status).toBe(2);
});

test('control taken at the prompt or by the CLI refuses everyone else', async ({ box }) => {
  const gdb = await pausedAt(box, WORK, 'summing');
  const controlled = { code: 'controlled' };
  await gdb.type({ text: 'drive take-control', enter: true });
  await expect.poll(async () => (await gdb.status()).holder?.kind).toBe('terminal');
  await expect(gdb.next()).rejects.toMatchObject(controlled);
  await expect(gdb.keys({ keys: ['Enter'] })).rejects.toMatchObject(controlled);
  await expect(gdb.evaluate('bump()')).rejects.toMatchObject(controlled);
  expect((await gdb.evaluate('counter')).value).toBe('5');

  const agent = await box.connect(gdb.id, { author: { kind: 'agent', name: 'eager' } });
  await expect(agent.releaseControl({ force: true })).rejects.toMatchObject(controlled);
  await expect(agent.stop({ force: true })).rejects.toMatchObject(controlled);

  await box.drive('take-control', '--force', '--as', 'ada');
  expect((await box.drive('step')).stderr).toContain('ada (script) has taken control');
  expect((await box.drive('step', '--as', 'ada')).status).toBe(0);
  await box.drive('release-control', '--as', 'ada');
  expect(await agent.finish()).toMatchObject({ author: { name: 'eager' } });
});
