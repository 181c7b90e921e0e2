import { dirname, relative } from 'node:path';
import { z } from 'zod';
import { DriverError } from '../../../protocol';
import type { CallContext } from '../context';
import type { BuildStep } from '../session/registry';
import { recipeOf, type Offer } from './recipe';
import { ask } from './tools';

const CargoTarget = z.object({
  name: z.string(),
  kind: z.array(z.string()),
  crate_types: z.array(z.string()),
  src_path: z.string(),
  test: z.boolean().default(true),
  'required-features': z.array(z.string()).default([]),
});
type CargoTarget = z.infer<typeof CargoTarget>;

const Metadata = z.object({
  workspace_root: z.string(),
  packages: z.array(
    z.object({ name: z.string(), manifest_path: z.string(), targets: z.array(CargoTarget) }),
  ),
});

const Artifact = z.object({
  executable: z.string(),
  target: CargoTarget,
  profile: z.object({ test: z.boolean() }),
});

export interface ArtifactFilter {
  name?: string;
  kind?: string;
}

/** A workspace's binaries, examples and tests, from `cargo metadata`. */
export async function cargoOffers(folder: string, context: CallContext): Promise<Offer[]> {
  const query = ['metadata', '--no-deps', '--format-version=1'];
  const { packages, workspace_root: root } = await ask(
    ['cargo', ...query],
    folder,
    Metadata,
    context,
  );
  return packages.flatMap(({ name: crate, manifest_path: manifest, targets }) =>
    targets.flatMap((target) =>
      waysToRun(target).map(({ name, kind, args }): Offer => {
        const features = target['required-features'].flatMap((each) => ['--features', each]);
        const all = [...args, '--package', crate, ...features];
        const home = dirname(manifest);
        return {
          target: { name, kind, source: 'cargo', detail: relative(folder, target.src_path) },
          recipe: () => ({
            // As `cargo test` and `cargo run` would start it.
            ...recipeOf({
              cwd: kind === 'test' ? home : folder,
              env: { CARGO_MANIFEST_DIR: home },
            }),
            steps: [{ ...cargoStep(all, folder), outputFolder: root }],
            afterBuild: (printed) => ({ program: executableIn(printed, all, target) }),
          }),
        };
      }),
    ),
  );
}

function waysToRun({ name, kind: [kind], crate_types: types, test }: CargoTarget) {
  const way = (label: string, kind: string, ...args: string[]) => ({ name: label, kind, args });
  const tests = (label: string, ...choice: string[]) =>
    test ? [way(label, 'test', 'test', '--no-run', ...choice)] : [];
  switch (kind) {
    case 'bin':
      return [
        way(name, 'executable', 'build', '--bin', name),
        ...tests(`${name} (unit tests)`, '--bin', name),
      ];
    case 'example':
      return types.includes('bin') ? [way(name, 'example', 'build', '--example', name)] : [];
    case 'test':
      return [way(name, 'test', 'test', '--no-run', '--test', name)];
    case 'bench':
    case 'custom-build':
      return [];
    default:
      return tests(`${name} (library tests)`, '--lib');
  }
}

/** Errors show in the terminal as usual, and the list of what was built is captured. */
export function cargoStep(args: string[], cwd: string, env?: BuildStep['env']): BuildStep {
  const [verb = 'build', ...rest] = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const builds = verb === 'run' ? 'build' : verb;
  const held = ['test', 'bench'].includes(verb) && !rest.includes('--no-run') ? ['--no-run'] : [];
  const words = [
    'cargo',
    builds,
    ...held,
    ...rest.filter((arg) => !/^--message-format=/.test(arg)),
  ];
  const command = [...words, '--message-format=json-render-diagnostics'];
  return { title: words.join(' '), command, cwd, env, capture: true };
}

/** The one program, of all that cargo reports, that the filter means. */
export function executableIn(
  printed: string,
  args: string[],
  { name, kind }: { name?: string; kind?: string | string[] },
): string {
  const isTest = args[0] === 'test' || args[0] === 'bench';
  const spelled = (text: string) => text.replaceAll('-', '_');
  const built = printed
    .split('\n')
    .filter((line) => line.startsWith('{"reason":"compiler-artifact"'))
    .flatMap((line) => Artifact.safeParse(JSON.parse(line)).data ?? [])
    .filter(({ target }) => !name || spelled(target.name) === spelled(name))
    .filter(({ target }) => !kind || [kind].flat().some((each) => isOfKind(target, each)));
  // An integration test brings its package's binaries along.
  const tests = built.filter(({ profile }) => profile.test);
  const meant = isTest && tests.length > 0 ? tests : built;
  if (meant.length === 1) return meant[0]!.executable;
  const names = meant.map(({ target }) => `${target.kind[0]} ${target.name}`).join(', ');
  throw new DriverError(
    'bad_program',
    `\`cargo ${args.join(' ')}\` built ${names ? `several programs: ${names}` : 'no such program'}.`,
    'Name one with `cargo.filter`, or choose a single target in `cargo.args`.',
  );
}

const isOfKind = ({ kind }: CargoTarget, wanted: string) =>
  kind.includes(wanted) || (wanted === 'lib' && kind.some((each) => each.endsWith('lib')));
