import { z } from 'zod';
import type { Catalog, JsonSchema } from '../protocol/catalog';
import type { MethodSpec } from '../protocol/define';

/** Turns zod method specs into plain JSON. */
export function toCatalog(methods: Record<string, MethodSpec>): Catalog {
  const entries = Object.entries(methods).map(([name, { summary, effect, params }]) => {
    const schema = z.toJSONSchema(params, {
      io: 'input',
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
    delete schema.$schema;
    return [name, { summary, effect, params: schema as JsonSchema }] as const;
  });
  return Object.fromEntries(entries);
}
