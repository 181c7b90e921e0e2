import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findExecutable } from '../../../electron/platform/executables';
import { expect, test, valueOf } from '../../harness';

test('CMake is asked only once trusted, and gives executables and tests', async ({ box }) => {
  const folder = join(box.dir, 'proj');
  box.write('proj/main.c', 'int main(int argc, char **argv) {\n  return argc;\n}\n');
  box.write(
    'proj/CMakeLists.txt',
    `cmake_minimum_required(VERSION 3.14)
     set(CMAKE_C_COMPILER_WORKS 1)
     project(proj C)
     add_executable(app main.c)
     enable_testing()
     add_test(NAME app COMMAND app "one two")
     set_tests_properties(app PROPERTIES ENVIRONMENT "MODE=a=b")`,
  );
  const launch = { name: 'tools', type: 'cppdbg', program: '${command:cmake.launchTargetPath}' };
  box.write('proj/.vscode/launch.json', JSON.stringify({ configurations: [launch] }));
  expect(await box.core.call('targets', { folder })).toMatchObject({
    trusted: false,
    unasked: ['CMake'],
  });
  expect(existsSync(join(folder, 'build'))).toBe(false);

  await box.drive('trust', folder);
  expect((await box.core.call('targets', { folder })).targets).toMatchObject([
    { name: 'tools', detail: 'build/app' },
    { name: 'app', source: 'cmake' },
    { name: 'app (test)', source: 'ctest' },
  ]);
  const gdb = await box.spawn({ launch: 'app (test)', folder });
  expect((await gdb.start()).frame?.line).toBe(2);
  expect(await valueOf(gdb, 'argv[1]')).toContain('"one two"');
  expect((await gdb.command('show environment MODE')).output).toContain('a=b');

  box.write('proj/main.c', 'int gone(void);\nint main(void) {\n  return gone();\n}\n');
  await expect(gdb.restart()).rejects.toMatchObject({
    data: { problems: [{ file: join(folder, 'main.c'), line: 3 }] },
  });
});

test("Cargo gives binaries, examples and tests, also to CodeLLDB's configurations", async ({
  box,
  skip,
}) => {
  skip(!findExecutable('cargo', process.env, '.'), 'cargo is not installed');
  box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
  const folder = join(box.dir, 'crate');
  box.write(
    'crate/Cargo.toml',
    '[package]\nname = "my-app"\nversion = "0.1.0"\nedition = "2021"\n',
  );
  box.write(
    'crate/src/main.rs',
    'fn main() {}\n#[test]\nfn adds() {\n    assert_eq!(1 + 1, 2);\n}\n',
  );
  box.write('crate/examples/demo.rs', 'fn main() {\n    let n: u8 = "";\n}\n');
  box.write('crate/tests/whole.rs', '');
  const cargo = {
    args: ['test', '--no-run', '--bin=my-app'],
    filter: { name: 'my-app', kind: 'bin' },
  };
  const launch = { name: 'unit', type: 'lldb', request: 'launch', cargo, args: ['adds'] };
  box.write('crate/.vscode/launch.json', JSON.stringify({ configurations: [launch] }));

  await box.core.call('trust', { folder });
  const { targets } = await box.core.call('targets', { folder });
  expect(targets.map(({ name }) => name)).toEqual([
    'unit',
    'my-app',
    'my-app (unit tests)',
    'demo',
    'whole',
  ]);
  const gdb = await box.spawn({ launch: 'unit', folder });
  await gdb.break({ location: 'src/main.rs:4' });
  expect((await gdb.run()).frame?.function).toBe('my_app::adds');

  const failure = await box.spawn({ launch: 'demo', folder }).catch((error) => error);
  expect(failure.data.problems).toMatchObject([
    { file: join(folder, 'examples/demo.rs'), line: 2, message: 'mismatched types' },
  ]);
});
