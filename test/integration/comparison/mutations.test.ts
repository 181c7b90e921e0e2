import { describe, expect, program, test } from '../../harness';
import { mutantsOf, SUBJECTS } from './mutants';

// GDB_DRIVER_TEST_MUTANTS=40 tries that many mutants of each program, for the figure in the docs.
const COUNT = Number(process.env.GDB_DRIVER_TEST_MUTANTS || 2);
const SEED = Number(process.env.GDB_DRIVER_TEST_SEED || 1);

describe.each(SUBJECTS)('%s', (subject) => {
  test('does not diverge from itself', async ({ box }) => {
    const [left, right] = [program(subject), program(subject, ['-DSAME'])];
    const result = await box.core.call('diff', { left, right, noInit: true });
    expect(result).toMatchObject({ diverged: false, outcome: 'agreed', unstable: [] });
  });

  test('blames the mutated line 9 times in 10', { timeout: COUNT * 90_000 }, async ({ box }) => {
    const misses: string[] = [];
    const seconds: number[] = [];
    for (const { path, lines, description } of mutantsOf(box, subject, SEED)) {
      const params = { left: program(subject), right: path, noInit: true, close: true };
      const result = await box.core.call('diff', { ...params, hangAfter: 1, timeout: 80 });
      if (
        !result.diverged ||
        result.left?.line !== lines.left ||
        result.right?.line !== lines.right
      ) {
        misses.push(`${description} -> ${result.summary}`);
      }
      if (seconds.push(result.seconds) === COUNT) break;
    }
    const median = seconds.sort((a, b) => a - b)[seconds.length >> 1];
    const score = `${seconds.length - misses.length} of ${seconds.length}`;
    console.info(
      [`${subject}: ${score}, median ${median} s, longest ${seconds.at(-1)} s`, ...misses].join(
        '\n',
      ),
    );
    expect(misses.length, misses.join('\n')).toBeLessThanOrEqual(seconds.length / 10);
  });
});
