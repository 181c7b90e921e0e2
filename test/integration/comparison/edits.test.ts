import { homedir } from 'node:os';
import { join } from 'node:path';
import { findExecutable } from '../../../electron/platform/executables';
import { compile, describe, expect, test, type Sandbox } from '../../harness';

const SIDES = ['left', 'right'] as const;
const HEADERS = {
  c: '#include <setjmp.h>\n#include <stdio.h>\n#include <stdlib.h>\n',
  cpp: '#include <iostream>\n#include <sstream>\n#include <map>\n#include <vector>\n',
  rs: '',
};

/** Builds both versions of a source in which `«old¦new»` is an edit and `// HERE` is to blame. */
function versions(
  box: Sandbox,
  body: string,
  language: keyof typeof HEADERS = 'c',
  flags: string[] = [],
) {
  const [left, right] = SIDES.map((side, index) => {
    const text = HEADERS[language] + body.replace(/«(.*?)¦(.*?)»/gs, `$${index + 1}`);
    const source = box.write(`${side}/edited.${language}`, text);
    const line = text.split('\n').findIndex((each) => each.includes('// HERE')) + 1;
    return { line, path: compile(source, `${box.dir}/${side}/edited`, flags) };
  });
  return {
    programs: { left: left!.path, right: right!.path },
    blamed: { diverged: true, left: { line: left!.line }, right: { line: right!.line } },
  };
}

const diff = (box: Sandbox, programs: { left: string; right: string }) =>
  box.core.call('diff', { ...programs, noInit: true, close: true });

const CASES: [name: string, language: 'c' | 'cpp', difference: string[], source: string][] = [
  [
    'among harmless edits',
    'c',
    ['sum', '46', '47'],
    `enum mode { OFF, «¦SLOW,» FAST };
    «int adjust(int sum) {
      int gone = sum;
      sum += 1; // HERE
      gone++;
      return sum;
    }¦»
    int total(void) {
      enum mode mode = FAST;
      char *buffer = malloc(«32¦100»);
      int sum = 0;«¦
      for (int i = 0; i < 10; i++) {
        if (i < 0) abort();
      }»
      for (int i = 0; i < 10; i++) {«¦
        int added = i;»
        sum += i;
      }
      return sum;
    }
    «¦int adjust(int sum) {
      sum += 2; // HERE
      return sum;
    }»
    int main(void) { return adjust(total()); }`,
  ],
  [
    'in a union, after a longjmp',
    'c',
    ['value.i', '256', '512'],
    `jmp_buf start;
    union { char c; int i; } value;
    int main(void) {
      if (!setjmp(start))
        longjmp(start, 1);
      value.i = «256¦512»; // HERE
      printf("%d", value.i);
    }`,
  ],
  [
    'behind a void pointer',
    'c',
    ['((int *)counter)[0]', '1', '2'],
    `void *counter;
    int main(void) {
      counter = calloc(1, sizeof(int));
      *(int *)counter += «1¦2»; // HERE
      *(int *)counter += 10;
      printf("%d", *(int *)counter);
    }`,
  ],
  [
    'in where a pointer stands, in an exit handler',
    'c',
    ['top', 'pool + 3', 'pool + 4'],
    `int pool[8], *top = pool;
    void take(void) {
      top += «3¦4»; // HERE
      printf("%td", top - pool);
    }
    int main(void) { atexit(take); }`,
  ],
  [
    "in a caller's variable-length array",
    'c',
    ['main::grid[1][1]', '1', '2'],
    `void fill(void *cells) {
      ((int *)cells)[3] = «1¦2»; // HERE
    }
    int main(int argc, char **argv) {
      int grid[argc + 1][argc + 1];
      fill(grid);
      return grid[1][1];
    }`,
  ],
  [
    'in a flexible member, named as the blamed frame names it',
    'c',
    ['row->cells[3]', '1', '2'],
    `struct row { long size; int cells[]; };
    void set(struct row *row) { row->cells[3] = «1¦2»; } // HERE
    int main(void) {
      struct row *made = calloc(1, 40);
      set(made);
    }`,
  ],
  [
    "in a static table's initialiser",
    'c',
    ['prices[1]', '2', '3'],
    `int price(int item) {
      static const int prices[] = {1, «2¦3»}; // HERE
      return prices[item];
    }
    int main(void) { return price(1); }`,
  ],
  [
    'in a returned struct',
    'c',
    ['$return.b', '2', '3'],
    `struct triple { long a, b, c; };
    struct triple make(void) {
      return (struct triple){1, «2¦3», 4}; // HERE
    }
    int main(void) {
      struct triple made = make();
      return made.b;
    }`,
  ],
  [
    'that shows only as a printed checksum, beside an address',
    'c',
    ['$output', '"0x12345671"', '"0x12345672"'],
    `int main(void) {
      printf("%p", «main¦printf»);
      printf("%#x", 0x12345670 + «1¦2»); // HERE
    }`,
  ],
  [
    'in a thread-local variable that a local hides',
    'c',
    ['::depth', '1', '2'],
    `__thread int depth;
    int *place(void) { return &depth; }
    int main(void) {
      int depth = 7;
      *place() += «1¦2»; // HERE
      return *place() + depth;
    }`,
  ],
  [
    'in a vector of bits',
    'cpp',
    ['seen[70]', 'true', 'false'],
    `int main() {
      std::vector<bool> seen(100);
      seen[«70¦71»] = true; // HERE
      std::cout << seen[70];
    }`,
  ],
  [
    "in a map's key that is a pair",
    'cpp',
    ['grid[…].key.second', '2', '3'],
    `int main() {
      std::map<std::pair<int, int>, int> grid;
      grid[{1, «2¦3»}] = 1; // HERE
      std::cout << grid.begin()->first.second;
    }`,
  ],
  [
    "in a derived class's member",
    'cpp',
    ['((Leaf *)node)->weight', '1', '2'],
    `struct Node { virtual ~Node() {} };
    struct Leaf : Node { int weight = 0; };
    int main() {
      Node *node = new Leaf;
      static_cast<Leaf *>(node)->weight = «1¦2»; // HERE
      delete node;
    }`,
  ],
  [
    'in a string stream',
    'cpp',
    ['text', '"x="', '"x:"'],
    `int main() {
      std::ostringstream text;
      text << «"x="¦"x:"»; // HERE
      std::cout << text.str();
    }`,
  ],
  [
    "in std::cout's own buffer",
    'cpp',
    ['$output', '"1"', '"2"'],
    `int main() {
      std::ios::sync_with_stdio(false);
      std::cout << «1¦2»; // HERE
      std::cout << 3;
    }`,
  ],
];

describe('finds an edit', () => {
  test.for(CASES)('%s', async ([, language, [path, left, right], source], { box }) => {
    const { programs, blamed } = versions(box, source, language);
    const result = await diff(box, programs);
    expect(result).toMatchObject({ ...blamed, unstable: [] });
    expect(result.differences[0]).toMatchObject({ path, left, right });
  });

  test('and pauses before it, one step from the values that it reported', async ({ box }) => {
    const source = `union { char c; int i; } value;
      int main(void) {
        value.i = «256¦512»; // HERE
        return value.i > 256;
      }`;
    const { programs, blamed } = versions(box, source);
    const result = await box.core.call('diff', { ...programs, noInit: true });
    const right = await box.connect(result.sessions!.right);
    expect(await right.state()).toMatchObject({ frame: blamed.right });
    expect(await box.driveJson('both', 'next')).toMatchObject({ differences: result.differences });
    const { path, right: value } = result.differences[0]!;
    expect(await right.evaluate({ expression: path })).toMatchObject({ value });
  });

  test("in a library's callback, which keeps its state to itself", async ({ box }) => {
    const library = `static int calls;
      int order(const void *one, const void *another) {
        calls += «1¦2»; // HERE
        return 0;
      }
      int count(void) { return calls; }`;
    const { programs, blamed } = versions(box, library, 'c', ['-shared', '-fPIC']);
    const main = box.write(
      'main.c',
      `#include <stdlib.h>
      int order(const void *, const void *), count(void);
      int main(void) {
        qsort((int[]){1, 2, 3}, 3, sizeof(int), order);
        return count();
      }`,
    );
    for (const side of SIDES)
      programs[side] = compile(main, `${box.dir}/${side}/main`, [programs[side]]);
    expect(await diff(box, programs)).toMatchObject({
      ...blamed,
      differences: [{ path: 'calls', left: '1', right: '2' }],
    });
  });

  test("in Rust's `let`, past a hash map", async ({ box, skip }) => {
    skip(!findExecutable('rustc', process.env, '.'), 'rustc is not installed');
    // rustup finds its pretty-printers through the home folder, which the sandbox replaces.
    box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
    const source = `fn main() {
      let squares: std::collections::HashMap<_, _> = (0..9).map(|n| (n, n * n)).collect();
      let size = squares.len() + «1¦2»; // HERE
      println!("{}", size);
    }`;
    const { programs, blamed } = versions(box, source, 'rs');
    compile(`${programs.right}.rs`, programs.right, ['--crate-name', 'renamed']);
    expect(await diff(box, programs)).toMatchObject({ ...blamed, unstable: [] });
  });
});
