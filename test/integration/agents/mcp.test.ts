import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { at, compile, expect, lineOf, program, ROOT, test } from '../../harness';
import { Agent } from '../../harness/agent';

const WORK = 'shared_work.c';
const INVENTORY = join(ROOT, 'examples/inventory.c');
const work = (...args: string[]) => ({ program: program(WORK), args, noInit: true });

test('lists a small, annotated tool set, and explains bad calls', async ({ box }) => {
  await using agent = await Agent.start(box);
  const { tools } = await agent.client.listTools();
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
  expect(tools.length).toBeLessThanOrEqual(20);
  expect(JSON.stringify(tools).length).toBeLessThan(40_000);
  expect(tools.every(({ outputSchema, description }) => outputSchema && description)).toBe(true);
  expect(hints.evaluate).toMatchObject({ readOnlyHint: true, destructiveHint: false });
  expect(hints.breakpoint).toMatchObject({ readOnlyHint: false, destructiveHint: false });
  expect(hints.command).toMatchObject({ readOnlyHint: false, destructiveHint: true });
  expect(agent.client.getInstructions()).toContain('launch');

  expect(await agent.call('status')).toMatchObject({ sessions: [] });
  expect(await agent.refusal('resume')).toMatch(/^no_session[^]*`launch`/);
  expect(await agent.refusal('launch', { programme: 'x' })).toMatch(/programme[^]*takes: program/);
  expect(await agent.refusal('launch', { program: 'missing' })).toContain('missing');
  expect(await agent.refusal('attach')).toContain('pid, core or remote');
  await expect(agent.call('nonsense')).rejects.toThrow('no tool nonsense');
});

test('words a remedy for an agent, and not for the CLI', async ({ box }) => {
  await using agent = await Agent.start(box);
  const refusal = await agent.refusal('attach', { pid: 2 ** 22 + 1 });
  expect(refusal).toContain('`processes` lists them.');
});

test("finds the example's bug, with context in every reply", async ({ box }) => {
  await using agent = await Agent.start(box);
  const update = lineOf(INVENTORY, 'remaining = ordered - taken');
  const launched = await agent.call('launch', {
    program: program(INVENTORY),
    noInit: true,
    breakpoints: ['ship', 'no_such_function'],
  });
  expect(launched).toMatchObject({
    reason: 'breakpoint',
    frame: { function: 'ship' },
    locals: { ordered: '30' },
    stack: [expect.stringContaining('#0 ship'), expect.stringContaining('#1 main')],
    set: [expect.stringContaining('inventory.c'), expect.stringContaining('pending')],
  });
  expect(launched.source).toMatch(/^> \d+ +struct item \*item = find/m);
  await agent.call('breakpoint', { action: 'delete', all: true });

  const { hits } = await agent.call('trace', {
    location: `inventory.c:${update}`,
    expressions: ['remaining', 'taken'],
    condition: 'ordered == 18',
    count: 2,
  });
  expect(hits).toEqual([
    ['18', '10'],
    ['8', '8'],
  ]);
  const step = await agent.reply('resume', { action: 'next' });
  expect(step.data.changed).toEqual({ remaining: { from: '8', to: '10' } });
  expect(step.data.locals).toBeUndefined();
  expect(step.text).toContain('remaining = 10 (was 8)');
  expect(step.text.length).toBeLessThan(700);

  await agent.call('breakpoint', { action: 'watch', expression: 'items[1].shipped' });
  expect(await agent.call('resume')).toMatchObject({ watched: { 'items[1].shipped': '18' } });
  expect((await agent.call('resume', { action: 'finish' })).returned).toMatch(/^\d+$/);
  expect(await agent.call('resume')).toMatchObject({
    target: 'exited',
    exitCode: 1,
    output: expect.stringContaining('MISMATCH'),
  });
  expect(await agent.refusal('resume', { action: 'next' })).toMatch(/^not_running[^]*"run"/);

  const { entries } = await box.core.call('log', {});
  expect(entries.at(-1)).toMatchObject({ author: { kind: 'agent', name: 'test-agent' } });
  await agent.call('stop');
  expect((await box.core.call('list', {})).sessions).toEqual([]);
});

test('bounds each reply, and says how to get the rest', async ({ box }) => {
  await using agent = await Agent.start(box);
  const { output } = await agent.call('launch', {
    ...work('flood'),
    breakpoints: [at(WORK, 'summing')],
  });
  expect(output).toMatch(/^\[\d+ bytes skipped: `output` since 0\][^]*line 4999/);
  expect(output.length).toBeLessThan(2000);
  const first = await agent.call('output', { since: 0, max: 30 });
  const second = await agent.call('output', { since: first.nextOffset, max: 30 });
  expect(first.text + second.text).toMatch(/^mode \[flood\]\nline 0\nline 1\nline 2\nline 3\n/);

  const { values } = await agent.call('evaluate', {
    expressions: ['numbers', 'first', 'nope', 'counter = 1'],
    depth: 2,
    count: 3,
  });
  expect(values[0].note).toContain('start 3');
  expect(values).toContainEqual({ expression: 'first.next->key', type: 'int', value: '2' });
  expect(values.at(-2).error).toContain('No symbol');
  expect(values.at(-1).error).toContain('`command`');
  const end = await agent.call('evaluate', { expressions: ['numbers'], depth: 1, start: 4999 });
  expect(end.values[1]).toMatchObject({ expression: 'numbers[4999]', value: '4999' });

  const { printed } = await agent.call('command', { text: 'x/5000dw numbers' });
  const since = Number(/pane "command", since (\d+)/.exec(printed)![1]);
  expect(printed.length).toBeLessThan(12_200);
  expect((await agent.call('output', { pane: 'command', since })).offset).toBe(since);
  expect((await agent.call('output', { pane: 'command' })).text).toContain('4999');

  const rows = async (what: string, more = {}) =>
    (await agent.call('inspect', { what, ...more })).rows.join('\n');
  expect(await agent.call('inspect', { what: 'locals', count: 2 })).toMatchObject({ next: 2 });
  expect(await rows('stack')).toContain('#0 main');
  expect(await rows('globals', { target: 'count' })).toBe('counter = (int) 5');
  expect(await rows('source')).toContain('/* summing */');
  expect(await rows('source', { target: 'crash', count: 8 })).toContain('/* crashing */');
  expect(await rows('source', { target: WORK, count: 2 })).toMatch(/^1 {2}\/\* One/);
  expect(await rows('memory', { target: 'numbers', start: 1, count: 1 })).toContain('04 00 00 00');
  expect(await rows('disassembly')).toMatch(/^> 0x/m);
  expect(await rows('registers')).toMatch(/^[re]?sp 0x/m);
  expect(await rows('functions', { target: 'bump' })).toMatch(/^0x\w+ bump$/);
  expect(await rows('threads')).toContain('(selected)');
  expect(await rows('files')).toContain(WORK);
  expect(await rows('breakpoints')).toContain('hit 1x');
  expect(await rows('log')).toContain('test-agent: run');

  await agent.call('breakpoint', { location: at(WORK, 'adding'), logMessage: 'i is {i}' });
  const { logs } = await agent.call('resume');
  expect(logs).toHaveLength(10);
  expect(logs[9]).toBe('i is 10');
});

test("shows the program's own frame when it stops inside libc", async ({ box }) => {
  await using agent = await Agent.start(box);
  const stop = await agent.call('launch', { ...work('assert'), runTo: 'stop' });
  expect(stop).toMatchObject({ signal: 'SIGABRT', locals: { argc: '2' } });
  expect(stop.source).toMatch(/^>.*asserting/m);
  expect(stop.stack.at(-1)).toContain(`#${stop.localsFrame} main`);
  expect((await agent.reply('inspect', { what: 'triage' })).text).toContain('Assertion');
});

test('reports progress, survives a cancel, and leaves its session behind', async ({ box }) => {
  {
    await using agent = await Agent.start(box);
    await agent.call('launch', work('spin'));
    const cancel = new AbortController();
    const resuming = agent.call(
      'resume',
      {},
      { signal: cancel.signal, onprogress: () => cancel.abort() },
    );
    await expect(resuming).rejects.toThrow(/abort/i);
    expect(await agent.call('wait', { timeout: 0 })).toMatchObject({ target: 'running' });
    expect(await agent.refusal('inspect', { what: 'stack' })).toMatch(/^running[^]*interrupt/);
    expect(await agent.call('resume', { action: 'interrupt' })).toMatchObject({
      reason: 'interrupt',
      frame: { line: lineOf(WORK, 'spinning') },
    });
  }
  expect(await box.driveJson('where')).toMatchObject({ target: 'paused' });
});

test("types the program's input, and attaches to a process", async ({ box }) => {
  await using agent = await Agent.start(box);
  await agent.call('launch', { ...work('ask'), runTo: 'stop', timeout: 0 });
  await agent.call('keys', { pane: 'program', text: '42', keys: ['Enter'] });
  expect(await agent.call('wait')).toMatchObject({ target: 'exited', exitCode: 7 });
  expect((await agent.call('screen', { pane: 'program' })).text).toContain('got 42');

  const child = box.start(program(WORK), ['spin', box.dir]);
  const { processes } = await agent.call('processes', { name: `spin ${box.dir}` });
  expect(processes).toMatchObject([{ pid: child.pid }]);
  const { session } = await agent.call('attach', { pid: child.pid, noInit: true });
  expect(await agent.call('status')).toMatchObject({
    session,
    target: 'paused',
    sessions: { length: 2 },
  });
});

test('is refused while the person holds control, and hears what they did', async ({ box }) => {
  await using agent = await Agent.start(box);
  await agent.call('launch', work());
  const person = await box.connect(undefined, { author: { kind: 'window', name: 'Ada' } });
  await person.takeControl();

  for (const [tool, input] of Object.entries({
    resume: { action: 'next' },
    breakpoint: { location: 'sum' },
    trace: { location: 'sum', expressions: ['limit'] },
    command: { text: 'drive release-control' },
    keys: { keys: ['C-c'] },
    stop: { mode: 'kill' },
  }))
    expect(await agent.refusal(tool, input)).toMatch(/^controlled: Ada[^]*`wait`/);
  expect(await agent.refusal('wait', { until: 'release', timeout: 0 })).toMatch(/^controlled/);
  expect(await agent.call('status')).toMatchObject({ holder: 'Ada' });
  expect((await agent.call('evaluate', { expressions: ['counter'] })).values[0].value).toBe('5');

  const waiting = agent.call('wait', { until: 'release' });
  await person.runTo('sum');
  await person.releaseControl();
  expect(await waiting).toMatchObject({
    frame: { function: 'sum' },
    others: ['Ada: tbreak sum', 'Ada: continue'],
  });
  expect(await agent.call('resume', { action: 'finish' })).toMatchObject({ returned: '55' });
});

test('drives pdb with the context that it can give', async ({ box }) => {
  box.write(
    'sums.py',
    'def add(items):\n    total = 0\n    total += items[0]\n    return total\n\nprint(add([4, 5]))\n',
  );
  await using agent = await Agent.start(box);
  const launched = await agent.call('launch', {
    adapter: 'pdb',
    program: 'python3',
    args: ['-m', 'pdb', 'sums.py'],
    breakpoints: ['sums.py:3'],
  });
  expect(launched).toMatchObject({ frame: { function: 'add' }, locals: { total: '0' } });
  expect(launched.source).toMatch(/^> 3 +total \+=/m);
  const { changed } = await agent.call('resume', { action: 'next' });
  expect(changed).toEqual({ total: { from: '0', to: '4' } });

  const { values } = await agent.call('evaluate', { expressions: ['items[1]', 'items.pop()'] });
  expect(values).toMatchObject([{ value: '5' }, { error: expect.stringContaining('`command`') }]);
  expect(await agent.call('command', { text: 'p len(items)' })).toEqual({ printed: '2' });
  expect(await agent.refusal('inspect', { what: 'registers' })).toMatch(
    /^unsupported[^]*`command`/,
  );
  expect((await agent.reply('inspect', { what: 'triage' })).text).toContain('total = 4');
  expect(await agent.call('resume')).toMatchObject({ target: 'exited' });
  expect((await agent.call('output')).text).toMatch(/^4$/m);
  expect((await box.drive('log', '--export', 'markdown')).stdout).toContain(
    '`test-agent` | `next`',
  );
});

test('diffs two builds, and goes on in the broken one', async ({ box }) => {
  const fixed = readFileSync(INVENTORY, 'utf8').replace('= ordered - taken', '-= taken');
  const left = compile(box.write('fixed/inventory.c', fixed), join(box.dir, 'fixed/inventory'));
  await using agent = await Agent.start(box);
  const messages: unknown[] = [];
  const found = await agent.call(
    'diff',
    { left, right: program(INVENTORY), noInit: true, timeout: 80 },
    { onprogress: ({ message }) => messages.push(message), resetTimeoutOnProgress: true },
  );
  expect(found).toMatchObject({
    kind: 'data',
    differences: [{ path: 'remaining', left: '0', right: '10' }],
    source: { right: expect.stringContaining('ordered - taken') },
  });
  expect(messages).not.toEqual([]);
  expect(await agent.call('status')).toMatchObject({ session: found.sessions.right });
});

test("never moves on to the person's session unasked", async ({ box }) => {
  const [own, persons] = [
    await box.term({ command: ['cat'] }),
    await box.term({ command: ['cat'] }),
  ];
  await using agent = await Agent.start(box);
  await agent.call('stop', { session: own.id });
  expect(await agent.refusal('stop')).toMatch(/^no_session.*is gone/);
  expect((await agent.call('status')).sessions).toEqual([expect.stringContaining(persons.id)]);
  expect(await agent.call('stop', { session: persons.id })).toEqual({ stopped: [persons.id] });
});

test('launches lldb as far as main', async ({ box }) => {
  await using agent = await Agent.start(box);
  const command = { program: 'lldb', args: [program(INVENTORY)] };
  const launched = await agent.call('launch', { adapter: 'lldb', ...command });
  expect(launched).toMatchObject({ target: 'paused', frame: { function: 'main' } });
});

test('says how to go on once a dead gdb is back', async ({ box }) => {
  const gdb = await box.spawn(program(INVENTORY));
  await gdb.break('ship');
  process.kill((await gdb.status()).debuggerPid!, 'SIGKILL');
  await gdb.waitExit();
  await using agent = await Agent.start(box);
  const { notes } = await agent.call('resume', { session: gdb.id, action: 'restart' });
  expect(notes).toEqual([expect.stringContaining('"run"')]);
  expect(await agent.call('resume', { action: 'run' })).toMatchObject({
    frame: { function: 'ship' },
  });
});

test('opens a core, and asks for its executable', async ({ box }) => {
  const gdb = await box.spawn(program(INVENTORY));
  await gdb.break('ship');
  await gdb.run();
  await gdb.command('generate-core-file core');
  await using agent = await Agent.start(box);
  expect(await agent.refusal('attach', { core: 'core' })).toContain('Give `program` too.');
  const opened = await agent.call('attach', { core: 'core', program: program(INVENTORY) });
  expect(opened).toMatchObject({ frame: { function: 'ship' }, locals: { ordered: '30' } });
  expect(await agent.refusal('resume')).toMatch(/core file[^]*`inspect`/);
});

test('asks who wrote a value, goes back, and records', async ({ box }) => {
  await using agent = await Agent.start(box);
  const { tools } = await agent.client.listTools();
  expect(tools.find(({ name }) => name === 'why')).toMatchObject({
    description: expect.stringContaining('repeats its writes to files'),
    annotations: { destructiveHint: true, openWorldHint: true },
  });
  const built = program('past.c', ['-w', '-pthread']);
  await agent.call('launch', { program: built, args: ['crash'], runTo: 'stop', noInit: true });
  const { writes } = await agent.call('why', { expression: 'head->next' });
  expect(writes[0]).toMatch(/became 0x0 .* in stray at past.c:\d+ < crash at past.c/);
  const back = await agent.reply('resume', {
    action: 'next',
    reverse: true,
    rerun: true,
    count: 2,
  });
  expect(back.text).toMatch(/> \d+ +stray\(/);
  await agent.call('resume', { action: 'next', record: true });
  expect((await agent.reply('resume', { action: 'next', reverse: true })).text).toMatch(
    /> \d+ +stray\(/,
  );
});
