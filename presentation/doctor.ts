import type { Result } from '../protocol';
import type { Paint } from './paint';
import { table } from './text';

export function formatChecks({ checks }: Result<'doctor'>, paint: Paint): string {
  const colours = { ok: 'green', warning: 'yellow', failed: 'red' } as const;
  return table(
    checks.flatMap(({ name, status, detail, remedy }) => [
      [paint(colours[status], status), name, detail],
      ...(remedy ? [['', '', remedy]] : []),
    ]),
  );
}
