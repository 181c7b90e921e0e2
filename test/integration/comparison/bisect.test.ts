import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Sandbox } from '../../harness';
import { DRIVE } from '../../harness/sandbox';

const BUILD = 'gcc -g *.c -o app';
const APP = { build: BUILD, program: 'app', close: true, noInit: true };

/** A project whose history has a banner that changes, a broken commit and a merge. */
function project(box: Sandbox) {
  const cwd = join(box.dir, 'project');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd, stdio: 'pipe' })
      .toString()
      .trim();
  const edit = (file: string, from: string, to: string) =>
    box.write(`project/${file}`, readFileSync(join(cwd, file), 'utf8').replace(from, to));
  const commit = (subject: string, ...edits: [string, string, string][]) => {
    for (const each of edits) edit(...each);
    git('commit', '-qam', subject);
    return git('rev-parse', 'HEAD');
  };
  box.write(
    'project/main.c',
    '#include <stdio.h>\nint price(int);\nint main(void) {\n  puts("shop 1.0.0");\n  printf("total %d\\n", price(4));\n}\n',
  );
  box.write(
    'project/price.c',
    '// Prices.\nint price(int count) {\n  int total = count * 10;\n  int tax = total / 5;\n  int sum = total + tax;\n  return sum;\n}\n',
  );
  git('init', '-qb', 'main');
  git('add', '.');
  commit('Start');
  git('tag', 'v1');
  commit('Release', ['main.c', '1.0.0', '1.1.0']);
  commit('Break the build', ['main.c', 'puts(', 'puts((']);
  commit('Mend the build', ['main.c', 'puts((', 'puts(']);
  return { cwd, git, edit, commit };
}

test('finds the commit, hunk and line, past a merge and other changes of output', async ({
  box,
}) => {
  const { cwd, git, commit } = project(box);
  git('checkout', '-qb', 'side');
  const sha = commit(
    'Tidy prices',
    ['price.c', '// Prices.', '// Prices,\n// in cents.'],
    ['price.c', 'total / 5', 'total / 4'],
    ['price.c', 'return sum', 'return (sum)'],
  );
  git('checkout', '-q', 'main');
  commit('Reword', ['main.c', 'total %d', 'sum: %d']);
  git('merge', '-q', '--no-edit', 'side');
  commit('Release again', ['main.c', '1.1.0', '2.0.0']);
  git('bisect', 'start');
  const look = () => [
    git('status', '--porcelain'),
    git('for-each-ref'),
    git('worktree', 'list'),
    git('bisect', 'log'),
  ];
  const before = look();

  const words = ['bisect', 'v1', 'main', '--json', '--no-init', '--build', BUILD, '--', './app'];
  const { status, stdout } = await box.run(process.execPath, [DRIVE, ...words], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({
    commit: { sha, subject: 'Tidy prices' },
    hunks: [{ file: 'price.c', start: 5, count: 1 }],
    patch: expect.stringContaining('\n-  int tax = total / 5;\n+  int tax = total / 4;\n'),
    divergence: { confirmed: true, right: { line: 5 }, differences: [{ path: 'tax' }] },
  });
  expect(status).toBe(1);
  expect(look()).toEqual(before);
});

test('takes the working tree as bad, and a test command', async ({ box }) => {
  const { cwd, edit } = project(box);
  const params = { cwd, good: 'v1', ...APP };
  const tested = { ...params, test: './app | grep -q 48' };
  expect((await box.core.call('bisect', tested)).commit).toBeUndefined();
  edit('price.c', 'total + tax', 'total - tax');
  expect(await box.core.call('bisect', tested)).toMatchObject({
    uncommitted: true,
    hunks: [{ file: 'price.c', start: 5, count: 1 }],
  });
});

test('names the commit that wrote the line, though it does not build', async ({ box }) => {
  const { cwd, commit } = project(box);
  const sha = commit('Both', ['price.c', '* 10', '* 11'], ['main.c', 'puts(', 'puts((']);
  commit('Mend again', ['main.c', 'puts((', 'puts(']);
  const params = { cwd, good: 'v1', ...APP };
  expect(await box.core.call('bisect', params)).toMatchObject({
    commit: { sha },
    hunks: [{ file: 'price.c', start: 3 }],
    notes: [expect.stringContaining('could not be built')],
  });
});

test('builds submodules, and finds the line in one that a commit updates', async ({ box }) => {
  const { cwd, git, commit } = project(box);
  const inLibrary = (...args: string[]) => git('-C', 'rates', ...args);
  box.write('project/rates/rate.h', 'static int rate(void) {\n  return 5;\n}\n');
  inLibrary('init', '-q');
  inLibrary('add', '.');
  inLibrary('commit', '-qm', 'Start');
  git('submodule', 'add', './rates', 'rates');
  const good = commit(
    'Use the library',
    ['price.c', '// Prices.', '#include "rates/rate.h"'],
    ['price.c', '/ 5', '/ rate()'],
  );
  box.write('project/rates/rate.h', 'static int rate(void) {\n  return 4;\n}\n');
  inLibrary('commit', '-qam', 'Raise the tax');
  const sha = commit('Update the library');
  commit('Release again', ['main.c', '1.1.0', '2.0.0']);
  const params = { cwd, good, ...APP };
  expect(await box.core.call('bisect', params)).toMatchObject({
    commit: { sha },
    hunks: [{ file: 'rates' }],
    divergence: { confirmed: true, right: { function: 'rate', line: 2 } },
  });
});

test('resumes, notices a flaky result, and explains bad input', async ({ box }) => {
  const { cwd, commit } = project(box);
  commit('Raise', ['price.c', '* 10', '* 11']);
  const params = { cwd, good: 'v1', ...APP };
  const { builds } = await box.core.call('bisect', params);
  const attempt = new AbortController();
  const onProgress = ({ message }: { message: string }) =>
    message.startsWith('Building the two') && attempt.abort();
  await expect(
    box.core.call('bisect', params, { signal: attempt.signal, onProgress }),
  ).rejects.toThrow();
  expect((await box.core.call('bisect', params)).builds).toBeLessThan(builds);

  const flip = join(box.dir, 'flip');
  const flaky = `if [ -e ${flip} ]; then rm ${flip}; else touch ${flip}; false; fi`;
  await expect(box.core.call('bisect', { ...params, test: flaky })).rejects.toThrow('flaky');
  await expect(box.core.call('bisect', { ...params, good: 'v9' })).rejects.toThrow('no commit v9');
  await expect(
    box.core.call('bisect', { ...params, build: 'echo no compiler; false' }),
  ).rejects.toThrow('does not build: no compiler');
});

test("does not let the program write the user's file that an argument names", async ({ box }) => {
  const { cwd, commit } = project(box);
  const sha = commit(
    'Raise, and save',
    ['price.c', '* 10', '* 11'],
    ['main.c', 'main(void) {', 'main(int n, char **words) {\n  fopen(words[1], "w");'],
  );
  const saved = box.write('project/saved.txt', 'mine');
  const params = { cwd, good: 'v1', ...APP };
  const found = await box.core.call('bisect', { ...params, args: ['saved.txt'] });
  expect(found.commit).toMatchObject({ sha });
  expect(readFileSync(saved, 'utf8')).toBe('mine');
});

test('works in a linked worktree of a shallow clone', async ({ box }) => {
  const { cwd: origin, git, commit } = project(box);
  const sha = commit('Raise', ['price.c', '* 10', '* 11']);
  const cwd = join(box.dir, 'linked');
  git('clone', '-q', '--depth=2', `file://${origin}`, '../shallow');
  git('-C', '../shallow', 'worktree', 'add', '-q', cwd);
  const params = { cwd, good: 'HEAD^', ...APP };
  expect((await box.core.call('bisect', params)).commit).toMatchObject({ sha });
});

test('counts a test that hangs as bad, and does not wait for what one leaves running', async ({
  box,
}) => {
  const { cwd, commit } = project(box);
  const sha = commit('Raise', ['price.c', '* 10', '* 11']);
  const params = { cwd, good: 'v1', ...APP };
  const hanging = 'sleep 60 & ./app | grep -q 48 || wait';
  const found = await box.core.call('bisect', {
    ...params,
    good: 'HEAD^',
    test: hanging,
    hangAfter: 0.5,
  });
  expect(found.commit).toMatchObject({ sha });
});

test('is not misled by a build that misses a change to a header', async ({ box }) => {
  const { cwd, git, commit } = project(box);
  box.write('project/rate.h', '#define RATE 5\n');
  git('add', '.');
  const good = commit(
    'Name the rate',
    ['price.c', '// Prices.', '#include "rate.h"'],
    ['price.c', '/ 5', '/ RATE'],
  );
  const sha = commit('Raise', ['rate.h', '5', '4']);
  const build = `[ app -nt price.c ] || ${BUILD}`;
  const params = { cwd, good, ...APP, build };
  const answer = { commit: { sha }, hunks: [{ file: 'rate.h' }] };
  expect(await box.core.call('bisect', params)).toMatchObject(answer);
  commit('Tidy', ['price.c', 'return sum', 'return (sum)']);
  expect(await box.core.call('bisect', params)).toMatchObject(answer);
});

test('compares the two builds each with its own data files', async ({ box }) => {
  const { cwd, git, commit } = project(box);
  box.write('project/rate.txt', 'a');
  git('add', '.');
  const good = commit(
    'Read the rate',
    ['price.c', '// Prices.', '#include <stdio.h>'],
    ['price.c', 'return sum', 'if (getc(fopen("rate.txt", "r")) == 98)\n    sum++;\n  return sum'],
    ['main.c', 'printf(', 'fprintf(fopen("total.txt", "w"), '],
  );
  commit('Raise', ['rate.txt', 'a', 'b']);
  const params = { cwd, good, ...APP };
  expect((await box.core.call('bisect', params)).divergence).toMatchObject({
    symptom: { kind: 'file', left: 'total 48\n', right: 'total 49\n' },
    right: { function: 'price', line: 6 },
  });
});

test('leaves no build running when it is killed', async ({ box }) => {
  const { cwd } = project(box);
  const noted = join(box.dir, 'pid');
  const build = `echo $$ >${noted}; kill -KILL $PPID; exec sleep 60`;
  const words = ['bisect', 'v1', '--no-init', '--build', build, '--', './app'];
  await box.run(process.execPath, [DRIVE, ...words], { cwd });
  const program = `/proc/${readFileSync(noted, 'utf8').trim()}/exe`;
  await expect.poll(() => existsSync(program)).toBe(false);
});
