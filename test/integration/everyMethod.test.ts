import { once } from 'node:events';
import { join } from 'node:path';
import type { DebuggerMethod, Params, Result } from '../../electron/entries/library';
import { debuggerMethods } from '../../protocol/methods';
import { at, expect, lineOf, program, sourceOf, test } from '../harness';
import { startGdbserver } from '../harness/gdbserver';

const line = (marker: string) => lineOf('tour.c', marker);
const names = (items: { name: string }[]) => items.map(({ name }) => name);

test('every method in `methods` is driven, and answers as its schema says', async ({ box }) => {
  const gdb = await box.spawn(program('tour.c'));
  const covered = new Set<string>();
  async function call<M extends DebuggerMethod>(
    method: M,
    params = {} as Params<M>,
  ): Promise<Result<M>> {
    const result = await box.core.call(method, { ...params, session: gdb.id });
    // Parsing drops any field that the schema, and so the reference, does not name.
    expect(debuggerMethods[method].result.parse(result), method).toEqual(result);
    covered.add(method);
    return result;
  }

  // The session
  const author = { kind: 'agent', name: 'tourist' } as const;
  expect(await call('ping')).toEqual({ ready: true, protocol: 1 });
  await call('hello', { author });
  expect((await call('subscribe')).seq).toBeGreaterThan(0);
  expect(await call('cancel', { id: 0 })).toEqual({ cancelled: false });
  expect((await call('takeControl')).holder).toEqual(author);
  await expect(gdb.run()).rejects.toMatchObject({ code: 'controlled' });
  await call('releaseControl');
  expect((await call('info')).clients).toContainEqual(author);
  expect((await call('complete', { text: 'break squa' })).completions).toContain('break square');

  // Before the program starts
  await call('configure', { args: ['one', 'two'] });
  expect((await call('command', { text: 'show args' })).output).toContain('one two');
  await call('mapSource', { from: '/built here', to: '/now here' });
  expect((await gdb.command('show substitute-path')).output).toContain('/now here');
  expect((await call('skip', { function: '^nothing$' })).output).toContain('^nothing$');
  expect((await call('declarations', { name: 'square' })).declarations[0]?.kind).toBe('function');
  expect((await call('layout', { type: 'int' })).size).toBe(4);
  expect((await call('sourceFiles')).files).toContain(sourceOf('tour.c'));
  expect(names((await call('functions', { filter: 'squ' })).functions)).toEqual(['square']);
  const { address } = await call('lookup', { location: 'square' });
  expect((await call('callers', { location: 'square' })).calls[0]?.function?.name).toBe('main');
  expect((await call('callees', { location: 'main' })).total).toBe(3);
  expect((await call('nameFunction', { location: 'nothing', name: 'idle' })).original).toBe(
    'nothing',
  );
  await call('comment', { location: address, text: 'starts here' });
  expect((await call('disassemble', { location: 'square' })).instructions[0]?.comment).toBe(
    'starts here',
  );

  expect((await call('strings', { filter: 'libc.so' })).strings[0]?.section).toBe('.dynstr');
  expect((await call('xrefs', { location: 'square' })).references[0]?.kind).toBe('call');
  expect((await call('cfg', { location: 'square' })).blocks[0]?.exit).toBe('return');
  expect((await call('protections')).protections[0]).toMatchObject({ name: 'pie', state: 'yes' });
  expect((await call('decompiled', { location: 'square' })).function.name).toBe('square');
  const { lines } = await gdb.decompile({ location: 'square' });
  const variable = lines.flatMap(({ tokens = [] }) => tokens).find(({ address }) => !address)!.text;
  expect(await call('nameVariable', { location: 'square', variable, name: 'side' })).toEqual({
    name: 'side',
  });

  // Breakpoints and run control
  const { number } = await call('break', { location: 'square' });
  expect((await call('editBreakpoint', { number, condition: 'n == 2' })).condition).toBe('n == 2');
  expect((await call('catch', { event: 'fork' })).kind).toBe('catchpoint');
  expect((await call('start')).frame?.line).toBe(line('FIRST'));
  expect((await call('record')).recording).toBe(true);
  expect((await call('next', { snapshot: true })).frame?.line).toBe(line('SECOND'));
  await gdb.record({ enabled: false });
  expect((await call('until')).frame?.line).toBe(line('THIRD'));
  expect((await call('runTo', { location: at('tour.c', 'LOOP') })).frame?.line).toBe(line('LOOP'));
  expect((await call('step')).frame?.function).toBe('square');
  expect((await call('stepi')).frame?.pc).not.toBe((await call('nexti')).frame?.pc);
  expect((await call('finish')).returnValue?.value).toBe('0');
  expect((await call('run')).breakpoints).toEqual([number]);
  expect((await call('why', { expression: 'n' })).writes[0]?.new).toBe('2');
  await gdb.next();
  expect((await call('rewind')).breakpoints).toEqual([number]);

  // Findings and causes
  expect((await call('waits')).waits).toEqual([]);
  expect((await call('examine')).finding).toBeUndefined();
  const launch = { program: program('tour.c') };
  expect((await call('observe', { launch, seconds: 30 })).end).toMatch(/^exits/);
  const pair = { left: launch, right: launch, synonyms: [], hangAfter: 30, seconds: 60 };
  expect((await call('explain', pair)).same).toBe(true);
  const inFile =
    Number(BigInt((await gdb.lookup({ location: 'square' })).address) & 0xffffn) - 0x4000;
  const { places } = await call('linesAt', { module: '', addresses: [inFile], isCode: true });
  expect(places[0]?.function).toBe('square');

  // Reads and writes
  expect((await call('backtrace')).frames).toHaveLength(2);
  expect((await call('arguments')).variables).toMatchObject([{ name: 'n', value: '2' }]);
  expect((await call('select', { frame: 1 })).frame?.function).toBe('main');
  expect(names((await call('locals')).variables)).toEqual(['i', 'corner', 'x']);
  expect(names((await call('globals')).variables)).toContain('total');
  const { ref, value } = await call('evaluate', { expression: 'corner' });
  const place = { file: 'tour.c', line: lineOf('tour.c', 'SECOND') };
  expect((await call('hover', { expression: 'corner', ...place })).value).toBe(value);
  expect((await call('setValue', { expression: 'corner.x', value: '5' })).value).toBe('5');
  await call('writeMemory', { address: '&corner.y', hex: '06' });
  expect((await call('children', { ref })).children.map(({ value }) => value)).toEqual(['5', '6']);
  expect((await call('readMemory', { address: '&corner', length: 5 })).chunks[0]?.hex).toBe(
    '0500000006',
  );
  expect((await call('graph', { expression: '&corner' })).nodes).toHaveLength(1);
  const ints = { expression: '&corner.x', length: '2' };
  expect((await call('findElements', { ...ints, text: '6' })).matches[0]?.index).toBe(1);
  expect((await call('table', { expression: '&corner', rows: '1' })).columns).toEqual(['x', 'y']);
  const pixel = { expression: '&corner.y', width: '1', height: '1' };
  expect((await call('image', pixel)).data).toBe(btoa('\x06\0\0\0'));
  expect((await call('text', { expression: '(char *)&corner' })).text).toBe('\x05');
  await call('setRegister', { name: 'r11', value: '0x77', frame: 0 });
  expect((await call('registers', { frame: 0 })).registers).toContainEqual({
    name: 'r11',
    value: '0x77',
  });
  expect((await call('memoryMap')).regions.map(({ path }) => path)).toContain('[stack]');
  expect((await call('heap')).corrupt).toBeUndefined();
  expect((await call('pointers')).chains[0]?.marks).toContain('rsp');
  expect((await call('searchMemory', { pattern: 'libc.so' })).matches[0]?.region).toBe('tour');
  expect((await call('libraries')).libraries.map(({ path }) => path).join()).toContain('libc.so');
  expect((await call('threads')).threads).toHaveLength(1);
  expect((await call('inferiors')).processes).toHaveLength(1);
  expect(names((await call('capture')).scopes[0]!.variables)).toContain('corner');
  expect((await call('flow')).lines).toContain(line('SQUARE'));

  const watch = await call('watch', { expression: 'total' });
  const stop = await call('continue');
  expect(stop.breakpoints).toEqual([watch.number]);
  for (const method of ['state', 'wait', 'interrupt'] as const)
    expect((await call(method)).stopId).toBe(stop.stopId);
  const { breakpoints } = await call('breakpoints');
  expect(breakpoints).toHaveLength(3);
  expect(await call('restoreBreakpoints', { breakpoints })).toEqual({ warnings: [] });
  await call('deleteBreakpoint', { all: true });
  expect(
    (await call('trace', { location: 'square', expressions: ['n'], count: 2 })).hits.map(
      ({ values }) => values.n,
    ),
  ).toEqual(['3', '4']);
  expect((await call('journal')).entries.map(({ command }) => command)).toContain('watch total');
  await gdb.command('generate-core-file core');
  expect((await call('walkTo')).stack[0]?.function).toBe('main');
  expect((await call('walkOn', { moves: 2 })).samples).toHaveLength(2);

  // Other targets
  expect((await call('kill')).target).toBe('none');
  expect((await call('openCore', { path: join(box.dir, 'core') })).frame?.function).toBe('square');
  await gdb.command('core-file');
  await call('loadProgram', { path: program('behave.c') });
  const child = box.start(program('behave.c'), ['spin']);
  await once(child.stdout!, 'data');
  expect((await call('attach', { pid: child.pid! })).target).toBe('paused');
  expect((await call('detach')).target).toBe('none');
  expect((await call('connect', await startGdbserver(box, program('behave.c')))).target).toBe(
    'paused',
  );

  const served = names((await call('methods')).methods);
  await call('quit');
  expect([...covered].sort()).toEqual([...served].sort());
  expect(served).toEqual(Object.keys(debuggerMethods));
});
