import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, expect, test, type Sandbox } from '../../harness';

const HEADERS = ['pthread', 'stdio', 'stdlib', 'string', 'sys/stat', 'sys/wait', 'time', 'unistd'];

/** In `source`, «left¦right» is what each side has. The line that says CAUSE is to blame. */
async function diffOf(
  box: Sandbox,
  source: string,
  { flags = [] as string[], suffix = 'c', first = false } = {},
) {
  const text = HEADERS.map((name) => `#include <${name}.h>\n`).join('') + source;
  const [left, right] = ['left', 'right'].map((side, index) => {
    const file = box.write(
      `${side}/app.${suffix}`,
      text.replace(/«(.*?)¦(.*?)»/g, `$${index + 1}`),
    );
    return compile(file, join(box.dir, side, 'app'), ['-w', '-pthread', ...flags]);
  }) as [string, string];
  const found = await box.core.call('diff', {
    left,
    right,
    cwd: box.dir,
    first,
    noInit: true,
    close: true,
    hangAfter: 0.5,
  });
  return { found, line: text.split('\n').findIndex((each) => each.includes('CAUSE')) + 1 };
}

const padding = (name: string) =>
  Array.from({ length: 150 }, (_, index) => `void ${name}${index}() {\n}\n`).join('');

const CASES: Record<string, [string, { flags?: string[]; suffix?: string }?]> = {
  'past a harmless constant and a harmless branch': [
    `const char release[] = "«1.0¦1.1»";
     int fee(int n, int off) {
       «¦if (off)» n -= off;
       n *= 3;
       return n «+¦-» 1; // CAUSE
     }
     int main() { printf("%d\\n", fee(5, 0)); }`,
  ],
  'past a banner with the version': [
    `int fee(int n) {
       return n * «3¦4»; // CAUSE
     }
     int main() { puts("shop «1.2.0¦1.3.0», built " __DATE__ " " __TIME__); printf("%d\\n", fee(5)); }`,
  ],
  'of a number that has as many digits as an address': [
    `int main() {
       printf("%ld\\n", 551100000000 + «17¦18»); // CAUSE
     }`,
  ],
  'in a program that needs its output folder to be new': [
    `int main() {
       int fee = «1¦2»; // CAUSE
       if (mkdir("out", 0700)) return 1;
       fprintf(fopen("out/fee.txt", "w"), "%d\\n", fee);
     }`,
  ],
  'under AddressSanitizer': [
    `int main() {
       int *cells = malloc(16);
       cells[«3¦4»] = 1; // CAUSE
       free(cells);
     }`,
    { flags: ['-fsanitize=address'] },
  ],
  'in a table that has grown': [
    `int rates[] = {1, «2¦5, 7»}; // CAUSE
     int rate(int kind) { return rates[kind]; }
     int main(int count) { printf("%d\\n", rate(count)); }`,
  ],
  'in code that was split off into a function': [
    `«¦int tax(int n) {»
     «¦  n -= n % 10;»
     «¦  return n / 4;» // CAUSE
     «¦}»
     int total(int n) {
       «n -= n % 10;¦»
       int due = «n / 5¦tax(n)»;
       return due;
     }
     int main() { printf("%d\\n", total(103)); }`,
  ],
  'in a table': [
    `int rates[] = {1, «2¦5», 3}; // CAUSE
     int main(int count) { printf("%d\\n", rates[count]); }`,
  ],
  'in a renamed function, with a call that only one build has': [
    `int «size¦length»(const char *text) {
       return «strlen(text)¦atoi(text)»; // CAUSE
     }
     int main(int count, char **words) { printf("%d\\n", «size¦length»(words[0])); }`,
  ],
  'in a method of a renamed class, with a rewritten caller': [
    `struct «Cart¦Basket» { int price(int n); };
     int «Cart¦Basket»::price(int n) {
       return n * «10¦11»; // CAUSE
     }
     int main(int count, char **) {
       «printf("%d\\n", Cart().price(count));¦auto by = &Basket::price; printf("%d\\n", (Basket().*by)(count));»
     }`,
    { suffix: 'cpp' },
  ],
  'in a worker thread': [
    `long sum;
     void *work(void *unused) {
       for (int i = 0; i «<¦<=» 9; i++) sum += i; // CAUSE
     }
     int main() { pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); return sum; }`,
  ],
  'in a child, beside values from the clock': [
    `long began;
     int twice(int n) {
       return n «*¦+» 2; // CAUSE
     }
     int main() {
       struct timespec now; clock_gettime(CLOCK_REALTIME, &now); began = now.tv_nsec;
       if (!fork()) printf("%ld %d %d\\n", began, getppid() > 0, twice(5));
       wait(0);
     }`,
  ],
  'in an inlined function': [
    `static int big(int n) {
       return n * «100¦77»; // CAUSE
     }
     int main(int count) { printf("%d\\n", big(count)); }`,
    { flags: ['-O2'] },
  ],
  'though a struct has changed as well': [
    `struct cart { «¦long spare;» int items; } cart;
     void fill(struct cart *to) { to->items = 4; }
     int count(struct cart *of) { return of->items; }
     int price(int items) {
       return items * «10¦11»; // CAUSE
     }
     int main() { struct cart own; fill(&own); printf("%d\\n", price(count(&own))); }`,
  ],
  'in a switch, in a program with fixed addresses': [
    `int run(int op, int n) {
       switch (op) {
         case 0: return n + «1¦9»;
         case 1: return n * «2¦3»; // CAUSE
         case 2: return n - 4;
         case 3: return n / 5;
         case 4: return n % 6;
       }
     }
     int main(int count) { printf("%d\\n", run(count, 7)); }`,
    { flags: ['-no-pie', '-fno-pie'] },
  ],
  'behind a computed goto': [
    `int run(int op, int n) {
       static void *const codes[] = {&&add, &&times};
       goto *codes[op];
       add: return n + «1¦n * 9»;
       times: n++;
       return n * «2¦3»; // CAUSE
     }
     int main(int count) { printf("%d\\n", run(count, 7)); }`,
  ],
  'in the middle of a long file': [
    `${padding('before')}
     int main(int count) {
       return count «+¦-» twice(); // CAUSE
     }
     ${padding('after')}
     int twice() { return 1; }`,
  ],
  'of a hang': [
    `int main() {
       volatile int left = 5;
       while (left) left -= «1¦2 * (left > 0)»; // CAUSE
     }`,
  ],
  'in code that throws': [
    `#include <stdexcept>
     void check(int n) {
       if (n «>¦<» 0) throw std::runtime_error("no"); // CAUSE
     }
     int main(int count, char **) { try { check(count); } catch (std::exception &) { puts("caught"); } }`,
    { suffix: 'cpp' },
  ],
};

test.for(Object.entries(CASES))('confirms a cause %s', async ([, [source, options]], { box }) => {
  const { found, line } = await diffOf(box, source, options);
  expect(found).toMatchObject({ diverged: true, confirmed: true, right: { line } });
});

test('names the symptom in a written file, and what is harmless', async ({ box }) => {
  const kept = box.write('kept.txt', 'before');
  const source = `int spare;
    void tune() { spare = «4¦16»; }
    int main() {
      tune();
      fclose(fopen("kept.txt", "a"));
      FILE *file = fopen("out.txt", "w");
      fprintf(file, "a\\n%d\\n", «1¦2»); // CAUSE
    }`;
  const { found, line } = await diffOf(box, source);
  expect(found).toMatchObject({
    symptom: { kind: 'file', name: join(box.dir, 'out.txt'), line: 2, left: '1\n', right: '2\n' },
    right: { line },
    harmless: [{ function: 'tune' }],
  });
  expect(readFileSync(kept, 'utf8')).toBe('before');
  expect((await diffOf(box, source, { first: true })).found.right?.function).toBe('tune');
});

test('finds the very iteration, and follows its value to the output', async ({ box }) => {
  const source = `int main() {
    long sum = 0;
    for (long i = 0; i < 12000000; i++) {
      sum += i % «20000000¦10000000»; // CAUSE
    }
    long half = sum / 2;
    printf("%ld\\n", half);
  }`;
  const { found, line } = await diffOf(box, source);
  expect(found).toMatchObject({ confirmed: true, differences: [{ path: 'sum' }] });
  expect(found.right).toMatchObject({ line, loops: [{ counters: { i: '10000000' } }] });
  expect(found.chain?.map(({ difference }) => difference?.path)).toEqual(['half', '$output']);
});

test("confirms a cause in the program's own library", async ({ box }) => {
  const main = box.write('main.c', 'int fee(int);\nint main(int count) { return fee(count); }');
  const [left, right] = [3, 4].map((rate) => {
    const source = box.write(`${rate}/fee.c`, `int fee(int n) {\n  return n * ${rate};\n}`);
    const library = compile(source, join(box.dir, `${rate}/libfee.so`), ['-shared', '-fPIC']);
    return compile(main, join(box.dir, `${rate}/app`), ['-Wl,--no-as-needed', library]);
  }) as [string, string];
  expect(await box.core.call('diff', { left, right, noInit: true, close: true })).toMatchObject({
    symptom: { kind: 'exit' },
    confirmed: true,
    right: { function: 'fee', line: 2 },
  });
});

test('for two inputs, blames the branch and not the input', async ({ box }) => {
  const lines = [
    '#include <stdlib.h>',
    'int digits;',
    'int main(int count, char **words) {',
    '  for (char *at = words[1]; *at; at++) digits++;',
    '  if (atoi(words[1]) > 65)',
    '    return 1;',
    '}',
  ];
  const left = compile(box.write('age.c', lines.join('\n')), join(box.dir, 'age'));
  const inputs = { leftArgs: ['9'], rightArgs: ['70'] };
  const params = { left, right: left, ...inputs, noInit: true, close: true };
  expect(await box.core.call('diff', params)).toMatchObject({
    kind: 'control',
    confirmed: true,
    right: { line: 5 },
  });
});

test('for two inputs, looks past a test that only passes a failure on', async ({ box }) => {
  const lines = [
    'int parse(char *at) {',
    '  do at++;',
    "  while (*at++ == ',');",
    '  return !*at;',
    '}',
    'int main(int count, char **words) {',
    '  if (count < 2) return 2;',
    '  if (!parse(words[1])) return 1;',
    '}',
  ];
  const left = compile(box.write('list.c', lines.join('\n')), join(box.dir, 'list'));
  const inputs = { leftArgs: ['a.'], rightArgs: ['a,b.c'] };
  const params = { left, right: left, ...inputs, noInit: true, close: true };
  expect(await box.core.call('diff', params)).toMatchObject({
    confirmed: false,
    candidates: [{ line: 3 }, { line: 8 }],
  });
});

test('does not confirm a cure that a changed signature may have given', async ({ box }) => {
  const source = `int sum(int, «int¦char *, int»);
    int main(int count) { printf("%d\\n", sum(count + 9, «5¦"", 5»)); }
    int sum(int items, «int¦char *name, int» fee) {
      if (items «>¦<» 3) fee = 0;
      return items + (fee == 5);
    }`;
  const { found } = await diffOf(box, source);
  expect(found.confirmed).toBe(false);
  expect(found.candidates?.map((each) => each.function)).toContain('sum');
});

test('ranks the edits of builds whose parts do not fit, with what the line reads', async ({
  box,
}) => {
  const source = `struct cart { «¦long spare[4];» int items; } cart;
    int sum(struct cart *of, int fee) {
      if (of->items «>¦<» 3) fee = 0; // CAUSE
      return of->items + fee;
    }
    int main(int count) {
      cart.items = count + 9;
      printf("%d\\n", sum(&cart, 5));
    }`;
  const { found, line } = await diffOf(box, source);
  expect(found).toMatchObject({ right: { line }, operands: { right: { 'of->items': '10' } } });
});

test('gives values in a function that includes a file of data', async ({ box }) => {
  const table = box.write('table.inc', 'static const int weights[] = {1, 2, 3};\n');
  const source = `int main(int count) {
    #include "${table}"
    int weight = weights[«1¦2»]; // CAUSE
    return weight;
  }`;
  const { found, line } = await diffOf(box, source, { first: true });
  expect(found).toMatchObject({ right: { line }, differences: [{ path: 'weight' }] });
});

test('aligns long files around an edit in their middle', async ({ box }) => {
  const text = (middle: string) => `${padding('before')}${middle}${padding('after')}`;
  const files = { left: box.write('a.c', text('')), right: box.write('b.c', text('int added;\n')) };
  expect(await box.core.call('alignSources', files)).toEqual({
    changes: [{ left: [], right: [301] }],
    anchors: [
      [1, 1],
      [301, 302],
    ],
  });
});

test('says that runs with no symptom behave the same', async ({ box }) => {
  const { found } = await diffOf(
    box,
    'int spare;\nint main() {\n  spare = «4¦16»;\n  puts("a");\n}',
  );
  expect(found).toMatchObject({ diverged: true, symptom: null, confirmed: false });
  expect(found.summary).toMatch(/^The runs behave the same/);
});

test('does not call a cause confirmed without an experiment', async ({ box }) => {
  // No experiment can be judged on a program that prints the processor's own clock.
  const source = `int main() {
    int fee = «1¦2»; // CAUSE
    printf("%llu\\n", fee * __builtin_ia32_rdtsc());
  }`;
  const { found, line } = await diffOf(box, source);
  expect(found).toMatchObject({ confirmed: false, right: { line } });
  expect(found.notes.join()).toContain('differs from itself');
});

test('names a real-time signal that ends a run', async ({ box }) => {
  const { found } = await diffOf(box, 'int main() {\n  raise(«0¦40»);\n}');
  expect(found.symptom).toMatchObject({ right: 'crashes with SIG40' });
});

test('does not confirm one of the unedited uses of a struct that changed', async ({ box }) => {
  const source = `struct user { char name[«32¦8»]; int age; };
    char room[64];
    void set(struct user *user) {
      user->age = 40;
      strcpy(user->name, "Alexandria");
    }
    void show(struct user *user) {
      printf("%d\\n", user->age);
    }
    int main() { set((void *)room); show((void *)room); }`;
  const { found } = await diffOf(box, source);
  expect(found.confirmed).toBe(false);
  expect(found.candidates?.map((each) => each.function)).toContain('set');
  expect(found.notes.join()).toContain('changed type');
});

test('calls nothing harmless while a second symptom remains', async ({ box }) => {
  const source = `int fee() { return «1¦2»; }
    int main() {
      puts("«starting¦Starting up»");
      printf("%d\\n", fee());
    }`;
  const { found } = await diffOf(box, source);
  expect(found).toMatchObject({ symptom: { line: 1 }, harmless: [] });
  expect(found.notes.join()).toMatch(/still differ\. Line 2 .* in fee/);
});

test('does not confirm an edit that the cure left out', async ({ box }) => {
  const source = `int kind(const char *text) {
      int found = 0;
      «¦do {»
      if (!*text) return 1;
      «do {¦»
        if (*text == 43) found = 2;
        if (*text == 45) found = 3;
        if (*text «>= 97¦> 98») found = 4;
        if (*text == 42) found = 5;
        if (*text == 47) found = 6;
        if (*text++ != 32) found += 10;
      } while (!found);
      return found;
    }
    int main() { printf("%d\\n", kind(" ")); }`;
  const { found } = await diffOf(box, source);
  expect(found.confirmed && found.source?.right).not.toEqual(expect.stringContaining('98'));
  expect((found.candidates ?? [found.right]).map((each) => each?.function)).toContain('kind');
});

test('ranks an edit above the library code inlined in it, and is no surer than it is', async ({
  box,
}) => {
  const source = `#include <string>
    #include <vector>
    struct Item { std::string name; int count; };
    void restock(std::vector<Item> &items) {
      for (auto «&¦»each : items) each.count += 1; // CAUSE
    }
    int main() {
      std::vector<Item> items; items.reserve(«4¦8»);
      items.push_back({"nut", 1}); items.push_back({"bolt", 2});
      restock(items);
      for (auto &each : items) printf("%s %d\\n", each.name.c_str(), each.count);
    }`;
  const { found, line } = await diffOf(box, source, { suffix: 'cpp', flags: ['-O2'] });
  expect(found).toMatchObject({ right: { line }, confirmed: false });
  expect(found.summary).not.toContain('The cause is');
});
