import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionClient } from '../../electron/core';
import { compile, describe, expect, lineOf, program, sourceOf, test } from '../harness';

const [C, CPP] = ['failures.c', 'failures.cpp'];
const built = (name: string, ...flags: string[]) => program(name, ['-w', '-pthread', ...flags]);
const at = (marker: string, name = C) => ({
  file: sourceOf(name),
  line: lineOf(name, `// ${marker}`),
});
const saying = (words: string) => expect.stringContaining(words);
const place = (role: string, marker: string, name = C) => ({ role, frame: at(marker, name) });
const FREED = [place('freed', 'FREED'), place('allocated', 'ALLOCATED')];

async function failing(gdb: SessionClient, name: string) {
  await gdb.configure({ args: [name] });
  const stop = await gdb.run();
  return { stop, finding: (await gdb.diagnose()).finding };
}

/** The source and its argument; the kind and words of the finding. */
const CRASHES = [
  [C, 'null', 'null-dereference', '`head->next` is a null pointer'],
  [C, 'passed', 'null-dereference', '`label` is a null pointer'],
  [C, 'called', 'null-dereference', '`callback` is a null pointer'],
  [C, 'wild', 'signal', 'through `head->next` at 0x12345680'],
  [C, 'recurse', 'stack-overflow', 'repeat too deeply: overflow'],
  [C, 'smash', 'return-address-overwritten', 'frame of smash'],
  [C, 'divide', 'signal', '`by` is 0'],
  [C, 'assertion', 'assertion', '`zero > 5 && "corrupted free()"`'],
  [C, 'twice', 'heap-corruption', 'double free'],
  [CPP, 'smart', 'null-dereference', 'null pointer'],
  [CPP, 'exception', 'exception', 'std::out_of_range was not caught: no such row'],
  [CPP, 'handled', 'exception', 'std::runtime_error was not caught: unprinted'],
  [CPP, 'inlined', 'null-dereference', 'null pointer'],
] as const;

describe.for(['-O0', '-O2'])('at %s', (level) => {
  test.for([C, CPP])('tells the crashes of %s apart', async (source, { box }) => {
    const gdb = await box.spawn({ program: built(source, level) });
    for (const [, name, kind, words] of CRASHES.filter(([each]) => each === source)) {
      const expected = { kind, summary: saying(words), frame: at(`AT ${name}`, source) };
      expect.soft((await failing(gdb, name)).finding, name).toMatchObject(expected);
    }
    if (source === C)
      expect((await failing(gdb, 'runaway')).finding?.kind).toBe('return-address-overwritten');
    // The caller of the inlined function, on the line that declares its local.
    else expect((await gdb.locals({ frame: 1 })).variables).toMatchObject([{ name: 'key' }]);
    expect((await failing(gdb, 'none')).finding).toBeNull();
  });

  test('finds the write that has overwritten a frame', async ({ box }) => {
    const triage = (name: string, flag: string) =>
      box.core.call('triage', { program: built(C, level, flag), args: [name], noInit: true });
    const kind = 'return-address-overwritten';
    expect((await triage('zeroed', '-fno-stack-protector')).finding).toMatchObject({
      kind,
      frame: at('AT zeroed'),
    });
    expect((await triage('smash', '-fstack-protector-all')).finding).toMatchObject({
      kind,
      summary: saying('The write was in fill'),
      frame: at('AT smash'),
    });
    expect((await triage('unsteady', '-fstack-protector-all')).finding).toMatchObject({
      kind,
      summary: saying('a second run went differently'),
    });
  });

  test('says who waits on whom, with no debug symbols for libc', async ({ box }) => {
    const gdb = await box.spawn({ program: built(C, level) });
    const stuck = async (name: string, expected: object) => {
      await gdb.configure({ args: [name] });
      await gdb.start();
      const look = async () => {
        await gdb.continue({ timeout: 0.05 });
        await gdb.interrupt();
        return (await gdb.diagnose({ hung: true })).finding;
      };
      await expect.poll(look).toMatchObject(expected);
    };
    await stuck('readers', {
      kind: 'deadlock',
      summary: saying('`table`, held for reading by thread 2; thread 2 waits for mutex `a`'),
      related: [place('waits', 'AT readers'), place('waits', 'READER')],
    });
    await stuck('joined', {
      kind: 'deadlock',
      summary: saying('thread 1 waits for thread 2 to end'),
      related: [place('waits', 'AT joined'), place('waits', 'LOCKER')],
    });
    await stuck('blocked', { kind: 'hang', summary: saying('in read'), frame: at('AT blocked') });
  });

  test('takes a busy program out of its callees, to its loop', async ({ box }) => {
    const launch = { program: built(C, level), args: ['spin'], timeout: 0.5, noInit: true };
    expect(await box.core.call('triage', launch)).toMatchObject({
      reason: 'timeout',
      finding: { kind: 'hang', summary: saying('busy'), frame: at('LOOP') },
    });
  });

  test('names the cycle in an attached process, and in its core', async ({ box }) => {
    const path = built(CPP, level);
    const child = box.start(path, ['deadlock'], { stdio: 'pipe' });
    await once(child.stdout!, 'data');
    const triage = (target: object) =>
      box.core.call('triage', { ...target, program: path, noInit: true });
    const waits = place('waits', 'AT deadlock', CPP);
    const finding = { kind: 'deadlock', summary: saying('mutex `a`'), related: [waits, waits] };
    const source = { frame: waits.frame };
    await expect.poll(() => triage({ pid: child.pid })).toMatchObject({ finding, source });
    const core = join(box.dir, 'core');
    execFileSync('gdb', ['-nx', '-batch', '-p', `${child.pid}`, '-ex', `gcore ${core}`], {
      stdio: 'ignore',
    });
    child.kill();
    expect(await triage({ core })).toMatchObject({ finding });
  });

  test('pauses under valgrind at each error, and restarts', async ({ box }) => {
    const gdb = await box.spawn({ program: built(C, level), valgrind: true });
    expect(await failing(gdb, 'freed')).toMatchObject({
      stop: { reason: 'error', frame: at('AT freed') },
      finding: { kind: 'invalid-access', frame: at('AT freed'), related: FREED },
    });
    await gdb.configure({ args: ['unset'] });
    expect(await gdb.restart()).toMatchObject({ reason: 'error', frame: at('AT unset') });
    expect((await gdb.diagnose()).finding).toMatchObject({
      kind: 'uninitialised',
      related: [place('allocated', 'ORIGIN')],
    });
    const leak = { stop: { exitCode: 0 }, finding: { kind: 'leak', frame: at('AT leak') } };
    if (level === '-O0') expect(await failing(gdb, 'leak')).toMatchObject(leak);
    else expect((await failing(gdb, 'none')).finding).toBeNull();
  });

  test('gives the message and line of a Rust panic', async ({ box }) => {
    const source = box.write(
      'panics.rs',
      'fn main() {\n    assert_eq!(std::env::args().len(), 1);\n}\n',
    );
    const path = compile(source, join(box.dir, 'panics'), [`-Copt-level=${level.at(-1)}`]);
    const gdb = await box.spawn({ program: path, pauseOnErrors: true });
    expect((await gdb.run()).exitCode).toBe(0);
    expect(await failing(gdb, 'more')).toMatchObject({
      stop: { reason: 'error', frame: { line: 2 } },
      finding: { kind: 'panic', summary: expect.stringMatching(/left: `?2/), frame: { line: 2 } },
    });
  });
});

const RACERS = [at('AT race').line, at('OTHER race').line];
const SANITIZERS = {
  address: [
    'freed',
    'asan',
    { kind: 'heap-use-after-free', frame: at('AT freed'), related: FREED },
  ],
  undefined: [
    'wrap',
    'ubsan',
    { kind: 'undefined-behavior', summary: saying('2147483647 + 1'), frame: at('AT wrap') },
  ],
  thread: [
    'race',
    'tsan',
    {
      kind: 'data-race',
      frame: { line: expect.toBeOneOf(RACERS) },
      related: [{ role: 'other-access', frame: { line: expect.toBeOneOf(RACERS) } }],
    },
  ],
} as const;

// clang 14's shared ThreadSanitizer crashes as it starts, with no debugger too.
test.for([
  ['address', 'gcc', 'shared', '-O0'],
  ['address', 'gcc', 'static', '-O2'],
  ['address', 'clang', 'shared', '-O2'],
  ['address', 'clang', 'static', '-O0'],
  ['undefined', 'gcc', 'shared', '-O2'],
  ['undefined', 'gcc', 'static', '-O0'],
  ['undefined', 'clang', 'shared', '-O0'],
  ['undefined', 'clang', 'static', '-O2'],
  ['thread', 'gcc', 'shared', '-O0'],
  ['thread', 'gcc', 'static', '-O2'],
  ['thread', 'clang', 'static', '-O2'],
] as const)('pauses at the %s sanitizer of %s, %s, at %s', async (build, { box }) => {
  const [sanitizer, compiler, linking, level] = build;
  const [name, library, finding] = SANITIZERS[sanitizer];
  const runtimes = () => `${execFileSync('clang', ['-print-resource-dir'])}`.trim() + '/lib/linux';
  const link =
    compiler === 'gcc'
      ? { shared: [], static: [`-static-lib${library}`] }
      : { shared: ['-shared-libsan', `-Wl,-rpath,${runtimes()}`], static: [] };
  const path = join(box.dir, 'failures');
  const flags = ['-g', '-w', level, `-fsanitize=${sanitizer}`, ...link[linking]];
  execFileSync(compiler, [sourceOf(C), '-o', path, ...flags]);
  const gdb = await box.spawn({ program: path, pauseOnErrors: true });
  expect(await failing(gdb, 'none')).toMatchObject({ stop: { exitCode: 0 }, finding: null });
  const stop = { target: 'paused', reason: 'error', frame: finding.frame };
  expect(await failing(gdb, name)).toMatchObject({ stop, finding });
  expect((await gdb.continue()).target).toBe('exited');
});

test("pauses for a sanitizer only when asked, and respects the user's options", async ({ box }) => {
  const path = built(C, '-fsanitize=address');
  const gdb = await box.spawn({ program: path });
  const finding = SANITIZERS.address[2];
  expect(await failing(gdb, 'freed')).toMatchObject({ stop: { exitCode: 1 }, finding });
  const log = join(box.dir, 'log');
  const env = { ASAN_OPTIONS: `log_path=${log}:symbolize=0:print_summary=0:exitcode=7` };
  await gdb.configure({ env, pauseOnErrors: true });
  expect(await failing(gdb, 'freed')).toMatchObject({ stop: { reason: 'error' }, finding });
  expect((await box.core.call('triage', {})).frame).toMatchObject(finding.frame);
  expect(existsSync(`${log}.${(await gdb.status()).programPid}`)).toBe(true);
  expect((await gdb.continue()).exitCode).toBe(7);
});

test.for([
  ['leak', '-O0'],
  ['leak', '-O2'],
  ['none', '-O0'],
] as const)('looks for leaks with no debugger: %s at %s', async ([name, level], { box }) => {
  const launch = { program: built(C, level, '-fsanitize=address'), args: [name], noInit: true };
  const leak = { kind: 'leak', frame: at('AT leak'), related: [place('allocated', 'AT leak')] };
  expect(await box.core.call('triage', launch)).toMatchObject({
    exitCode: 0,
    finding: name === 'leak' ? leak : null,
  });
});

test('refuses valgrind for a program that it cannot start', async ({ box }) => {
  const refused = { code: 'invalid_params' };
  const launch = { program: built(C, '-O0'), valgrind: true };
  await expect(box.spawn({ ...launch, remote: join(box.dir, 'none') })).rejects.toMatchObject(
    refused,
  );
  await expect(box.spawn({ ...launch, repeatable: true })).rejects.toMatchObject(refused);
});
