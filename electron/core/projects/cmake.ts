import { availableParallelism } from 'node:os';
import { dirname, relative } from 'node:path';
import { z } from 'zod';
import { joinWords } from '../../../presentation/shellWords';
import { DriverError, type Params } from '../../../protocol';
import type { CallContext } from '../context';
import type { BuildStep } from '../session/registry';
import { openBuildFolder, type BuildFolder } from './cmakeFolder';
import { recipeOf, type Offer } from './recipe';
import { ask } from './tools';

const Test = z.object({
  name: z.string(),
  // CTest gives none until the program has been built.
  command: z.array(z.string()).default([]),
  properties: z.array(z.object({ name: z.string(), value: z.unknown() })).default([]),
});
type Test = z.infer<typeof Test>;

/** A project's executables, and its tests. */
export async function cmakeOffers(source: string, context: CallContext): Promise<Offer[]> {
  const folder = await openBuildFolder(source, context);
  const executables = folder.executables.map(({ name, program }): Offer => ({
    target: { name, source: 'cmake', kind: 'executable', detail: relative(source, program) },
    recipe: () => recipeOf({ program, cwd: dirname(program) }, [cmakeStep(folder, [name])]),
  }));
  const tests = await testsOf(folder, context);
  return [...executables, ...tests.map((test) => testOffer(folder, test))];
}

/** With no targets it builds them all. */
export function cmakeStep(folder: BuildFolder, targets: string[]): BuildStep {
  const { source, path, configuration } = folder;
  const chosen = targets.length > 0 ? ['--target', ...targets] : [];
  const config = configuration ? ['--config', configuration] : [];
  const jobs = ['--parallel', String(availableParallelism())];
  return {
    title: joinWords(['cmake', '--build', relative(source, path) || '.', ...chosen]),
    command: ['cmake', '--build', path, ...config, ...jobs, ...chosen],
    cwd: source,
    outputFolder: path,
  };
}

async function testsOf(folder: BuildFolder, context: CallContext): Promise<Test[]> {
  const config = folder.configuration ? ['-C', folder.configuration] : [];
  const schema = z.object({ tests: z.array(Test) });
  const { tests } = await ask(
    ['ctest', '--show-only=json-v1', ...config],
    folder.path,
    schema,
    context,
  );
  // These stand in for the tests that GoogleTest and Catch2 list once they are built.
  return tests.filter(({ name }) => !/_NOT_BUILT(-\w+)?$/.test(name));
}

function testOffer(folder: BuildFolder, { name, command: [program, ...args] }: Test): Offer {
  // Unbuilt, a test does not tell its program, so everything is built.
  const own = folder.executables.filter((each) => each.program === program);
  const targets = own.map((each) => each.name);
  const detail = program && joinWords([relative(folder.source, program), ...args]);
  return {
    target: { name, source: 'ctest', kind: 'test', detail },
    recipe: (_, context) => ({
      ...recipeOf({}, [cmakeStep(folder, targets)]),
      async afterBuild() {
        const test = (await testsOf(folder, context)).find((each) => each.name === name);
        if (test?.command.length) return paramsOf(test);
        throw new DriverError(
          'bad_program',
          `After the build, CTest still has no program for the test ${name}.`,
          'Build its target first: it may be left out of `all`.',
        );
      },
    }),
  };
}

function paramsOf({ command: [program, ...args], properties }: Test): Params<'spawn'> {
  const property = (name: string) => properties.find((each) => each.name === name)?.value;
  const assignments = (property('ENVIRONMENT') ?? []) as string[];
  const pairs = assignments.flatMap((each) => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(each) ?? [];
    return name ? [[name, value] as const] : [];
  });
  const cwd = property('WORKING_DIRECTORY') as string | undefined;
  return { program, args, cwd, env: Object.fromEntries(pairs) };
}
