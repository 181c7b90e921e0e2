import { z } from 'zod';

/**
 * `read` changes nothing. `action` changes the debugger or the program, so it is journalled, and
 * refused to read-only clients and while someone else holds control. `destructive` is an action
 * that can end the program or overwrite its state.
 */
export type Effect = 'read' | 'action' | 'destructive';

export interface MethodSpec<P extends z.ZodObject = z.ZodObject, R extends z.ZodType = z.ZodType> {
  summary: string;
  effect: Effect;
  params: P;
  result: R;
  /** For gdb-driver's own use, and so no promise to others. */
  internal?: true;
}

/** Unknown parameters are refused, so that a typo never passes for a default. */
export function method<P extends z.ZodRawShape, R extends z.ZodType>(
  effect: Effect,
  summary: string,
  params: P,
  result: R,
): MethodSpec<z.ZodObject<P, z.core.$strict>, R> {
  return { effect, summary, params: z.strictObject(params), result };
}

/** Marks methods as internal. Their summaries say so, wherever methods are listed. */
export function internal<M extends Record<string, MethodSpec>>(methods: M): M {
  const marked = Object.entries(methods).map(([name, spec]) => [
    name,
    { ...spec, summary: `Internal. ${spec.summary}`, internal: true },
  ]);
  return Object.fromEntries(marked) as M;
}

export const text = (description: string) => z.string().describe(description);
export const flag = (description: string) => z.boolean().optional().describe(description);
export const natural = (description: string) => z.int().min(0).describe(description);

/** Text that becomes part of one debugger command, where a line break would start another. */
export const line = (description: string) =>
  z
    .string()
    .min(1)
    .regex(/^[^\n\r\0]*$/)
    .describe(description);

export const timeout = z.number().min(0).max(2_000_000).optional().describe('Seconds to wait');

export const page = (defaultCount: number, maxCount: number) => ({
  start: z.int().min(0).default(0).describe('Index of the first item'),
  count: z.int().min(1).max(maxCount).default(defaultCount).describe('How many items at most'),
});

export const more = z.boolean().describe('Whether items follow this page');
export const Done = z.object({});

export const sessionParam = {
  session: z.string().optional().describe('Session id or name; needed when several are live'),
};
