import { describe, expect, program, test } from '../../harness';
import { mutantsOf, SUBJECTS } from './mutants';

// GDB_DRIVER_TEST_MUTANTS=40 tries that many mutants of each program, for the figure in the docs.
const COUNT = Number(process.env.GDB_DRIVER_TEST_MUTANTS || 2);
const SEED = Number(process.env.GDB_DRIVER_TEST_SEED || 1);

// Below ten mutants, one miss is already more than one in ten.
const ALLOWED_MISSES = Math.floor(COUNT / 10);
const NAME = `blames the mutated line for ${COUNT - ALLOWED_MISSES} of ${COUNT} mutants`;

describe.each(SUBJECTS)('%s', (subject) => {
  test('does not diverge from itself', async ({ box }) => {
    const [left, right] = [program(subject), program(subject, ['-DSAME'])];
    const result = await box.core.call('diff', { left, right, noInit: true });
    expect(result).toMatchObject({ diverged: false, outcome: 'agreed', unstable: [] });
  });

  test(NAME, { timeout: COUNT * 90_000 }, async ({ box }) => {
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
    expect(seconds, 'The program has too few mutants').toHaveLength(COUNT);
    expect(misses.length, misses.join('\n')).toBeLessThanOrEqual(ALLOWED_MISSES);
  });
});
