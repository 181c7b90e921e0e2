import type { z } from 'zod';
import type { MethodSpec } from './define';
import { DriverError } from './errors';

/** Checks a method's parameters and fills in their defaults. */
export function validate<S extends MethodSpec>(
  name: string,
  spec: S,
  params: unknown,
): z.output<S['params']> {
  const parsed = spec.params.safeParse(params ?? {});
  if (parsed.success) return parsed.data as z.output<S['params']>;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new DriverError(
    'invalid_params',
    `Wrong parameters for ${name}. ${problems.join('; ')}.`,
    `${name} takes: ${Object.keys(spec.params.shape).join(', ') || 'no parameters'}.`,
  );
}
