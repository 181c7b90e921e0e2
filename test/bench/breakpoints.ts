import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { join } from 'node:path';
import { compile } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';
import { interleave, median, timed, type Row } from './measure';
import { residentMegabytes } from './processes';

const COUNT = 2000;
const LINES_EACH = 100;

/** One function for each breakpoint. */
function build(box: Sandbox): string {
  const functions = Array.from({ length: COUNT }, (_, index) => [
    `void f${index}(void) {`,
    ...Array.from({ length: LINES_EACH - 2 }, (_, line) => `  g += ${index * LINES_EACH + line};`),
    '}',
  ]);
  const source = box.write('long.c', ['int g;', ...functions.flat(), 'int main() {}'].join('\n'));
  return compile(source, join(box.dir, 'long'));
}

/** Each is asked for once the one before it has been answered. */
export async function breakpoints(box: Sandbox): Promise<Row[]> {
  const program = build(box);
  const locations = Array.from({ length: COUNT }, (_, index) => `long.c:${index * LINES_EACH + 9}`);
  const megabytes = { ours: [] as number[], plain: [] as number[] };
  const times = await interleave({
    async ours() {
      const gdb = await box.spawn(program);
      const time = await timed(async () => {
        for (const location of locations) assert(!(await gdb.break(location)).pending);
      });
      megabytes.ours.push(residentMegabytes((await gdb.info()).debuggerPid));
      await gdb.dispose();
      return time;
    },
    async plain() {
      const child = box.start(box.env.GDB_DRIVER_GDB!, ['-q', '-nx', program]);
      const output = on(child.stdout!, 'data');
      const untilPrompt = async (text = ''): Promise<string> =>
        text.endsWith('(gdb) ') ? text : untilPrompt(text + (await output.next()).value[0]);
      await untilPrompt();
      const time = await timed(async () => {
        for (const location of locations) {
          child.stdin!.write(`break ${location}\n`);
          assert.match(await untilPrompt(), /^Breakpoint \d+ at/);
        }
      });
      megabytes.plain.push(residentMegabytes(child.pid!));
      await Promise.all([once(child, 'exit'), child.stdin!.end('quit\n')]);
      return time;
    },
  });
  const [work, peer] = ['2,000 breakpoints in a file of 200,000 lines', 'Plain gdb'];
  const [ours, theirs] = [median(megabytes.ours), median(megabytes.plain)];
  return [
    { work, ours: times.ours, peer, theirs: times.plain, unit: 'ms', atMost: 3 },
    { work: "gdb's memory after that", ours, peer, theirs, unit: 'MB', atMost: 1.5 },
  ];
}
