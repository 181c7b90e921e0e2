import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { at, program } from '../harness/programs';
import { DRIVE, GDB, Sandbox } from '../harness/sandbox';
import { barePython, bareSpawn, leastSpawn } from './floors';
import { interleave, medianOf, ROUNDS, timed, type Row } from './measure';
import {
  cdtAdapter,
  driver,
  gdbAdapter,
  machineInterface,
  ownAdapter,
  screenScraper,
  type Stepper,
} from './peers';

const LINES_PER_LAP = 7;
/** Steps this far apart make no burst, so each is typed at gdb's prompt. */
const APART_MS = 10;

const hasDap = () =>
  Number(/(\d+)\.\d/.exec(execFileSync(GDB, ['--version'], { encoding: 'utf8' }))![1]) >= 14;

/** The median time of a step, each of which is checked. */
export async function timeSteps(stepper: Stepper, steps: number, apartMs = 0) {
  let registers = 0;
  const ms = await medianOf(steps, async (index) => {
    if (apartMs) await delay(apartMs);
    return timed(async () => {
      const seen = await stepper.stepAndRefresh();
      assert.deepEqual(
        [seen.frames, seen.locals, seen.i],
        [5, 10, Math.floor((index + 1) / LINES_PER_LAP)],
      );
      registers = seen.registers;
    });
  });
  await stepper.stop();
  return { ms, registers };
}

export async function step(box: Sandbox): Promise<Row[]> {
  const registers: Record<string, number> = {};
  const contender = (name: string, start: () => Promise<Stepper>, steps: number) => async () => {
    const result = await timeSteps(await start(), steps);
    registers[name] = result.registers;
    return result.ms;
  };
  const apart = async (stepper: Stepper) => (await timeSteps(stepper, 100, APART_MS)).ms;
  // Where the system puts the processes moves a turn by a third, so close rivals get more turns.
  const close = await interleave(
    {
      ours: contender('ours', () => driver(box), 300),
      mi: contender('mi', () => machineInterface(box, registers.ours!), 300),
      floor: contender('floor', () => barePython(box), 300),
      oursApart: async () => apart(await driver(box)),
      miApart: async () => apart(await machineInterface(box, registers.ours!)),
    },
    ROUNDS * 4 + 1,
  );
  const { ours, ...peers } = await interleave<string>({
    ours: contender('ours', () => driver(box), 300),
    'cdt-gdb-adapter': contender('cdt-gdb-adapter', () => cdtAdapter(box), 60),
    'send-keys and capture-pane': contender(
      'send-keys and capture-pane',
      () => screenScraper(box),
      30,
    ),
    ...(hasDap() && { "gdb's DAP": contender("gdb's DAP", () => gdbAdapter(box), 100) }),
  });
  const work = `Step, with stack, locals and ${registers.ours} registers`;
  const rows = Object.entries(peers).map(([name, theirs]) => ({
    work,
    ours: ours!,
    peer: `${name}, ${registers[name]} registers`,
    theirs,
    unit: 'ms',
  }));
  const mi = { peer: 'gdb/MI', theirs: close.mi, unit: 'ms' };
  return [
    { ...mi, work, ours: close.ours, peer: `gdb/MI, ${registers.mi} registers`, atMost: 1.3 },
    ...rows,
    { ...mi, work: `The same, ${APART_MS} ms apart`, ours: close.oursApart, theirs: close.miApart },
    { ...mi, work: 'Its floor: one bare Python command that steps and reads', ours: close.floor },
  ];
}

/** Each adapter gets the same five requests: next, stackTrace, scopes, and variables twice. */
export async function dap(box: Sandbox): Promise<Row[]> {
  const registers: Record<string, number> = {};
  const adapters = {
    ours: ownAdapter,
    'cdt-gdb-adapter': cdtAdapter,
    ...(hasDap() && { "gdb's DAP": gdbAdapter }),
  };
  const contenders = Object.entries(adapters).map(([name, start]) => [
    name,
    async () => {
      const result = await timeSteps(await start(box), 100);
      registers[name] = result.registers;
      return result.ms;
    },
  ]);
  const { ours, ...peers } = await interleave<string>(Object.fromEntries(contenders));
  return Object.entries(peers).map(([name, theirs]) => ({
    work: `Step and refresh over DAP, with ${registers.ours} registers`,
    ours: ours!,
    peer: `${name}, ${registers[name]} registers`,
    theirs,
    unit: 'ms',
    atMost: name === 'cdt-gdb-adapter' ? 0.5 : 1,
  }));
}

export async function spawn(box: Sandbox): Promise<Row[]> {
  const contender = (start: () => Promise<Stepper>) => async () => {
    let stepper!: Stepper;
    const ms = await timed(async () => (stepper = await start()));
    await timeSteps(stepper, 1);
    return ms;
  };
  // Most of a start is gdb reading libc's debug symbols, where they are installed.
  const bare = new Sandbox({ systemSymbols: false });
  const { ours, mi, cdt, floor, least, oursBare, miBare } = await interleave(
    {
      ours: contender(() => driver(box)),
      mi: contender(() => machineInterface(box, 1)),
      cdt: contender(() => cdtAdapter(box)),
      floor: () => bareSpawn(box),
      least: () => leastSpawn(box),
      oursBare: contender(() => driver(bare)),
      miBare: contender(() => machineInterface(bare, 1)),
    },
    ROUNDS * 2 + 1,
  ).finally(() => bare.dispose());
  const row = { work: 'Spawn to first breakpoint', ours, unit: 'ms' };
  const below = { peer: 'gdb/MI', theirs: mi, unit: 'ms' };
  return [
    { ...row, peer: 'gdb/MI', theirs: mi, atMost: 1.25 },
    { ...row, peer: 'cdt-gdb-adapter', theirs: cdt },
    { ...below, work: 'gdb in tmux, with no plugin', ours: floor },
    { ...below, work: "Its floor: a session's panes and the least plugin", ours: least },
    {
      ...row,
      work: `${row.work}, without libc's symbols`,
      ours: oursBare,
      peer: 'gdb/MI',
      theirs: miBare,
    },
  ];
}

export async function cli(box: Sandbox): Promise<Row[]> {
  await driver(box);
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { env: box.env, encoding: 'utf8' });
  const { ours, theirs } = await interleave(
    {
      ours: () => timed(() => assert.match(node(DRIVE, 'next'), /^step: leaf/)),
      theirs: () => timed(() => node('-e', '0')),
    },
    ROUNDS * 10,
  );
  return [
    {
      work: '`drive next`, as a whole process',
      ours,
      peer: '`node -e 0`',
      theirs,
      unit: 'ms',
      atMost: 2,
    },
  ];
}

export async function bigStops(box: Sandbox): Promise<Row[]> {
  const contender = async (kind: string, marker: string) => {
    const gdb = await box.spawn({ program: program('bigStops.c'), args: [kind] });
    await gdb.break({ location: at('bigStops.c', marker), temporary: true });
    await gdb.run();
    const stop = async () =>
      assert.equal((await gdb.next({ snapshot: true })).snapshot!.moreFrames, kind === 'deep');
    return () => medianOf(100, () => timed(stop));
  };
  const { small, deep, wide } = await interleave({
    small: await contender('small', 'LOOP'),
    deep: await contender('deep', 'LOOP'),
    wide: await contender('wide', 'WIDE'),
  });
  const row = { peer: 'A small stop', theirs: small, unit: 'ms', atMost: 3 };
  return [
    { ...row, work: 'A stop with 100,000 frames', ours: deep },
    { ...row, work: 'A stop with a million-element local', ours: wide },
  ];
}
