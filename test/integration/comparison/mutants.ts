import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { compile, program, sourceOf, type Sandbox } from '../../harness';

export const SUBJECTS = ['diff/tree.c', 'diff/machine.c', 'diff/grid.c', 'diff/orders.cpp'];

const swaps = (table: Record<string, string>) => (found: string) => table[found]!;

/** What to look for in a line, and what to make of it. */
const MUTATIONS: Record<string, [RegExp, (found: string) => string]> = {
  operator: [
    / (\+|-|\*|\/|%|\+=|-=) /g,
    swaps({
      ' + ': ' - ',
      ' - ': ' + ',
      ' * ': ' + ',
      ' / ': ' * ',
      ' % ': ' / ',
      ' += ': ' -= ',
      ' -= ': ' += ',
    }),
  ],
  constant: [/(?<![\w.'%])\d+(?![\w'])/g, (found) => String(Number(found) + 1)],
  bound: [/ (<|<=|>|>=) /g, swaps({ ' < ': ' <= ', ' <= ': ' < ', ' > ': ' >= ', ' >= ': ' > ' })],
  condition: [
    / (==|!=|&&|\|\||<|>) /g,
    swaps({
      ' == ': ' != ',
      ' != ': ' == ',
      ' && ': ' || ',
      ' || ': ' && ',
      ' < ': ' > ',
      ' > ': ' < ',
    }),
  ],
};

/** Lines that change nothing but where the rest is. The function moves the code, too. */
const PADDING = [
  '/* A comment',
  '   over two lines. */',
  '',
  'int unused(int n) {',
  '  return n + 1;',
  '}',
];

export interface Mutant {
  path: string;
  /** In the original, and in the mutant. */
  lines: { left: number; right: number };
  description: string;
}

function generator(seed: number) {
  return (range: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * range);
  };
}

function behaviour(path: string): string {
  const { stdout, status, signal } = spawnSync(path, { timeout: 2000, maxBuffer: 1 << 20 });
  return `${status} ${signal} ${stdout}`;
}

/** Seeded one-line mutants of a program whose output or exit differs from the original's. */
export function* mutantsOf(box: Sandbox, subject: string, seed: number): Generator<Mutant> {
  const random = generator(seed);
  const original = readFileSync(sourceOf(subject), 'utf8').split('\n');
  const expected = behaviour(program(subject));
  const sites = original.flatMap((text, index) =>
    /^(#|\/[/*])/.test(text)
      ? []
      : Object.entries(MUTATIONS).flatMap(([kind, [pattern, mutate]]) =>
          [...text.matchAll(pattern)].map(({ 0: found, index: at }) => ({
            kind,
            index,
            mutated: text.slice(0, at) + mutate(found) + text.slice(at + found.length),
          })),
        ),
  );
  while (sites.length > 0) {
    const { kind, index, mutated } = sites.splice(random(sites.length), 1)[0]!;
    const padding = random(2) ? PADDING : [];
    const lines = [...padding, ...original.slice(0, index), mutated, ...original.slice(index + 1)];
    const folder = `mutant-${sites.length}`;
    const source = box.write(`${folder}/${basename(subject)}`, lines.join('\n'));
    const path = source.replace(/\.\w+$/, '');
    try {
      compile(source, path);
    } catch {
      continue;
    }
    if (behaviour(path) === expected) continue;
    yield {
      path,
      lines: { left: index + 1, right: index + 1 + padding.length },
      description: `${subject}:${index + 1} ${kind}: ${mutated.trim()}`,
    };
  }
}
