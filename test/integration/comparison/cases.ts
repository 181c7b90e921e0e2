import type { Params } from '../../../electron/entries/library';
import { lineOf, program, type Sandbox } from '../../harness';

export const CASES = 'diff/cases.c';

export const builds = () => ({
  left: program(CASES, ['-w', '-pthread']),
  right: program(CASES, ['-w', '-pthread', '-DBAD']),
});

export const line = (marker: string) => lineOf(CASES, `/* ${marker} */`);

/** What a result has when it blames the marked line on both sides. */
export const blaming = (marker: string) => ({
  diverged: true,
  left: { line: line(marker) },
  right: { line: line(marker) },
});

export function diffCase(box: Sandbox, name: string, params: Partial<Params<'diff'>> = {}) {
  return box.core.call('diff', { ...builds(), args: [name], noInit: true, close: true, ...params });
}

/** A session on each build, for one case. */
export async function sessionsFor(box: Sandbox, name: string) {
  const { left, right } = builds();
  const spawn = (path: string, side: string) =>
    box.spawn({ program: path, args: [name], name: side });
  const both = await Promise.all([spawn(left, 'good'), spawn(right, 'bad')]);
  return { good: both[0], bad: both[1] };
}
