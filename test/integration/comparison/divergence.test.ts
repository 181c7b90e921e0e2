import { readFileSync, writeFileSync } from 'node:fs';
import { compile, describe, expect, lineOf, program, sourceOf, test } from '../../harness';
import { blaming, builds, CASES, diffCase, line, sessionsFor } from './cases';

describe('finds', () => {
  test('the line and the iteration deep in a long run, and pauses both there', async ({ box }) => {
    const flags = ['-DORDERS=900', '-DLARGE=617'];
    const programs = [program('ledger.c', flags), program('ledger.c', [...flags, '-DREGRESSION'])];
    const { status, stdout } = await box.drive('diff', '--json', '--no-init', ...programs);
    const result = JSON.parse(stdout);
    const blamed = { function: 'fee_for', line: lineOf('ledger.c', 'DIVERGES') };
    expect(status).toBe(1);
    expect(result).toMatchObject({ diverged: true, kind: 'data', left: blamed, right: blamed });
    expect(result.differences).toMatchObject([{ path: 'fee', left: '40000', right: '-25536' }]);
    expect(result.stacks.right.at(-1).loops).toMatchObject([
      { iteration: 618, counters: { id: '617' } },
    ]);
    const bad = await box.connect(result.sessions.right);
    expect(await bad.state()).toMatchObject({ target: 'paused', frame: blamed });
    expect(await bad.evaluate({ expression: 'order->id' })).toMatchObject({ value: '617' });
    expect((await box.drive('both', 'next')).stdout).toMatch(/fee +40000 +-25536/);
  });

  test('a change on the heap, through a cycle', async ({ box }) => {
    expect(await diffCase(box, 'heap')).toMatchObject({
      ...blaming('HEAP'),
      kind: 'data',
      differences: [{ path: 'ring->next->next->key', left: '1', right: '2' }],
    });
    expect((await box.core.call('list', {})).sessions).toEqual([]);
  });

  test('the last line that both paths share', async ({ box }) => {
    const result = await diffCase(box, 'control');
    expect(result).toMatchObject({ ...blaming('CONTROL'), kind: 'control' });
    expect(result.left?.loops).toMatchObject([{ iteration: 301, counters: { i: '300' } }]);
  });

  test('output that is not yet flushed', async ({ box }) => {
    expect(await diffCase(box, 'output')).toMatchObject({
      ...blaming('OUTPUT'),
      differences: [{ path: '$output', left: '"total 10"', right: '"total 11"' }],
    });
  });

  test.for([
    ['exit', 'EXIT', { path: '$_exitcode', left: '0', right: '3' }],
    ['status', 'STATUS', { path: '$_exitcode', left: '0', right: '4' }],
    ['crash', 'CRASH', { path: '$_exitsignal', left: 'none', right: 'SIGSEGV' }],
  ] as const)('a different end: %s', async ([name, marker, difference], { box }) => {
    const result = await diffCase(box, name);
    expect(result).toMatchObject({ ...blaming(marker), kind: 'exit', differences: [difference] });
  });

  test('a hang', async ({ box }) => {
    const result = await diffCase(box, 'hang', { hangAfter: 0.3 });
    expect(result).toMatchObject({ ...blaming('HANG'), kind: 'exit' });
    expect(result.then?.right).toMatch(/^hangs at cases.c/);
  });

  test.for([
    ['hidden', 'OUT OF SIGHT'],
    ['deep', 'DEEP'],
    ['compact', 'ONE LINE'],
  ] as const)('a cause that is %s', async ([name, marker], { box }) => {
    expect(await diffCase(box, name)).toMatchObject(blaming(marker));
  });

  test('what other arguments, environment or input first change', async ({ box }) => {
    const same = { right: builds().left, args: ['configured', '1'] };
    const [one, two] = [box.write('one.txt', 'one\n'), box.write('two.txt', 'two\n')];
    const byArguments = { args: ['configured'], leftArgs: ['1'], rightArgs: ['22'] };
    expect(await diffCase(box, '', { ...same, rightEnv: { VERBOSE: '1' } })).toMatchObject(
      blaming('ENVIRONMENT'),
    );
    expect(await diffCase(box, '', { ...same, leftStdin: one, rightStdin: two })).toMatchObject({
      ...blaming('INPUT'),
      differences: [{ path: 'line', left: '"one\\n"', right: '"two\\n"' }],
    });
    const result = await diffCase(box, '', { ...same, ...byArguments });
    expect(result).toMatchObject({ diverged: true, differences: [{ left: '"1"', right: '"22"' }] });
  });

  test('a difference that does not last, only when exhaustive', async ({ box }) => {
    expect(await diffCase(box, 'fleeting')).toMatchObject({ diverged: false });
    expect(await diffCase(box, 'fleeting', { exhaustive: true })).toMatchObject(
      blaming('FLEETING'),
    );
  });

  test('a cause in the thread that reaches the checkpoint', async ({ box }) => {
    expect(await diffCase(box, 'threaded', { checkpoint: 'worker' })).toMatchObject(
      blaming('THREAD'),
    );
  });

  test('the edited line when both were built from one path', async ({ box }) => {
    const text = readFileSync(sourceOf('diff/grid.c'), 'utf8');
    const source = box.write('grid.c', text);
    const left = compile(source, `${box.dir}/before`);
    const edited = text
      .replace('  int primes = 0;', '  /* Added. */\n$&')
      .replace('primes += 1', 'primes += 2');
    writeFileSync(source, `/* Added too. */\n${edited}`);
    const right = compile(source, `${box.dir}/after`);
    const at = lineOf('diff/grid.c', 'primes += 1');
    const result = await box.core.call('diff', { left, right, noInit: true, close: true });
    expect(result).toMatchObject({ left: { line: at }, right: { line: at + 2 } });
  });
});

describe('is not fooled by', () => {
  test('addresses, leftovers, padding or its own path', async ({ box }) => {
    const { status, stdout } = await box.drive(
      'diff',
      '--no-init',
      ...Object.values(builds()),
      '--',
      'harmless',
    );
    expect(stdout).toContain('No divergence: each exits with status 0.');
    expect(stdout).toContain('run several times');
    expect(status).toBe(0);
  });

  test('the length of its own path', async ({ box }) => {
    const lines = [
      '#include <string.h>',
      'int main(int argc, char **argv) {',
      '  size_t length = strlen(argv[0]);',
      '  int total = argc + BIAS;',
      '  return 0;',
      '}',
    ];
    const source = box.write('self.c', lines.join('\n'));
    const left = compile(source, `${box.dir}/short`, ['-DBIAS=1']);
    const right = compile(source, `${box.dir}/much-longer`, ['-DBIAS=2']);
    expect(await box.core.call('diff', { left, right, noInit: true, close: true })).toMatchObject({
      left: { line: 4 },
      differences: [{ path: 'total', left: '2', right: '3' }],
    });
  });

  test('floats within the tolerance, or what is ignored', async ({ box }) => {
    expect(await diffCase(box, 'rounding')).toMatchObject(blaming('FLOAT'));
    expect(await diffCase(box, 'rounding', { tolerance: 1e-6 })).toMatchObject({ diverged: false });
    expect(await diffCase(box, 'rounding', { ignore: ['th*', '$output'] })).toMatchObject({
      diverged: false,
    });
  });

  test('the clock or the pid, which it names', async ({ box }) => {
    const result = await diffCase(box, 'noisy', { exhaustive: true });
    expect(result).toMatchObject(blaming('BEHIND NOISE'));
    expect(result.unstable.map(({ path }) => path)).toEqual(
      expect.arrayContaining(['pid', 'now.tv_nsec', '$output']),
    );
  });

  test('a program whose path is random', async ({ box }) => {
    const result = await diffCase(box, 'erratic');
    expect(result).toMatchObject({ diverged: false, outcome: 'unstable' });
    expect(result.unstable).toContainEqual(expect.objectContaining({ path: 'now.tv_nsec' }));
  });
});

describe('limits', () => {
  test('says how far the runs agreed when the time is up', async ({ box }) => {
    const programs = Object.values(builds());
    const { status, stdout } = await box.drive(
      'diff',
      '--json',
      '--no-init',
      '--timeout',
      '3',
      ...programs,
      '--',
      'endless',
    );
    expect(JSON.parse(stdout)).toMatchObject({ diverged: false, outcome: 'timeout' });
    expect(status).toBe(3);
    expect(await box.driveJson('list')).toEqual({ sessions: [] });
  });

  test('compares an optimised build with a plain one by what they print', async ({ box }) => {
    const lines = [
      '#include <stdio.h>',
      'int main(void) {',
      '  int unused = 1;',
      '  puts("one");',
      '  return puts("two") < 0;',
      '}',
    ];
    const programs = ['-O0', '-O2'].map((level) =>
      compile(
        box.write(`${level.slice(1)}/start.c`, lines.join('\n')),
        `${box.dir}/build${level}`,
        [level],
      ),
    );
    const { status, stdout } = await box.drive(
      'diff',
      '--json',
      '--no-init',
      '--close',
      ...programs,
    );
    const { outcome, notes } = JSON.parse(stdout);
    expect({ outcome, status }).toEqual({ outcome: 'agreed', status: 0 });
    expect(notes).toContainEqual(expect.stringContaining('only their output and exit status'));
    const right = compile(
      box.write('other.c', lines.join('\n').replace('two', 'too')),
      `${box.dir}/other`,
      ['-O2'],
    );
    expect(
      await box.core.call('diff', {
        ...{ left: programs[0]!, right, first: true },
        ...{ noInit: true, close: true },
      }),
    ).toMatchObject({
      diverged: true,
      notes: expect.arrayContaining([expect.stringContaining('Build both with -O0')]),
    });
  });

  test.for([
    { first: false, stage: /^Running the left/ },
    { first: true, stage: /^Run 1/ },
  ])('reports progress and can be cancelled, at $stage', async ({ first, stage }, { box }) => {
    const cancel = new AbortController();
    const params = { ...builds(), args: ['endless'], first, noInit: true };
    const onProgress = ({ message }: { message: string }) => stage.test(message) && cancel.abort();
    await expect(
      box.core.call('diff', params, { signal: cancel.signal, onProgress }),
    ).rejects.toMatchObject({ code: 'cancelled' });
    expect((await box.core.call('list', {})).sessions).toEqual([]);
  });

  test('explains missing debug information and an unknown checkpoint', async ({ box }) => {
    const bare = program(CASES, ['-w', '-pthread', '-g0']);
    const { status, stderr } = await box.drive(
      'diff',
      '--no-init',
      builds().left,
      bare,
      '--',
      'heap',
    );
    expect(stderr).toMatch(/no debug information[^]*-g/);
    expect(status).toBe(2);
    await expect(diffCase(box, 'heap', { checkpoint: 'nowhere' })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  test("leaves the person's breakpoints, settings and terminal as they were", async ({ box }) => {
    const { bad } = await sessionsFor(box, 'output');
    await bad.break({ location: 'output' });
    const shown =
      'show confirm\nshow environment GLIBC_TUNABLES\nshow inferior-tty\nshow debug-file-directory\nshow values';
    const settings = async () => (await bad.command({ text: shown })).output;
    const before = await settings();
    const report = `${box.dir}/report.md`;
    const { status } = await box.drive('diff', '--sessions', 'good', 'bad', '--report', report);
    expect(status).toBe(1);
    expect(await settings()).toBe(before);
    expect((await bad.breakpoints()).breakpoints).toMatchObject([{ enabled: true, hits: 0 }]);
    expect(await bad.continue()).toMatchObject({ target: 'exited' });
    const printed = async () =>
      (await box.core.call('output', { session: 'bad', pane: 'program' })).text;
    await expect.poll(printed).toMatch(/^\s*first\s+total 11\s*$/);
    expect(readFileSync(report, 'utf8')).toContain(`\`cases.c:${line('OUTPUT')} in output\``);
  });
});
