// A step's snapshot reuses the last one's callers. It must always agree with a fresh backtrace.
import type { SessionClient } from '../../electron/entries/library';
import { at, expect, pausedAt, personTypes, program, screenShows, test } from '../harness';

async function stepped(gdb: SessionClient): Promise<string> {
  const { frames, moreFrames } = (await gdb.step({ snapshot: true })).snapshot!;
  expect({ frames, more: moreFrames }).toEqual(await gdb.backtrace({ count: 20 }));
  return frames.map((frame) => frame.function).join(' ');
}

test('its callers follow calls, returns and a rewritten stack', async ({ box }) => {
  const gdb = await pausedAt(box, 'callers.c', 'FIRST');
  const stacks = [];
  for (let step = 0; step < 21; step++) stacks.push(await stepped(gdb));
  expect(stacks).toContain('inner middle outer left main');
  expect(stacks).toContain('inner middle outer right main');
  expect(stacks.filter((stack) => stack.startsWith('inner middle outer inner'))).toHaveLength(2);
});

test('its callers follow a setting, whoever changes it, and a new name', async ({ box }) => {
  const gdb = await pausedAt(box, 'callers.c', 'FIRST');
  expect(await stepped(gdb)).toMatch(/main$/);
  await gdb.command('set backtrace past-main on');
  expect(await stepped(gdb)).toMatch(/_start$/);
  await personTypes(gdb, 'server set backtrace past-main off');
  await screenShows(gdb, /past-main off\s+\(gdb\)$/);
  expect(await stepped(gdb)).toMatch(/main$/);

  const other = await pausedAt(box, 'callers.c', 'FIRST');
  await stepped(other);
  await gdb.nameFunction({ location: 'left', name: 'renamed' });
  expect(await stepped(other)).toBe('inner middle outer renamed main');
});

test('its callers follow an overwritten frame pointer', async ({ box }) => {
  const gdb = await pausedAt(box, 'savedFramePointer.c', 'FIRST');
  expect(await stepped(gdb)).toBe('inner middle outer main');
  expect(await stepped(gdb)).toBe('inner middle outer');
});

test("its callers follow a setting that a breakpoint's commands change", async ({ box }) => {
  const gdb = await pausedAt(box, 'callers.c', 'FIRST');
  await gdb.command(`break ${at('callers.c', 'THIRD')}\ncommands\nset backtrace past-main on\nend`);
  expect(await stepped(gdb)).toMatch(/main$/);
  expect(await stepped(gdb)).toMatch(/_start$/);
});

test('its callers follow inlined and tail calls, as the stack shrinks to fit', async ({ box }) => {
  const gdb = await box.spawn(program('deepCallers.c', ['-O2']));
  await gdb.runTo('hand_on');
  const stacks = [];
  for (let step = 0; step < 70; step++) stacks.push(await stepped(gdb));
  expect(stacks).toContainEqual(expect.stringMatching(/^add leaf hand_on( descend){17}$/));
  expect(stacks).toContainEqual(expect.stringMatching(/^add leaf hand_on( descend){16} main$/));
});
