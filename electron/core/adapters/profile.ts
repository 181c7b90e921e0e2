// What a profile may say. docs/adapters.md describes each key.
import { z } from 'zod';
import { Question } from '../../../protocol/types';
import { placeholders } from './template';

export const PROFILE_VERSION = 1;

const text = z.string().min(1);
const oneOrMore = z.preprocess(
  (given) => (typeof given === 'string' ? [given] : given),
  z.array(text).min(1),
);

/** `groups` are the named groups that mean something here; any other is a slip. */
function pattern(groups: string[] = [], required: string[] = []) {
  return text.transform((source, context) => {
    const refuse = (message: string) => context.addIssue({ code: 'custom', message });
    try {
      const expression = new RegExp(source, 'm');
      const named = Object.keys(new RegExp(`${source}|`).exec('')?.groups ?? {});
      if (expression.test('')) refuse('It matches the empty text');
      for (const name of named.filter((each) => !groups.includes(each)))
        refuse(`The group "${name}" means nothing here (known: ${groups.join(', ') || 'none'})`);
      for (const name of required.filter((each) => !named.includes(each)))
        refuse(`It needs a group (?<${name}>...)`);
      return expression;
    } catch (error) {
      refuse((error as Error).message);
      return z.NEVER;
    }
  });
}

function template(...known: string[]) {
  return oneOrMore.superRefine((parts, context) => {
    for (const name of placeholders(parts).filter((each) => !known.includes(each))) {
      const message = `{${name}} means nothing here (known: ${known.join(', ') || 'none'})`;
      context.addIssue({ code: 'custom', message });
    }
  });
}

const FRAME = ['level', 'function', 'file', 'line', 'pc', 'selected'];
const STOP = ['pid', 'thread', 'breakpoint', 'watchpoint', 'signal', 'returnValue', 'returnType'];
const VALUE = ['name', 'type', 'value'];
const BREAKPOINT = [
  ...['number', 'location', 'file', 'line', 'function', 'address', 'condition'],
  ...['hits', 'ignoreCount', 'disabled', 'temporary', 'pending'],
];

const Prompt = z
  .strictObject({
    pattern: pattern(),
    mark: template('token', 'folder').optional(),
    marked: text.includes('{token}').optional(),
    quietMs: z.int().min(1).max(10_000).default(50),
    repeats: z.boolean().default(false),
    asynchronous: z.boolean().default(false),
    interleaved: z.boolean().default(false),
    separator: text.optional(),
  })
  .refine(({ mark, marked }) => !mark === !marked, 'Give both "mark" and "marked", or neither');

const Option = z.strictObject({
  description: text,
  arguments: template('value'),
  needs: text.optional(),
  attaches: z.boolean().optional(),
  startsRunning: z.boolean().optional(),
});

export const Resumer = z.enum([
  'run',
  'start',
  'continue',
  'next',
  'step',
  'nexti',
  'stepi',
  'finish',
]);
export type Resumer = z.infer<typeof Resumer>;

export const CommandKind = z.enum(['continues', 'steps', 'finishes', 'selects', 'setsBreakpoints']);
export type CommandKind = z.infer<typeof CommandKind>;

const Keys = z.strictObject({
  version: z.literal(PROFILE_VERSION, `This gdb-driver reads version ${PROFILE_VERSION}`),
  description: text.optional(),
  arguments: z.array(text).default([]),
  env: z.record(text, z.string()).default({}),
  options: z.record(text, Option).default({}),
  prompt: Prompt,
  setup: z.array(text).default([]),
  questions: z
    .array(
      z.strictObject({ pattern: pattern(), cause: Question.shape.cause, answer: text.optional() }),
    )
    .default([]),
  error: pattern(['message']).optional(),
  radix: z.literal([10, 16]).default(10),
  resume: z.partialRecord(Resumer, oneOrMore).default({}),
  kinds: z.partialRecord(CommandKind, pattern()).default({}),
  looks: pattern().optional(),
  stop: z
    .strictObject({
      ask: text.optional(),
      pattern: pattern(STOP).optional(),
      frame: pattern(FRAME),
      details: z.array(pattern(STOP)).default([]),
      running: pattern(['pid']).optional(),
      exits: z
        .array(
          z.strictObject({
            pattern: pattern(['code', 'signal']),
            code: z.int().optional(),
            detaches: z.boolean().optional(),
          }),
        )
        .default([]),
    })
    .optional(),
  backtrace: z
    .strictObject({
      command: template('count'),
      pattern: pattern(FRAME),
      outermostFirst: z.boolean().default(false),
    })
    .optional(),
  select: template('level').optional(),
  values: z.enum(['lldb', 'pdb']).optional(),
  locals: z.strictObject({ command: text, pattern: pattern(VALUE, ['name', 'value']) }).optional(),
  evaluate: z
    .strictObject({ command: template('expression'), pattern: pattern(VALUE, ['value']) })
    .optional(),
  breakpoints: z
    .strictObject({
      set: template('file', 'line', 'function', 'address', 'condition', 'temporary'),
      delete: template('number'),
      enable: template('number').optional(),
      disable: template('number').optional(),
      list: text,
      pattern: pattern(BREAKPOINT, ['number']),
      details: z.array(pattern(BREAKPOINT)).default([]),
    })
    .optional(),
  quit: z.strictObject({ terminate: oneOrMore, detach: oneOrMore.optional() }),
});

/** A command that no kind covers would run the program without anyone being told. */
export const Profile = Keys.superRefine(
  ({ resume, kinds: { continues, steps, finishes } }, context) => {
    const isCovered = (command: string) =>
      [continues, steps, finishes].some((it) => it?.test(command));
    for (const [name, commands] of Object.entries(resume)) {
      if (isCovered(commands.at(-1)!)) continue;
      const message = `"${commands.at(-1)}" matches none of kinds.continues, steps and finishes`;
      context.addIssue({ code: 'custom', path: ['resume', name], message });
    }
  },
  { when: ({ issues }) => issues.length === 0 },
);
export type Profile = z.infer<typeof Profile>;
