// What the plugin needs of protocol/: a module of shared facts, and a stub with every type.
import { z } from 'zod';
import * as analysis from '../protocol/debugger/analysis';
import * as binary from '../protocol/debugger/binary';
import * as causes from '../protocol/debugger/causes';
import * as comparison from '../protocol/debugger/comparison';
import * as decompiled from '../protocol/debugger/decompiled';
import * as findings from '../protocol/debugger/findings';
import * as inspection from '../protocol/debugger/inspection';
import * as processMemory from '../protocol/debugger/processMemory';
import * as rerun from '../protocol/debugger/rerun';
import * as session from '../protocol/debugger/session';
import * as views from '../protocol/debugger/views';
import { Done } from '../protocol/define';
import { ERROR_CODES } from '../protocol/errors';
import { events } from '../protocol/events';
import { debuggerMethods } from '../protocol/methods';
import { NOT_OWN_CODE } from '../protocol/ownCode';
import { QUESTION_PROMPTS } from '../protocol/questions';
import { REMEDIES } from '../protocol/remedies';
import { CRASH_SIGNALS } from '../protocol/signals';
import * as types from '../protocol/types';

const HEADER = '# Generated from protocol/ by `npm run generate`. Do not edit.';

/** Each fact's Python type and its value. JSON of strings is also Python. */
const FACTS: Record<string, [string, unknown]> = {
  REMEDY_HINTS: [
    'dict[Remedy, str]',
    Object.fromEntries(Object.entries(REMEDIES).map(([name, { cli }]) => [name, cli])),
  ],
  NOT_OWN_SOURCE: ['str', NOT_OWN_CODE.source.join('|')],
  NOT_OWN_LIBRARY: ['str', NOT_OWN_CODE.library.join('|')],
  QUESTION_PROMPTS: ['dict[QuestionCause, str]', QUESTION_PROMPTS],
  PIXEL_BYTES: ['dict[PixelFormat, int]', views.PIXEL_BYTES],
  CRASH_SIGNALS: ['list[str]', CRASH_SIGNALS],
};

export function pythonModule(): string {
  const facts = Object.entries(FACTS).map(
    ([name, [, value]]) => `${name} = ${JSON.stringify(value, null, 4)}`,
  );
  return `${HEADER}
"""The protocol's facts and types. Only pyright reads the types, in protocol.pyi.

At run time each type, called with its fields, builds a dict without those that are None.
"""

${facts.join('\n')}


def _build(**fields):
    if None not in fields.values():
        return fields
    return {name: value for name, value in fields.items() if value is not None}


def __getattr__(name):
    if not name[0].isupper():
        raise AttributeError(name)
    return _build
`;
}

export function pythonStub(): string {
  const stub = new Stub({
    ...types,
    ...views,
    ...session,
    ...inspection,
    ...binary,
    ...analysis,
    ...decompiled,
    ...processMemory,
    ...causes,
    ...findings,
    ...comparison,
    ...rerun,
    Done,
  });
  for (const [name, { result }] of Object.entries(debuggerMethods))
    stub.typeOf(result, `${capitalized(name)}Result`);
  const eventTypes = Object.entries(events).map(([name, fields]) =>
    stub.typeOf(fields.extend({ event: z.literal(name) }), `${capitalized(name)}Event`),
  );
  return [
    HEADER,
    'from typing import Any, Literal, TypedDict',
    'from typing_extensions import NotRequired',
    `ErrorCode = ${literal(Object.keys(ERROR_CODES))}`,
    `Remedy = ${literal(Object.keys(REMEDIES))}`,
    ...stub.declarations,
    `Event = ${eventTypes.join(' | ')}`,
    ...Object.entries(FACTS).map(([name, [type]]) => `${name}: ${type}`),
    '',
  ].join('\n');
}

const SCALARS: Record<string, string> = { string: 'str', boolean: 'bool', unknown: 'Any' };

/** Declares each object and enum once: by its exported name, else by where it is first met. */
class Stub {
  readonly declarations: string[] = [];
  // Keyed by definition, which the copy that `describe` makes has in common with its original.
  private readonly exported = new Map<object, string>();
  private readonly declared = new Map<object, string>();
  private readonly classes = new Map<string, string[]>();

  constructor(exports: Record<string, unknown>) {
    const schemas = Object.entries(exports).filter(
      (entry): entry is [string, z.ZodType] => entry[1] instanceof z.ZodType,
    );
    for (const [name, schema] of schemas) this.exported.set(schema.def, name);
    for (const [name, schema] of schemas) this.typeOf(schema, name);
  }

  typeOf(schema: z.core.$ZodType, place: string): string {
    if (schema instanceof z.ZodObject || schema instanceof z.ZodEnum)
      return this.declared.get(schema.def) ?? this.declare(schema, place);
    if (schema instanceof z.ZodOptional)
      return `NotRequired[${this.typeOf(schema.unwrap(), place)} | None]`;
    if (schema instanceof z.ZodDefault) return this.typeOf(schema.unwrap(), place);
    if (schema instanceof z.ZodArray) return `list[${this.typeOf(schema.element, `${place}Item`)}]`;
    if (schema instanceof z.ZodRecord)
      return `dict[str, ${this.typeOf(schema.valueType, `${place}Item`)}]`;
    if (schema instanceof z.ZodLiteral) return literal([...schema.values]);
    if (schema instanceof z.ZodNumber) return schema.format === 'safeint' ? 'int' : 'float';
    const kind = schema._zod.def.type;
    if (!SCALARS[kind]) throw new Error(`${place} is a zod ${kind}, which has no Python type yet.`);
    return SCALARS[kind];
  }

  private declare(schema: z.ZodObject | z.ZodEnum, place: string): string {
    const name = this.exported.get(schema.def) ?? place;
    this.declared.set(schema.def, name);
    this.declarations.push(
      schema instanceof z.ZodEnum
        ? `${name} = ${literal(schema.options)}`
        : this.classOf(name, schema.shape),
    );
    return name;
  }

  /** A class extends the largest earlier one whose fields it has, which keeps the stub short. */
  private classOf(name: string, shape: z.ZodRawShape): string {
    const fields = Object.entries(shape).map(
      ([field, schema]) => `${field}: ${this.typeOf(schema, name + capitalized(field))}`,
    );
    // `from` is a keyword, and so cannot be named in a class.
    if ('from' in shape) {
      const entries = fields.map((field) => field.replace(/^\w+/, '"$&"'));
      return `${name} = TypedDict("${name}", {${entries.join(', ')}})`;
    }
    const [base, inherited] = [...this.classes]
      .filter(([, own]) => own.length > 2 && own.every((field) => fields.includes(field)))
      .sort((a, b) => b[1].length - a[1].length)[0] ?? ['TypedDict', [] as string[]];
    this.classes.set(name, fields);
    const body = fields.filter((field) => !inherited.includes(field));
    return `class ${name}(${base}):${body.map((field) => `\n    ${field}`).join('') || ' ...'}`;
  }
}

const literal = (values: unknown[]) =>
  `Literal[${values.map((v) => JSON.stringify(v)).join(', ')}]`;
const capitalized = (name: string) => name[0]!.toUpperCase() + name.slice(1);
