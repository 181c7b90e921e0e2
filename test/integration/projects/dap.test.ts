import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, lineOf, pausedAt, personTypes, program, sourceOf, test } from '../../harness';
import { TestEditor } from '../../harness/editor';

const SOURCE = sourceOf('edited.cpp');
const line = (marker: string) => lineOf('edited.cpp', marker);

test('an editor launches, looks, changes, steps both ways and hears why it crashed', async ({
  box,
}) => {
  const editor = new TestEditor(box);
  const args = ['a b', 'crash'];
  await editor.begin('launch', { program: program('edited.cpp'), args, cwd: box.dir, colour: 1 });
  const { breakpoints } = await editor.breakAt(
    SOURCE,
    { line: line('LOOP'), condition: 'i == 1' },
    { line: line('TWICE'), logMessage: 'twice of {n}' },
    { line: line('WEIGH'), hitCondition: '%2' },
  );
  expect(breakpoints).toMatchObject([
    { verified: true, line: line('LOOP') },
    { verified: true },
    { verified: false, message: expect.stringContaining('>=5') },
  ]);
  await editor.ask('setExceptionBreakpoints', { filters: ['throw'] });
  expect(await editor.until('stopped', 'configurationDone')).toMatchObject({
    reason: 'breakpoint',
    hitBreakpointIds: [breakpoints[0].id],
  });
  expect(editor.printed.console).toMatch(/Not honoured: colour.*twice of 0\n/s);
  expect((await editor.ask('threads')).threads).toHaveLength(1);

  // Values
  const frame = await editor.top();
  expect(frame).toMatchObject({ name: 'main', line: line('LOOP'), source: { path: SOURCE } });
  const locals = await editor.scope(frame.id, 'Locals');
  const { i, items, parcel } = await editor.rows(locals);
  expect([i!.value, items!.indexedVariables]).toEqual(['1', 3]);
  const { numbers } = await editor.rows(await editor.scope(frame.id, 'Globals'));
  const last = { filter: 'indexed', start: 99_999, count: 1 };
  expect(await editor.rows(numbers!.variablesReference, last)).toMatchObject({
    '[99999]': { value: '42' },
  });
  const unpaged = await editor.rows(numbers!.variablesReference);
  expect(Object.keys(await editor.rows(unpaged['…']!.variablesReference))[0]).toBe('[200]');
  await editor.ask('setVariable', { variablesReference: locals, name: 'c', value: '100' });
  await editor.ask('setVariable', {
    variablesReference: items!.variablesReference,
    name: '[1]',
    value: '5',
  });
  expect((await editor.rows(locals)).c!.value).toBe('100');
  expect(await editor.say('items[1]', 'hover')).toBe('5');
  await expect(editor.say('c = 1', 'hover')).rejects.toThrow();

  // The console
  expect(await editor.say('c')).toBe('100');
  expect(await editor.say('twice(4)')).toBe('8');
  expect(await editor.say('p/x c')).toContain('0x64');
  const completions = async (text: string) =>
    (await editor.ask('completions', { text, column: text.length + 1 })).targets;
  expect(await completions('print parcel.wei')).toEqual([{ label: 'weight' }]);
  expect(await completions('backt')).toContainEqual({ label: 'backtrace' });

  // Memory and code
  const { memoryReference } = parcel!;
  await editor.ask('writeMemory', { memoryReference, data: btoa('q') });
  expect(atob((await editor.ask('readMemory', { memoryReference, count: 1 })).data)).toBe('q');
  expect(await editor.ask('readMemory', { memoryReference: '0x0', count: 8 })).toMatchObject({
    unreadableBytes: 8,
  });
  const pc = frame.instructionPointerReference;
  const code = { memoryReference: pc, instructionOffset: -200, instructionCount: 400 };
  const { instructions } = await editor.ask('disassemble', code);
  expect(instructions).toHaveLength(400);
  expect(instructions[200]).toMatchObject({ address: pc, line: line('LOOP') });
  const addresses = instructions.map(({ address }: { address: string }) => Number(address));
  expect(addresses).toEqual([...new Set<number>(addresses)].sort((a, b) => a - b));

  // Moving
  await editor.breakAt(SOURCE);
  await editor.until('stopped', 'stepIn');
  await expect(editor.rows(locals)).rejects.toThrow('moved on');
  await editor.until('stopped', 'stepOut');
  const after = await editor.scope((await editor.top()).id, 'Locals');
  const rows = await editor.rows(after);
  expect(rows['(returned)']!.value).toBe('2');
  const { dataId } = await editor.ask('dataBreakpointInfo', {
    variablesReference: rows.parcel!.variablesReference,
    name: Object.keys(await editor.rows(rows.parcel!.variablesReference))[1],
  });
  await editor.ask('setDataBreakpoints', { breakpoints: [{ dataId }] });
  expect((await editor.until('stopped', 'continue')).reason).toBe('data breakpoint');
  await editor.ask('setDataBreakpoints', { breakpoints: [] });
  expect((await editor.until('stopped', 'continue')).reason).toBe('exception');
  expect(await editor.until('stopped', 'continue')).toMatchObject({ reason: 'exception' });
  expect(await editor.ask('exceptionInfo', { threadId: 1 })).toMatchObject({
    exceptionId: 'null-dereference',
    details: { stackTrace: expect.stringContaining(`${SOURCE}:${line('CRASH')}`) },
  });
  expect(await editor.until('exited', 'continue')).toEqual({ exitCode: 139 });
  expect(editor.printed.stdout).toBe('c=106 a b\n');

  await editor.ask('disconnect');
  await once(editor.process, 'exit');
  expect((await box.core.call('list', {})).sessions).toEqual([]);
});

test('an attached editor shares the session, and leaves it as it was', async ({ box }) => {
  const gdb = await pausedAt(box, 'edited.cpp', 'READY');
  const theirs = await gdb.break({ location: `${SOURCE}:${line('WEIGH')}` });
  const editor = new TestEditor(box);
  await editor.begin('attach', { session: gdb.id });
  await editor.breakAt(SOURCE, { line: line('WEIGH') });
  await editor.breakAt(SOURCE);
  const { breakpoints } = await editor.ask('setFunctionBreakpoints', {
    breakpoints: [{ name: 'twice' }, { name: 'printf' }],
  });
  await editor.until('stopped', 'configurationDone');

  await Promise.all([editor.waitForEvent('stopped'), personTypes(gdb, 'next')]);
  expect((await editor.top()).line).toBe(line('i < LIMIT'));
  await editor.until('stopped', 'stepBack');
  expect((await editor.top()).line).toBe(line('READY'));
  expect((await editor.until('stopped', 'continue')).reason).toBe('function breakpoint');
  const { writes } = await editor.ask('gdb-driver/why', { expression: 'numbers[99999]' });
  expect(writes).toMatchObject([{ change: 'became 42 (was 0)', line: line('READY') }]);

  const [, twice] = (await gdb.breakpoints()).breakpoints;
  const [removed] = await Promise.all([
    editor.waitForEvent('breakpoint'),
    gdb.deleteBreakpoint({ number: twice!.number }),
  ]);
  expect(removed.body).toMatchObject({ reason: 'removed', breakpoint: { id: breakpoints[0].id } });

  // An editor that crashes leaves in the same way.
  editor.process.stdin!.end();
  await once(editor.process, 'exit');
  expect((await gdb.breakpoints()).breakpoints).toMatchObject([{ number: theirs.number }]);
  expect(await gdb.state()).toMatchObject({ target: 'paused', frame: { function: 'twice' } });
  expect((await gdb.journal()).entries.map(({ author }) => author.name)).toContain('Test editor');
});

test('restart builds first, a failed build changes nothing, and pause works', async ({ box }) => {
  const text = readFileSync(sourceOf('behave.c'), 'utf8');
  const source = box.write('my dir/a b.c', text);
  const editor = new TestEditor(box);
  const build = `cc -g 'my dir/a b.c' -o out`;
  await editor.begin('launch', {
    program: join(box.dir, 'out'),
    args: ['spin'],
    build,
    stopAtEntry: true,
  });
  expect((await editor.until('stopped', 'configurationDone')).reason).toBe('entry');
  const tick = lineOf('behave.c', 'TICK');
  await editor.breakAt(source, { line: tick, hitCondition: '3' });
  await editor.until('stopped', 'continue');
  expect(await editor.say('ticks')).toBe('2');

  box.write('my dir/a b.c', `${text}int broken(void) { return missing; }`);
  await expect(editor.ask('restart')).rejects.toThrow(
    /a b\.c:\d+:\d+: error: .missing. undeclared/,
  );
  expect(editor.printed.stdout).toContain('undeclared');
  expect(await editor.say('ticks')).toBe('2');

  box.write('my dir/a b.c', text.replace('ticks++', 'ticks += 5'));
  await editor.until('stopped', 'restart');
  await editor.until('stopped', 'continue');
  expect(await editor.say('ticks')).toBe('10');
  await editor.breakAt(source);
  await editor.ask('continue', { threadId: 1 });
  expect((await editor.until('stopped', 'pause')).reason).toBe('pause');
  await editor.ask('disconnect');
});
