import type { Effect } from './define';

/** The part of JSON Schema that our parameters use. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: string[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: boolean | JsonSchema;
}

/** A method as plain data, for readers that do without zod: the plugin and the CLI. */
export interface CatalogEntry {
  summary: string;
  effect: Effect;
  params: JsonSchema;
}

export type Catalog = Record<string, CatalogEntry>;
