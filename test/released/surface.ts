// The public surface of this checkout, as one fact a line. A release keeps its list in a folder
// named after its commit: `npx tsx test/released/record.ts > test/released/COMMIT/surface.txt`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { z } from 'zod';
import { verbName } from '../../electron/cli/flags';
import { flagsOf } from '../../electron/cli/main';
import { verbs } from '../../electron/launcher/verbs';
import { ERROR_CODES, type MethodSpec } from '../../protocol';
import { events } from '../../protocol/events';
import { coreMethods, debuggerMethods } from '../../protocol/methods';
import { Agent } from '../harness/agent';
import { ROOT } from '../harness/programs';
import type { Sandbox } from '../harness/sandbox';

type Schema = z.core.JSONSchema.JSONSchema;
type Direction = 'input' | 'output';

function* schemaFacts(path: string, schema: Schema, io: Direction): Generator<string> {
  for (const [name, named] of Object.entries(schema.$defs ?? {}))
    yield* schemaFacts(`${io} type ${name}`, named, io);
  if (schema.$ref) yield `${path}: is ${schema.$ref.split('/').at(-1)}`;
  for (const choice of schema.anyOf ?? schema.oneOf ?? []) yield* schemaFacts(path, choice, io);
  for (const type of [schema.type ?? []].flat()) yield `${path}: is ${type}`;
  if (schema.enum) yield* schema.enum.map((value) => `${path}: may be ${String(value)}`);
  if (io === 'input') {
    if (schema.default !== undefined)
      yield `${path}: defaults to ${JSON.stringify(schema.default)}`;
    const most = schema.maximum ?? schema.maxItems ?? schema.maxLength;
    if (most !== undefined && most < Number.MAX_SAFE_INTEGER) yield `${path}: takes up to ${most}`;
  }
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (schema.required?.includes(name))
      yield `${path}.${name}: is ${io === 'input' ? 'required' : 'always there'}`;
    yield* schemaFacts(`${path}.${name}`, field as Schema, io);
  }
  for (const element of [schema.items, schema.additionalProperties])
    if (typeof element === 'object') yield* schemaFacts(`${path}[]`, element as Schema, io);
}

function zodFacts(path: string, schema: z.ZodType, io: Direction): Iterable<string> {
  // Wrapped, a named type is a reference at the top too.
  const { $defs, properties } = z.toJSONSchema(z.object({ it: schema }), { io });
  return schemaFacts(path, { $defs, ...(properties!.it as Schema) }, io);
}

function* protocolFacts(): Generator<string> {
  for (const [name, spec] of Object.entries<MethodSpec>({ ...debuggerMethods, ...coreMethods })) {
    yield `method ${name}`;
    if (spec.internal) yield `method ${name}: is internal`;
    if (spec.effect === 'read') yield `method ${name}: only reads`;
    yield* zodFacts(`method ${name} params`, spec.params, 'input');
    yield* zodFacts(`method ${name} result`, spec.result, 'output');
  }
  for (const [name, event] of Object.entries(events)) {
    yield `event ${name}`;
    yield* zodFacts(`event ${name}`, event, 'output');
  }
  yield* Object.keys(ERROR_CODES).map((code) => `error ${code}`);
}

function* cliFacts(): Generator<string> {
  for (const verb of verbs) {
    const name = `verb ${verbName(verb)}`;
    yield name;
    yield* (verb.aliases ?? []).map((alias) => `${name}: is also ${alias}`);
    for (const [index, word] of verb.usage.split(' ').slice(1).entries()) {
      const argument = `${name} argument.${index + 1}`;
      yield `${argument}: is ${word.includes('...') ? 'a list' : 'a word'}`;
      if (word.startsWith('<')) yield `${argument}: is required`;
    }
    for (const { long, short, required } of flagsOf(verb))
      for (const flag of [long, short].filter(Boolean))
        yield `${name}: has ${flag}${required ? ' VALUE' : ''}`;
  }
}

async function mcpFacts(box: Sandbox): Promise<string[]> {
  await using agent = await Agent.start(box);
  const { tools } = await agent.client.listTools();
  return tools.flatMap(({ name, inputSchema, outputSchema, annotations }) => [
    `tool ${name}`,
    ...(annotations?.readOnlyHint ? [`tool ${name}: only reads`] : []),
    ...schemaFacts(`tool ${name} params`, inputSchema as Schema, 'input'),
    ...schemaFacts(`tool ${name} result`, (outputSchema ?? {}) as Schema, 'output'),
  ]);
}

function* libraryFacts(): Generator<string> {
  const { bin, exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  yield* Object.keys(bin).map((name) => `bin ${name}`);
  yield* Object.keys(exports).map((path) => `import ${path}`);

  const entry = join(ROOT, 'electron/entries/library.ts');
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.base.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
  const program = ts.createProgram([entry], options);
  const checker = program.getTypeChecker();
  const library = checker.getSymbolAtLocation(program.getSourceFile(entry)!)!;
  for (const exported of checker.getExportsOfModule(library)) {
    yield `export ${exported.name}`;
    const symbol =
      exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    // The other types derive from the schemas, whose fields are listed above.
    if (!(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) continue;
    for (const { name, valueDeclaration } of checker
      .getDeclaredTypeOfSymbol(symbol)
      .getProperties()) {
      const modifiers = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : 0;
      const isHidden = modifiers & ts.ModifierFlags.NonPublicAccessibilityModifier;
      if (!isHidden) yield `export ${exported.name}: has ${name.replace(/^__(@\w+)@\d+$/, '$1')}`;
    }
  }
}

export async function surface(box: Sandbox): Promise<string[]> {
  const facts = [...protocolFacts(), ...cliFacts(), ...(await mcpFacts(box)), ...libraryFacts()];
  return [...new Set(facts)].sort();
}
