import { DriverError, remedy, type ValidParams, type Value } from '../../../../protocol';
import type { PromptDebugger } from '../promptDebugger';
import { fill, type Template } from '../template';
import type { Control } from '../wire/control';
import { Job, timedOut } from './job';
import { requirePaused, requireSuccess, type Call, type Methods } from './method';

/** A name with members and constant indexes: all that can be told, unparsed, to call nothing. */
const PLAIN_PATH = /^[*&]?[\p{L}_$][\p{L}\d_]*((\.|->|::)[\p{L}_][\p{L}\d_]*|\[-?\d+\])*$/u;

export function inspectionMethods(debug: PromptDebugger, control: Control): Methods {
  const { backtrace, locals, evaluate } = debug.profile;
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
    locals: locals && {
      takes: ['start', 'count', 'frame', 'thread'],
      serve: ({ start, count, ...scope }, call) =>
        debug.inTurn(call, async () => {
          requireSelected(debug, scope);
          const all = await debug.inspector.locals();
          return { variables: all.slice(start, start + count), more: all.length > start + count };
        }),
    },
    evaluate: evaluate && {
      takes: ['expression', 'maxLength', 'pure', 'timeout', 'frame', 'thread'],
      serve(params, call) {
        const isPlain = PLAIN_PATH.test(params.expression.trim());
        if (!isPlain && params.pure) {
          throw new DriverError(
            'unsupported',
            `${debug.profile.name} cannot rule out side effects in this expression.`,
            remedy('evaluate_plain_name'),
          );
        }
        if (!isPlain) {
          control.requireWritable(call.client, 'expression');
          control.requireControl(call.client.author);
        }
        return valueOf(debug, evaluate.command, params, isPlain, call);
      },
    },
  };
}

async function valueOf(
  debug: PromptDebugger,
  template: Template,
  { expression, maxLength, timeout, ...scope }: ValidParams<'evaluate'>,
  isPlain: boolean,
  call: Call,
): Promise<Value> {
  const command = fill(template, { expression }, debug.profile.prompt.separator);
  const author = isPlain ? undefined : call.client.author;
  const job = new Job<string>(debug, call, author, async () => {
    requireSelected(debug, scope);
    if (author) return requireSuccess(await debug.act(command, author)).exchange.output;
    const output = await debug.inspector.read(command);
    const error = debug.extract.error(output);
    if (error) throw new DriverError('debugger_error', error, 'Correct it and try again.');
    return output;
  });
  await job.endsOrIsInterrupted(timeout);
  if (job.stopped) throw timedOut(call.method, timeout);
  return debug.extract.value(expression, await job.result, maxLength);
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
