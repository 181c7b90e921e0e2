// docs/reference.md, from the schemas that the code itself runs on.
import { z } from 'zod';
import { verbName } from '../electron/cli/flags';
import { verbs } from '../electron/launcher/verbs';
import { tools } from '../electron/mcp/tools';
import { ERROR_CODES, type MethodSpec } from '../protocol';
import { events } from '../protocol/events';
import { coreMethods, debuggerMethods } from '../protocol/methods';

type Schema = z.core.JSONSchema.JSONSchema;

/** Fewer shared fields than this are a coincidence. */
const LEAST_INHERITED = 5;

const code = (text: string) => `\`${text}\``;
const link = (name: string) => `[${name}](#${name.toLowerCase()}-type)`;

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(head), line(head.map(() => '---')), ...rows.map(line)].join('\n');
}

/** Describes schemas, and collects the named types that they mention. */
class Types {
  readonly named = new Map<string, Schema>();

  /** A schema that has an id becomes a reference to it. */
  convert(schema: z.ZodType, io: 'input' | 'output'): Schema {
    const { $defs = {}, properties } = z.toJSONSchema(z.object({ it: schema }), { io });
    for (const [name, definition] of Object.entries($defs)) {
      if (io === 'output' || !this.named.has(name)) this.named.set(name, definition);
    }
    return properties!.it as Schema;
  }

  name(schema: Schema): string {
    if (schema.$ref) return link(schema.$ref.split('/').at(-1)!);
    if (schema.enum) return schema.enum.map((value) => code(String(value))).join('/');
    if (schema.properties) return `{${this.inline(schema)}}`;
    if (schema.anyOf) return schema.anyOf.map((each) => this.name(each)).join(' or ');
    if (schema.type === 'array') return `list of ${this.name(schema.items as Schema)}`;
    if (schema.type === 'object')
      return `map of ${this.name(schema.additionalProperties as Schema)}`;
    return [schema.type ?? 'anything'].flat().join(' or ');
  }

  /** The name, type and meaning of each. */
  fields(schema: Schema): [string, string, string][] {
    return Object.entries((schema.properties ?? {}) as Record<string, Schema>).map(
      ([key, field]) => [
        code(schema.required?.includes(key) ? key : `${key}?`),
        this.name(field),
        meaningOf(field),
      ],
    );
  }

  /** In one line. A type that extends a named one lists only what it adds. */
  inline(schema: Schema): string {
    if (schema.$ref) return this.name(schema);
    const keys = Object.keys(schema.properties ?? {});
    const [base, inherited = []] =
      [...this.named]
        .map(([name, { properties = {} }]) => [name, Object.keys(properties)] as const)
        .find(
          ([, own]) => own.length >= LEAST_INHERITED && own.every((key) => keys.includes(key)),
        ) ?? [];
    const own = this.fields(schema)
      .filter((_, index) => !inherited.includes(keys[index]!))
      .map(([name, type, meaning]) => `${name} ${type}${meaning && ` (${meaning})`}`);
    return [...(base ? [`all of ${link(base)}`] : []), ...own].join(', ');
  }
}

function meaningOf({ description, default: fallback, maximum }: Schema): string {
  const limits = [
    fallback !== undefined && `default ${code(JSON.stringify(fallback))}`,
    maximum !== undefined && maximum <= 1 << 24 && maximum !== 2_000_000 && `at most ${maximum}`,
  ].filter(Boolean);
  return [description, limits.length > 0 && `(${limits.join(', ')})`].filter(Boolean).join(' ');
}

function describeMethod(types: Types, name: string, spec: MethodSpec): string[] {
  const cli = verbs
    .filter(({ method }) => method === name)
    .map((verb) => code(`drive ${verbName(verb)}`));
  const params = types.fields(types.convert(spec.params, 'input'));
  const result = types.inline(types.convert(spec.result, 'output'));
  const facts = [
    `${spec.summary}.`,
    `Effect: ${spec.effect}.`,
    cli.length > 0 && `CLI: ${cli.join(', ')}.`,
  ];
  return [
    `### ${name}`,
    facts.filter(Boolean).join(' '),
    ...(params.length > 0 ? [table(['Parameter', 'Type', 'Meaning'], params)] : []),
    ...(result ? [`Result: ${result}.`] : []),
  ];
}

function describeMethods(types: Types, methods: Record<string, MethodSpec>): string[] {
  return [
    Object.keys(methods)
      .map((name) => `[${name}](#${name.toLowerCase()})`)
      .join(' · '),
    ...Object.entries(methods).flatMap(([name, spec]) => describeMethod(types, name, spec)),
  ];
}

function eventTable(types: Types): string {
  const rows = Object.entries(events).map(([name, event]) => [
    code(name),
    event.description ?? '',
    types.inline(types.convert(event, 'output')),
  ]);
  return table(['Event', 'Meaning', 'Fields'], rows);
}

function toolTable(): string {
  const rows = tools.map(({ name, effect, description, params }) => {
    const names = Object.entries<z.ZodType>(params.shape).map(([param, schema]) =>
      code(schema.safeParse(undefined).success ? `${param}?` : param),
    );
    return [code(name), effect, description, names.join(' ')];
  });
  return table(['Tool', 'Effect', 'What it does', 'Parameters'], rows);
}

function describeTypes(types: Types): string[] {
  return [...types.named.keys()].sort().flatMap((name) => {
    const schema = types.named.get(name)!;
    const fields = types.fields(schema);
    return [
      `### ${name} type`,
      ...(schema.description ? [`${schema.description}.`] : []),
      fields.length > 0 ? table(['Field', 'Type', 'Meaning'], fields) : types.name(schema),
    ];
  });
}

export function referencePage(): string {
  const types = new Types();
  // Every named type must be known before any is described by what it extends.
  for (const { result } of Object.values<MethodSpec>({ ...debuggerMethods, ...coreMethods }))
    types.convert(result, 'output');
  const errors = Object.entries(ERROR_CODES).map(([name, meaning]) => [code(name), meaning]);
  const blocks = [
    '# Reference',
    '`npm run generate` writes this page from the schemas in `protocol/`. A `?` marks what may be absent. ' +
      'A `read` changes nothing. An `action` is refused to read-only clients and while someone else holds control; ' +
      'so is a `destructive` one, which can also end the program or overwrite its state. ' +
      'Everything here keeps working in later releases, but for the methods marked internal.',
    ['Debugger methods', 'Core methods', 'Events', 'Types', 'Errors', 'MCP tools']
      .map((title) => `[${title}](#${title.toLowerCase().replace(' ', '-')})`)
      .join(' · '),
    '## Debugger methods',
    "A session's socket serves these. Through the CLI and the library, each also takes `session`.",
    ...describeMethods(types, debuggerMethods),
    '## Core methods',
    'The CLI, the library and the window serve these in their own process.',
    ...describeMethods(types, coreMethods),
    '## Events',
    'Each is `{event, seq, ...fields}`, and `seq` grows by one.',
    eventTable(types),
    '## Types',
    ...describeTypes(types),
    '## Errors',
    'Each is `{code, message, hint?, remedy?, data?}`: the cause, the remedy in the words of the CLI, ' +
      'a name for it that lets another front end use its own words, and facts for programs.',
    table(['Code', 'Meaning'], errors),
    '## MCP tools',
    'A parameter means what it does in the method of the same purpose.',
    toolTable(),
  ];
  return blocks.join('\n\n') + '\n';
}
