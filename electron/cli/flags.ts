import { InvalidArgumentError, Option } from 'commander';
import type { JsonSchema } from '../../protocol/catalog';
import { describeMethod } from '../core';
import type { Verb } from './verb';

const kebab = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export function verbName(verb: Verb): string {
  return verb.usage.split(' ')[0]!;
}

export function argumentNames(verb: Verb): string[] {
  return [...verb.usage.matchAll(/[<[](\w+)/g)].map(([, name]) => name!);
}

export function paramsOf(verb: Verb): Record<string, JsonSchema> {
  return (verb.method && describeMethod(verb.method)?.params.properties) || {};
}

/** Whether the verb works on one session, which `--session` and `--sock` then choose. */
export function takesSession(verb: Verb, isDebuggerMethod: boolean): boolean {
  return (
    isDebuggerMethod || 'session' in paramsOf(verb) || (!verb.method && verb.group !== 'Tools')
  );
}

/** A flag for each parameter of the verb's method, by the name of that parameter. */
export function paramFlags(verb: Verb): Map<string, Option> {
  const skipped = ['session', 'timeout', ...argumentNames(verb)];
  const flags = new Map<string, Option>();
  for (const [name, schema] of Object.entries(paramsOf(verb))) {
    const spelling = verb.rename?.[name] ?? kebab(name);
    if (spelling && !skipped.includes(name)) flags.set(name, flagFor(spelling, schema));
  }
  return flags;
}

/** Reads a word of the command line as the type that a parameter has. */
export function parseAs(schema: JsonSchema | undefined, word: string): unknown {
  if (schema?.type === 'string') return word;
  if (schema?.type === 'integer' || schema?.type === 'number') return parseNumber(word);
  try {
    return JSON.parse(word);
  } catch {
    return word;
  }
}

export function parseNumber(word: string): number {
  if (word.trim() && Number.isFinite(Number(word))) return Number(word);
  throw new InvalidArgumentError(`"${word}" is not a number.`);
}

export function splitAssignment(word: string): [string, string] {
  const at = word.indexOf('=');
  if (at < 1) throw new InvalidArgumentError(`"${word}" is not of the form NAME=VALUE.`);
  return [word.slice(0, at), word.slice(at + 1)];
}

function flagFor(spelling: string, schema: JsonSchema): Option {
  const { type, description = '' } = schema;
  if (type === 'boolean') {
    if (schema.default === true) return new Option(`--no-${spelling}`, `Turn off: ${description}`);
    // `--no-init` is a parameter of its own, not the opposite of `--init FILE`.
    return Object.assign(new Option(`--${spelling}`, description), { negate: false });
  }
  if (type === 'array') {
    return new Option(`--${spelling} <value>`, `${description} (repeatable)`).argParser(
      (word, earlier: unknown[] = []) => [...earlier, parseAs(schema.items, word)],
    );
  }
  if (type === 'object' && !schema.properties) {
    return new Option(`--${spelling} <name=value>`, `${description} (repeatable)`).argParser(
      (word, earlier: object = {}) => ({
        ...earlier,
        ...Object.fromEntries([splitAssignment(word)]),
      }),
    );
  }
  const suffix =
    schema.default === undefined ? '' : ` (default: ${JSON.stringify(schema.default)})`;
  const option = new Option(
    `--${spelling} <${type === 'string' ? 'text' : 'n'}>`,
    description + suffix,
  );
  return schema.enum
    ? option.choices(schema.enum)
    : option.argParser((word) => parseAs(schema, word));
}
