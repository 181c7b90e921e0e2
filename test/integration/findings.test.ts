import { compile, describe, expect, lineOf, program, test } from '../harness';

const line = (marker: string) => lineOf('failures.cpp', `// ${marker}`);
const ADDRESS = ['-fsanitize=address'];
const HANGS = ['deadlock', 'hang'];

/** The argument; the kind and words of its finding; flags; and the other places. */
const CASES: [string, string, string, string[]?, [string, string][]?][] = [
  ['null', 'null-dereference', '`head->next` is a null pointer'],
  ['overflow', 'stack-overflow', 'repeat without end: overflow'],
  ['smash', 'return-address-overwritten', 'smash', ['-fno-stack-protector']],
  ['smash', 'return-address-overwritten', 'smash', ['-fstack-protector-all']],
  ['divide', 'signal', '`by` is 0'],
  ['assertion', 'assertion', '`count > 5`'],
  ['exception', 'exception', 'std::out_of_range was not caught: no such row'],
  ['twice', 'heap-corruption', 'double free'],
  [
    'deadlock',
    'deadlock',
    'held by thread 3',
    [],
    [
      ['waits', 'AT deadlock'],
      ['waits', 'AT deadlock'],
    ],
  ],
  ['upgrade', 'deadlock', 'to write under `table`', [], [['waits', 'AT upgrade']]],
  ['spin', 'hang', 'busy'],
  ['blocked', 'hang', 'waits in read'],
  [
    'freed',
    'heap-use-after-free',
    'a read of 4 bytes',
    ADDRESS,
    [
      ['freed', 'FREED'],
      ['allocated', 'ALLOCATED'],
    ],
  ],
  ['leak', 'leak', '24 byte', ADDRESS, [['allocated', 'AT leak']]],
  ['wrap', 'undefined-behavior', 'add overflow', ['-fsanitize=undefined']],
  ['race', 'data-race', "global 'shared'", ['-fsanitize=thread'], [['other-access', 'AT race']]],
];

describe.for(['-O0', '-O2'])('at %s', (level) => {
  test.for(CASES)(
    'explains %s as %s',
    async ([name, kind, words, flags = [], related = []], { box }) => {
      const built = program('failures.cpp', [level, '-w', '-pthread', ...flags]);
      const timeout = HANGS.includes(kind) ? 2 : undefined;
      const { finding } = await box.core.call('triage', {
        program: built,
        args: [name],
        timeout,
        noInit: true,
      });
      expect(finding).toMatchObject({
        kind,
        summary: expect.stringContaining(words),
        frame: { line: line(`AT ${name}`) },
        related: related.map(([role, marker]) => ({ role, frame: { line: line(marker) } })),
      });
    },
  );

  test.for([[[]], [ADDRESS], [[...ADDRESS, '-static-libasan']]])(
    'finds nothing in a clean run, built with %s',
    async ([flags], { box }) => {
      const built = program('failures.cpp', [level, '-w', '-pthread', ...flags!]);
      const report = await box.core.call('triage', {
        program: built,
        args: ['none'],
        noInit: true,
      });
      expect(report).toMatchObject({ finding: null, exitCode: 0 });
    },
  );
});

test("pauses at a sanitizer's report only when asked, in the user's frame", async ({ box }) => {
  const launch = {
    program: program('failures.cpp', ['-O0', '-w', '-pthread', ...ADDRESS]),
    args: ['freed'],
  };
  const plain = await box.spawn(launch);
  expect((await plain.run()).exitCode).toBe(1);
  expect((await plain.diagnose()).finding?.kind).toBe('heap-use-after-free');
  const gdb = await box.spawn({ ...launch, pauseOnErrors: true });
  for (let run = 0; run < 2; run++)
    expect(await gdb.run()).toMatchObject({ reason: 'error', frame: { line: line('AT freed') } });
});

test('gives the message and line of a Rust panic', async ({ box }) => {
  const source = box.write(
    'panics.rs',
    'fn main() {\n    let rows = vec![1];\n    let _ = rows[rows.len()];\n}\n',
  );
  const { finding } = await box.core.call('triage', {
    program: compile(source, `${box.dir}/panics`),
    noInit: true,
  });
  expect(finding).toMatchObject({
    kind: 'panic',
    summary: expect.stringContaining('out of bounds'),
    frame: { line: 3 },
  });
});

test.for([
  ['freed', 'invalid-access', ['FREED', 'ALLOCATED']],
  ['unset', 'uninitialised', ['ORIGIN']],
] as const)('has memcheck explain %s', async ([name, kind, related], { box }) => {
  const built = program('failures.cpp', ['-O0', '-w', '-pthread']);
  const { finding } = await box.core.call('triage', {
    program: built,
    args: [name],
    valgrind: true,
    noInit: true,
  });
  expect(finding).toMatchObject({
    kind,
    frame: { line: line(`AT ${name}`) },
    related: related.map((marker) => ({ frame: { line: line(marker) } })),
  });
});
