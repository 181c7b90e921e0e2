import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  compile,
  eventAfter,
  expect,
  personTypes,
  screenShows,
  test,
  valueOf,
} from '../../harness';
import { history, line, past, place } from './programs';

const back = { reverse: true, rerun: true };

test('rewinds to earlier stops, also from the end, and goes forward again', async ({ box }) => {
  const gdb = await past(box, ['hot', '5']);
  await expect(gdb.rewind()).rejects.toMatchObject({ code: 'not_running' });
  const { number } = await gdb.break(place('HOT'));
  const first = await gdb.run();
  await expect(gdb.rewind()).rejects.toThrow('0 earlier stops');
  await gdb.continue();
  await gdb.setValue({ expression: 'total', value: '1000' });
  await gdb.continue({ count: 2 });
  await gdb.next();

  expect(await gdb.rewind()).toMatchObject({ reason: 'breakpoint', breakpoints: [number] });
  expect([await valueOf(gdb, 'i'), await valueOf(gdb, 'total')]).toEqual(['3', '1009']);
  expect(await gdb.status()).toMatchObject({ connection: 'launched' });
  await gdb.continue();
  expect(await valueOf(gdb, 'i')).toBe('4');
  expect((await gdb.continue()).target).toBe('exited');
  await expect(gdb.why('total')).rejects.toThrow('has ended');
  await gdb.rewind({ count: 2 });
  expect(await valueOf(gdb, 'i')).toBe('3');
  await gdb.rewind({ stopId: first.stopId });
  expect([await valueOf(gdb, 'i'), await valueOf(gdb, 'total')]).toEqual(['0', '0']);
  await expect(gdb.rewind({ stopId: first.stopId! + 1 })).rejects.toThrow("not in this run's past");
  expect((await gdb.restart()).breakpoints).toEqual([number]);
});

test('steps back over, into and out of calls', async ({ box }) => {
  const gdb = await past(box, ['crash']);
  await gdb.run();
  const lineAfter = async (verb: 'next' | 'step' | 'finish') =>
    (await box.driveJson(verb, '--reverse', '--rerun')).frame.line;
  expect(await lineAfter('next')).toBe(line('CRASH'));
  expect(await lineAfter('step')).toBe(line('STRAY') + 1);
  expect(await lineAfter('next')).toBe(line('STRAY'));
  expect(await lineAfter('finish')).toBe(line('LINK') + 1);
  expect((await gdb.next({ ...back, count: 2 })).frame?.line).toBe(line('LINK'));
  expect(await gdb.next({ ...back, count: 100 })).toMatchObject({
    frame: { function: 'main' },
    warnings: [expect.stringContaining('start of the program')],
  });
  await expect(gdb.step(back)).rejects.toMatchObject({ code: 'not_found' });
  expect((await gdb.continue()).signal).toBe('SIGSEGV');
});

test('continues back to breakpoints and watchpoints that are set only now', async ({ box }) => {
  const gdb = await past(box, ['hot', '3000']);
  await gdb.runTo('done');
  const { number } = await gdb.break({ location: place('FLAG'), condition: 'i % 1000 == 7' });
  expect((await gdb.continue(back)).breakpoints).toEqual([number]);
  expect(await valueOf(gdb, 'i')).toBe('2007');
  await gdb.watch('flag');
  expect(await gdb.continue(back)).toMatchObject({
    reason: 'watchpoint',
    watch: { expression: 'flag', old: '0', new: '7' },
  });
  expect(await valueOf(gdb, 'i')).toBe('1500');
  await gdb.continue({ ...back, count: 2 });
  expect(await valueOf(gdb, 'i')).toBe('7');
  expect(await gdb.continue(back)).toMatchObject({
    frame: { function: 'main' },
    warnings: [expect.stringContaining('No breakpoint')],
  });
});

test("gives each re-run its own place in a file, and keeps the session's", async ({ box }) => {
  const gdb = await past(box, ['file', box.write('digits', '1234')]);
  await gdb.runTo(place('FILE_READ'));
  await gdb.why({ expression: 'total', go: true, index: 1 });
  expect(await history(gdb, 'total')).toHaveLength(2);
  await gdb.continue();
  await screenShows(gdb, 'total 1234', 'program');
});

test('leaves redirected output alone until the session goes on', async ({ box }) => {
  const gdb = await past(box, []);
  const output = box.write('output', '');
  await gdb.break('done');
  await eventAfter(gdb, 'stopped', () => personTypes(gdb, `run overrun > ${output}`));
  await gdb.finish(back);
  expect(readFileSync(output, 'utf8')).toBe('renaming\n');
});

test('comes back to a pause by an interrupt, and says how', async ({ box }) => {
  const gdb = await past(box, ['hot', '100000000000']);
  await gdb.runTo({ location: place('HOT'), hit: 2 });
  await gdb.continue({ timeout: 0.1 });
  await gdb.interrupt();
  const paused = await gdb.wait({ snapshot: true });
  await gdb.next({ count: 5 });
  const again = await gdb.rewind({ snapshot: true });
  expect(again.snapshot?.variables).toEqual(paused.snapshot?.variables);
  expect(again).toMatchObject({
    frame: paused.frame,
    warnings: [expect.stringContaining('nearest position')],
  });
});

test('comes back to a watchpoint in the middle of a repeated instruction', async ({ box }) => {
  const gdb = await past(box, ['fill']);
  await gdb.runTo('filled');
  await gdb.watch('block[40000]');
  expect((await gdb.continue()).watch).toMatchObject({ old: "0 '\\000'", new: "5 '\\005'" });
  const left = await valueOf(gdb, '$rcx');
  await gdb.runTo('done');
  await gdb.rewind();
  expect(await valueOf(gdb, '$rcx')).toBe(left);
});

test('in a recording, a watchpoint sees writes in reverse', async ({ box }) => {
  const gdb = await past(box, ['hot', '10']);
  await gdb.runTo('hot');
  await gdb.watch('flag');
  await gdb.record();
  expect((await gdb.continue()).watch).toEqual({ expression: 'flag', old: '0', new: '7' });
  await gdb.runTo(place('AFTER'));
  expect(await gdb.continue({ reverse: true })).toMatchObject({ reason: 'watchpoint' });
  expect(await valueOf(gdb, 'i')).toBe('5');
  await gdb.record({ enabled: false });
  expect((await gdb.command('info watchpoints')).output).toContain('hw watchpoint');
});

test('records through the C library with the settings that its warning gives', async ({ box }) => {
  const plain = await past(box, ['overrun']);
  await plain.runTo(place('RENAME'));
  await plain.record();
  // Where gdb or the processor does without AVX, there is no warning, and no need for settings.
  const [warning = ''] = (await plain.next()).warnings ?? [];
  const settings = [...warning.matchAll(/([A-Z_]+)=(\S+?)\.?(?: |$)/g)];
  const env = Object.fromEntries(settings.map(([, name, value]) => [name!, value!]));
  const gdb = await past(box, ['overrun'], { env });
  await gdb.runTo(place('RENAME'));
  await gdb.record();
  expect((await gdb.next()).warnings).toBeUndefined();
  await gdb.next({ reverse: true });
  expect(await valueOf(gdb, 'config.limit')).toBe('20');
});

test.for([
  ['assigns', 'set var total = total + 100', '403'],
  ['calls a function', 'call stray(&total)', '0'],
  ['sets a register', 'set $r10 = $r10 + 1', '3'],
  ['steps on', 'stepi', '3'],
] as const)('rewinds over steps after which a hook %s', async ([, command, total], { box }) => {
  const gdb = await past(box, ['hot', '5']);
  await gdb.runTo(place('HOT'));
  await gdb.command(`define hookpost-next\n${command}\nend`);
  for (let step = 0; step < 5; step++) await gdb.next();
  await gdb.rewind();
  expect([await valueOf(gdb, 'i'), await valueOf(gdb, 'total')]).toEqual(['1', total]);
});

test('goes back over a step after which a hook selects another process', async ({ box }) => {
  const gdb = await past(box, ['hot', '5']);
  await gdb.runTo(place('HOT'));
  await gdb.command('add-inferior');
  await gdb.command('define hookpost-next\ninferior 2\nend');
  await gdb.next();
  await gdb.command('inferior 1');
  await gdb.step();
  expect((await gdb.step(back)).frame?.line).toBe(line('FLAG'));
});

const RECURSIVE = `volatile int total;
static inline int walk(int n) {
  if (n <= 0) return 0;
  total += n;
  int below = walk(n - 1);
  total ^= below;
  return below + total;
}
int main(int argc, char **) { return walk(argc + 6); }`;

const NESTED = `volatile int total;
template <int N> struct Level {
  __attribute__((always_inline)) static inline void go(int x) {
    if constexpr (N % 2 == 0) total += x;
    if constexpr (N > 0) Level<N - 1>::go(x + 1);
    total ^= x;
  }
};
int main(int argc, char **) {
  Level<4>::go(argc);
  return 0;
}`;

test.for([
  ['into itself', RECURSIVE, 20],
  ['at the start of a line', NESTED, 12],
] as const)('rewinds to each stop in a function inlined %s', async ([, text, steps], { box }) => {
  const gdb = await box.spawn(compile(box.write('main.cpp', text), join(box.dir, 'main'), ['-O2']));
  await gdb.runTo('main');
  const stops = [];
  for (let step = 0; step < steps; step++) stops.push(await gdb.step({ snapshot: true }));
  expect(stops.filter(({ snapshot }) => snapshot!.frames.length > 3)).not.toEqual([]);
  // Getting back into a function must not depend on `step` entering it.
  await gdb.skip({ function: 'walk|Level' });
  for (const { stopId, frame, snapshot } of stops.reverse().slice(1)) {
    expect((await gdb.rewind({ stopId })).frame).toEqual(frame);
    expect((await gdb.backtrace()).frames).toEqual(snapshot!.frames);
  }
  expect((await gdb.command('info skip')).output).toMatch(/^1 +y /m);
});

test('rewinds to a stop in a library with the same caller selected', async ({ box }) => {
  const gdb = await past(box, ['overrun']);
  await gdb.runTo('done');
  const { stop } = await gdb.why({ expression: 'config.limit', go: true });
  expect(stop!.frame).toMatchObject({ level: 1, line: line('OVERRUN') });
  await gdb.runTo('done');
  expect((await gdb.rewind({ stopId: stop!.stopId })).frame).toEqual(stop!.frame);
});
