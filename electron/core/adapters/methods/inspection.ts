import { DriverError, remedy, type ValidParams, type Value } from '../../../../protocol';
import type { Author, Result } from '../../../../protocol';
import type { PromptDebugger } from '../promptDebugger';
import { fill, type Template } from '../template';
import { PLAIN_PATH, SUMMARY_LENGTH } from '../values/reader';
import { formatted, type ValueTrees } from '../values/trees';
import type { Control } from '../wire/control';
import { Job, timedOut } from './job';
import { requirePaused, requireSuccess, type Call, type Methods } from './method';

export function inspectionMethods(debug: PromptDebugger, control: Control): Methods {
  const { backtrace, locals, evaluate } = debug.profile;
  const { trees } = debug.inspector;
  return {
    backtrace: backtrace && {
      takes: ['start', 'count', 'thread'],
      serve: ({ start, count, thread }, call) =>
        debug.inTurn(call, async () => {
          requireSelected(debug, { thread });
          const { frames } = await debug.inspector.stack(start + count + 1);
          return {
            frames: frames.slice(start, start + count),
            more: frames.length > start + count,
          };
        }),
    },
    locals: (trees ?? locals) && {
      takes: ['start', 'count', 'format', 'frame', 'thread'],
      serve: ({ start, count, format, ...scope }, call) =>
        debug.inTurn(call, async () => {
          requireSelected(debug, scope);
          const all = await debug.inspector.locals(format);
          return { variables: all.slice(start, start + count), more: all.length > start + count };
        }),
    },
    children: trees && {
      serve: (params, call) => debug.inTurn(call, () => childrenOf(debug, trees, params)),
    },
    evaluate: evaluate && {
      takes: [
        ...(['expression', 'format', 'maxLength', 'pure', 'timeout', 'frame', 'thread'] as const),
        trees && 'length',
      ],
      async serve(params, call) {
        const read = await readPath(debug, evaluate.command, params, call);
        if (read) return read;
        if (params.pure || params.length) throw mayRunCode(debug);
        control.requireWritable(call.client, 'expression');
        control.requireControl(call.client.author);
        const { author } = call.client;
        const command = evaluation(debug, evaluate.command, params);
        const action = await inTime(debug, params, call, author, () => debug.act(command, author));
        return summaryIn(debug, requireSuccess(action).exchange.output, params);
      },
    },
  };
}

async function childrenOf(
  debug: PromptDebugger,
  trees: ValueTrees,
  { expression, ref, start, count, format, ...scope }: ValidParams<'children'>,
): Promise<Result<'children'>> {
  if ((expression === undefined) === (ref === undefined))
    throw new DriverError('invalid_params', 'Give either `expression` or `ref`.', 'Give just one.');
  requireSelected(debug, ref === undefined ? scope : trees.holding(ref));
  if (expression !== undefined) {
    const path = expression.trim();
    const parent = trees.isPath(path) && (await trees.find(path, { maxLength: SUMMARY_LENGTH }));
    if (!parent) throw mayRunCode(debug);
    ref = parent.ref;
  }
  return ref ? trees.children(ref, start, count, format) : { children: [], more: false };
}

/** Gives nothing if the expression may run the program's code. */
async function readPath(
  debug: PromptDebugger,
  template: Template,
  params: ValidParams<'evaluate'>,
  call: Call,
): Promise<Value | undefined> {
  const { trees } = debug.inspector;
  const path = params.expression.trim();
  if (!(trees?.isPath(path) ?? PLAIN_PATH.test(path))) return undefined;
  return inTime(debug, params, call, undefined, async () => {
    if (trees) return trees.find(path, params);
    const output = await debug.inspector.read(evaluation(debug, template, params));
    const error = debug.extract.error(output);
    if (error) throw new DriverError('debugger_error', error, 'Correct it and try again.');
    return summaryIn(debug, output, params);
  });
}

async function inTime<T>(
  debug: PromptDebugger,
  params: ValidParams<'evaluate'>,
  call: Call,
  author: Author | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const job = new Job<T>(debug, call, author, async () => {
    requireSelected(debug, params);
    return work();
  });
  await job.endsOrIsInterrupted(params.timeout);
  if (job.stopped) throw timedOut(call.method, params.timeout);
  return job.result;
}

function evaluation(
  { profile }: PromptDebugger,
  template: Template,
  { expression }: ValidParams<'evaluate'>,
): string {
  return fill(template, { expression }, profile.prompt.separator);
}

function summaryIn(
  { extract }: PromptDebugger,
  output: string,
  params: ValidParams<'evaluate'>,
): Value {
  return formatted(extract.value(params.expression, output, params.maxLength), params.format);
}

function mayRunCode({ profile }: PromptDebugger): DriverError {
  const message = `${profile.name} cannot rule out side effects in this expression.`;
  return new DriverError('unsupported', message, remedy('evaluate_plain_name'));
}

/** A read must not move the person's selection, and a prompt can only read what is selected. */
function requireSelected(debug: PromptDebugger, scope: { frame?: number; thread?: number }): void {
  requirePaused(debug);
  const { frame, thread } = debug.program.stop;
  const level = frame?.level ?? 0;
  if ((scope.frame ?? level) === level && (scope.thread ?? thread) === thread) return;
  throw new DriverError(
    'unsupported',
    `${debug.profile.name} can only read the selected frame and thread.`,
    remedy('select_first'),
  );
}
