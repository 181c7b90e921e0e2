// One client moves a program forwards and backwards at random, while three others read it.
import fc from 'fast-check';
import { hasCode, type SessionClient, type Stop } from '../../electron/entries/library';
import { at, expect, GDB, lineOf, pausedAt, program, test, type Sandbox } from '../harness';
import { choices, sized } from './chance';

const MOVES = sized(300, 12);
const MOST_HITS = 5;
const LINES_PER_LAP = 6;
const SOURCE = 'laps.c';

interface Moment {
  line: number;
  lap: number;
  length: number;
  cell: number;
  sum: number;
  label: string;
}

/** What plain gdb shows after each number of steps. */
async function plainMoments(box: Sandbox, steps: number): Promise<Moment[]> {
  const fields = '"lap": %d, "length": %d, "cell": %d, "sum": %ld, "label": "%s"';
  const script = [
    ...[`tbreak ${at(SOURCE, 'LAP')}`, 'run', 'set $n = 0', `while $n++ <= ${steps}`],
    "python gdb.set_convenience_variable('line', gdb.selected_frame().find_sal().line)",
    `printf ${JSON.stringify(`@{"line": %d, ${fields}}\n`)}, $line, lap, length, grid[1][2], sum, label`,
    ...['next', 'end', ''],
  ];
  const oracle = box.write('oracle', script.join('\n'));
  const { stdout } = await box.run(GDB, ['-nx', '-batch', '-x', oracle, program(SOURCE)]);
  return stdout.match(/(?<=^@).*/gm)!.map((line) => JSON.parse(line));
}

/** Each gives what it read, and what that should be at a moment. */
type Read = (client: SessionClient) => Promise<[unknown, (moment: Moment) => unknown]>;

const READS: Record<string, Read> = {
  graph: async (client) => [
    (await client.graph({ expression: 'head' })).nodes.length,
    (it) => it.length,
  ],
  table: async (client) => [
    parseInt((await client.table({ expression: 'grid' })).rows[1]!.cells[2]!),
    (it) => it.cell,
  ],
  async image(client) {
    const { data } = await client.image({ expression: 'grid', format: 'gray8' });
    return [Buffer.from(data, 'base64')[6], (it) => it.cell];
  },
  text: async (client) => [(await client.text({ expression: 'label' })).text, (it) => it.label],
  async findElements(client) {
    const { matches } = await client.findElements({
      expression: 'grid[1]',
      text: '0',
      exact: true,
    });
    return [matches.length, (it) => (it.cell ? 3 : 4)];
  },
  async heap(client) {
    const { chunks, corrupt } = await client.heap({ state: 'used' });
    const nodes = chunks.filter(({ size }) => size === 32).length;
    return [corrupt ?? nodes, (it) => it.length];
  },
  async searchMemory(client) {
    const { matches } = await client.searchMemory({ pattern: 'lap ', region: 'laps' });
    return [matches.some(({ symbol }) => symbol === 'label'), (it) => it.label !== ''];
  },
  async pointers(client) {
    const { chains } = await client.pointers({ address: '&head', count: 1 });
    return [chains[0]!.links[0]!.region === 'heap', (it) => it.length > 0];
  },
  async strings(client) {
    const { strings } = await client.strings({ filter: 'many' });
    return [strings.map(({ text }) => text), () => ['lap %d of many']];
  },
  async xrefs(client) {
    const { references } = await client.xrefs({ location: 'grow_or_clear' });
    return [references.map((it) => `${it.kind} ${it.function}`), () => ['call main']];
  },
  cfg: async (client) => [(await client.cfg({ location: 'main' })).blocks.length, () => 3],
  async protections(client) {
    const { protections } = await client.protections();
    return [protections.find(({ name }) => name === 'stripped')!.state, () => 'no'];
  },
  waits: async (client) => [(await client.waits()).waits, () => []],
  diagnose: async (client) => [(await client.diagnose()).finding, () => null],
};

test('random moves into the past and future, and reads beside them, agree with plain gdb', async ({
  box,
}) => {
  const moments = await plainMoments(box, (MOVES + 2) * MOST_HITS * LINES_PER_LAP);
  const gdb = await pausedAt(box, SOURCE, 'LAP');
  await gdb.deleteBreakpoint({ all: true });
  const readers = await Promise.all([box.connect(), box.connect(), box.connect()]);
  let position = 0;
  /** The stops on the way here, and the positions that the move in progress has been at. */
  let stops = [{ stopId: (await gdb.state()).stopId!, position }];
  let visited = [position];

  const positionsOf = (marker: string) => {
    const line = lineOf(SOURCE, marker);
    return moments.flatMap((moment, index) => (moment.line === line ? [index] : []));
  };
  const [laps, writes] = [positionsOf('LAP'), positionsOf('SUM')];
  const latestWrites = () => writes.filter((index) => index < position).reverse();

  async function arrive(stop: Stop, expected: number) {
    visited.push((position = expected));
    const valueOf = async (name: string) => Number((await gdb.evaluate(name)).value);
    const seen = { line: stop.frame?.line, lap: await valueOf('lap'), sum: await valueOf('sum') };
    expect(moments[expected]).toMatchObject(seen);
    stops = [...stops.filter((it) => it.position < expected), { stopId: stop.stopId!, position }];
  }

  const moves: Record<string, (amount: number) => Promise<void>> = {
    next: async () => arrive(await gdb.next(), position + 1),
    async runTo(hit) {
      const expected = laps.filter((index) => index > position)[hit - 1]!;
      await arrive(await gdb.runTo({ location: at(SOURCE, 'LAP'), hit }), expected);
    },
    async back() {
      if (position > 0) await arrive(await gdb.next({ reverse: true, rerun: true }), position - 1);
    },
    async backToBreakpoint() {
      const [expected] = latestWrites();
      if (expected === undefined) return;
      const { number } = await gdb.break(at(SOURCE, 'SUM'));
      await arrive(await gdb.continue({ reverse: true, rerun: true }), expected);
      await gdb.deleteBreakpoint({ number });
    },
    async rewind(count) {
      const earlier = stops.at(-1 - count);
      if (earlier) await arrive(await gdb.rewind({ stopId: earlier.stopId }), earlier.position);
    },
    async why(count) {
      const expected = latestWrites().slice(0, count);
      expect((await gdb.why({ expression: 'sum', count })).writes).toMatchObject(
        expected.map((index) => ({
          frame: { line: moments[index]!.line },
          old: String(moments[index]!.sum),
          new: String(moments[index + 1]!.sum),
        })),
      );
    },
    async goToWrite() {
      const [expected] = latestWrites();
      if (expected === undefined) return;
      await arrive((await gdb.why({ expression: 'sum', go: true })).stop!, expected);
      // That is in the middle of the line, which plain gdb's steps never are.
      stops.pop();
      await arrive(await gdb.next(), expected + 1);
    },
  };

  const amount = fc.integer({ min: 1, max: MOST_HITS });
  const plan = choices(6, MOVES, fc.tuple(fc.constantFrom('runTo', ...Object.keys(moves)), amount));
  const reads = choices(7, MOVES * readers.length, fc.constantFrom(...Object.keys(READS)));
  await moves.runTo!(MOST_HITS);
  for (const [kind, amount] of plan) {
    visited = [position];
    const move = moves[kind]!(amount);
    const answers = readers.map(async (client) => {
      const name = reads.pop()!;
      const answer = await READS[name]!(client).catch(async (error) => {
        if (!hasCode(error, 'busy', 'running')) throw error;
        return move.then(() => READS[name]!(client));
      });
      return [name, ...answer] as const;
    });
    const [, ...answered] = await Promise.all([move, ...answers]);
    for (const [name, seen, expected] of answered) {
      const allowed = visited.map((index) => expected(moments[index]!));
      expect(allowed, `${name} during ${kind}, at ${visited}`).toContainEqual(seen);
    }
  }
});
