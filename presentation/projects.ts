import type { Problem, Result, Target } from '../protocol';
import type { Paint } from './paint';
import { clip, table } from './text';

/** As compilers print it, which terminals and editors know how to follow. */
export const formatProblem = ({ file, line, column, severity, message }: Problem): string =>
  `${file}:${line}${column ? `:${column}` : ''}: ${severity}: ${message}`;

export const SOURCE_NAMES: Record<Target['source'], string> = {
  'launch.json': 'launch.json',
  cmake: 'CMake',
  ctest: 'CTest',
  cargo: 'Cargo',
};

export function formatTargets(
  { folder, targets, warnings }: Result<'targets'>,
  paint: Paint,
): string {
  const rows = table(
    targets.map(({ name, source, kind, detail = '' }) => [
      name.replace(/\s/g, ' '),
      SOURCE_NAMES[source],
      kind,
      clip(detail.replace(/\s/g, ' '), 80),
    ]),
  ).split('\n');
  const listed = targets.flatMap(({ unavailable, inputs = [], warnings = [] }, index) => [
    rows[index]!,
    ...[
      ...(unavailable ? [`Cannot be started. ${unavailable}`] : []),
      ...inputs.map(({ name, description }) => `Takes the input ${name}: ${description}`),
      ...warnings,
    ].map((note) => paint('dim', `    ${note}`)),
  ]);
  return [
    ...warnings.map((each) => `${paint('yellow', 'warning:')} ${each}`),
    ...(targets.length > 0 ? listed : [`Nothing to debug is listed for ${folder}.`]),
  ].join('\n');
}
