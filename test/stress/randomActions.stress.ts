import fc from 'fast-check';
import { setTimeout as delay } from 'node:timers/promises';
import { hasCode, type SessionClient, type Value } from '../../electron/entries/library';
import { at, expect, GDB, pausedAt, personTypes, program, test, type Sandbox } from '../harness';
import { choices, sized } from './chance';

const ACTIONS = sized(10_000, 1500);
const NAMES = ['i', 'a', 'b', 'u', 'sum'];

/** What plain gdb shows after each number of steps: the line, then the variables. */
async function plainAnswers(box: Sandbox, steps: number): Promise<string[]> {
  const show = `printf "@%d ${NAMES.map(() => '%ld').join(' ')}\\n", $line, ${NAMES.join(', ')}`;
  const note = "python gdb.set_convenience_variable('line', gdb.selected_frame().find_sal().line)";
  const script = [
    `tbreak ${at('step-loop.c', 'BREAK')}`,
    'run',
    'set $n = 0',
    `while $n++ <= ${steps}`,
    note,
    show,
    'next',
    'end',
    '',
  ];
  const { stdout } = await box.run(GDB, [
    '-nx',
    '-batch',
    '-x',
    box.write('oracle', script.join('\n')),
    program('step-loop.c'),
  ]);
  return stdout.match(/(?<=^@).*/gm)!;
}

const valuesOf = (variables: Value[]) =>
  NAMES.map((name) => variables.find((each) => each.name === name)?.value).join(' ');

test('random actions from four clients and a typing person agree with plain gdb', async ({
  box,
}) => {
  const kinds = fc.constantFrom(
    'next',
    'next',
    'next',
    'locals',
    'state',
    'backtrace',
    'command',
    'breakpoint',
    'wait',
  );
  const plans = [0, 1, 2, 3].map((stream) => choices(stream, ACTIONS * 0.24, kinds));
  const typed = choices(
    4,
    ACTIONS * 0.04,
    fc.tuple(fc.constantFrom('next', 'info line'), fc.nat(4)),
  );
  const typedSteps = typed.filter(([command]) => command === 'next').length;
  const expected = await plainAnswers(
    box,
    plans.flat().filter((kind) => kind === 'next').length + typedSteps,
  );

  const gdb = await pausedAt(box, 'step-loop.c', 'BREAK');
  const firstStop = (await gdb.state()).stopId!;
  const stopsAnswered = new Set<number>();
  // The program's position is always between these two counts of steps.
  let [stepsSeen, stepsSent] = [0, 0];
  let [refused, words] = [0, 0];

  const actions: Record<string, (client: SessionClient) => Promise<void>> = {
    async next(client) {
      const atLeast = stepsSeen;
      stepsSent++;
      const { stopId, frame, snapshot, reason } = await client.next({ snapshot: true });
      const position = stopId! - firstStop;
      expect(reason).toBe('step');
      expect(position).toBeGreaterThan(atLeast);
      expect(stopsAnswered.has(position)).toBe(false);
      expect(`${frame!.line} ${valuesOf(snapshot!.variables)}`).toBe(expected[position]);
      stopsAnswered.add(position);
      stepsSeen = Math.max(stepsSeen, position);
    },
    async locals(client) {
      const from = stepsSeen;
      const values = valuesOf((await client.locals()).variables);
      expect(expected.slice(from, stepsSent + 1).map((row) => row.replace(/^\d+ /, ''))).toContain(
        values,
      );
    },
    async state(client) {
      const from = stepsSeen;
      const { stopId, frame, state } = await client.state();
      if (state !== 'idle') return;
      expect(stopId! - firstStop).toBeGreaterThanOrEqual(from);
      expect(expected[stopId! - firstStop]).toMatch(new RegExp(`^${frame!.line} `));
    },
    async backtrace(client) {
      expect((await client.backtrace()).frames.map((frame) => frame.function)).toEqual([
        'leaf',
        'f3',
        'f2',
        'f1',
        'main',
      ]);
    },
    async command(client) {
      const word = `word${++words}`;
      expect((await client.command(`echo ${word}`)).output).toBe(word);
    },
    async breakpoint(client) {
      const { number } = await client.break('f1');
      await client.deleteBreakpoint({ number });
    },
    async wait(client) {
      expect((await client.wait()).target).toBe('paused');
    },
  };

  const clients = plans.map(async (plan) => {
    const client = await box.connect();
    for (const kind of plan) {
      // On a machine that stalls for a second, a request is refused rather than left to wait.
      await actions[kind]!(client).catch((error) =>
        hasCode(error, 'busy', 'running') ? refused++ : Promise.reject(error),
      );
    }
  });
  const person = async () => {
    for (const [command, cut] of typed) {
      await gdb.type(command.slice(0, cut));
      if (command === 'next') stepsSent++;
      await personTypes(gdb, command.slice(cut));
    }
    await personTypes(gdb, 'echo all typed\\n');
    expect((await gdb.expect({ pattern: 'all typed$' })).outcome).toBe('matched');
  };
  await Promise.all([...clients, person()]);

  const { stopId, frame, snapshot } = await gdb.wait({ snapshot: true });
  const steps = stopsAnswered.size + typedSteps;
  expect(stopId! - firstStop).toBe(steps);
  expect(`${frame!.line} ${valuesOf(snapshot!.variables)}`).toBe(expected[steps]);
  expect(refused).toBeLessThan(ACTIONS / 100);
});

test('an interrupt at any moment of a run pauses it once, and leaves no stray stop', async ({
  box,
}) => {
  const gdb = await pausedAt(box, 'behave.c', 'TICK', { args: ['spin'] });
  const other = await box.connect();
  const { number } = await gdb.break('tick');
  for (const [enabled, afterMs] of choices(5, sized(500, 60), fc.tuple(fc.boolean(), fc.nat(3)))) {
    await gdb.editBreakpoint({ number, enabled });
    // With the breakpoint on, the interrupt races with a stop of the program's own.
    const run = gdb.continue();
    await gdb.ping();
    if (afterMs) await delay(afterMs);
    expect((await other.interrupt()).target).toBe('paused');
    expect((await run).reason).toMatch(enabled ? /interrupt|breakpoint/ : /interrupt/);
    await gdb.editBreakpoint({ number, enabled: false });
    expect((await gdb.stepi()).reason).toBe('step');
  }
});
