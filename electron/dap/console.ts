import type { DebugProtocol } from '@vscode/debugprotocol';
import { hasCode, type Params } from '../../protocol';
import { ifAvailable } from '../core';
import { FOREVER, type Adapter, type Reply, type Requests } from './adapter';
import { describeValue, formatOf } from './variables';

/** What other adapters' consoles want before a command. Here it only settles a doubt. */
const COMMAND_MARK = /^(-exec\s+|[>`]\s*)/;
const WHOLE_STRING = 1 << 20;

export const consoleRequests: Requests = {
  evaluate(args: DebugProtocol.EvaluateArguments, adapter, reply) {
    const { expression, context, frameId, format } = args;
    const params = {
      ...adapter.scopeOf(frameId),
      expression: expression.trim(),
      format: formatOf(format),
    };
    if (context === 'repl') return converse(adapter, params, reply);
    const maxLength = context === 'clipboard' ? WHOLE_STRING : undefined;
    // An editor repeats these by itself, so they must not change the program.
    const pure = context !== undefined;
    return evaluate(adapter, { ...params, pure, maxLength }, reply);
  },

  async completions({ text, column }: DebugProtocol.CompletionsArguments, adapter) {
    const typed = text.slice(0, column - adapter.firstColumn);
    const line = typed.replace(COMMAND_MARK, '');
    const word = /[\w$]*$/.exec(line)![0];
    const after = async (prefix: string) => {
      const found = await ifAvailable(adapter.call('complete', { text: prefix + line }));
      return (found?.completions ?? []).map((each) =>
        each.slice(prefix.length + line.length - word.length),
      );
    };
    if (!line.trim()) return { targets: [] };
    const commands = await after('');
    const symbols = line === word || commands.length === 0 ? await after('output ') : [];
    const start = typed.length - word.length + adapter.firstColumn;
    const labels = [...new Set([...commands, ...symbols])];
    // Editors disagree on what `start` counts from, and replace the last word if it is absent.
    const place = word ? {} : { start, length: 0 };
    return { targets: labels.map((label) => ({ label, ...place })) };
  },
};

async function evaluate(adapter: Adapter, params: Params<'evaluate'>, { signal }: Reply) {
  const value = await adapter.call('evaluate', params, { signal });
  const { thread, frame } = params;
  const { value: result, ...rest } = describeValue(adapter, value, { thread, frame });
  return { result, ...rest };
}

/**
 * The console takes gdb's commands and plain expressions. A variable in scope wins over a command
 * of its name, so that asking for `n` or `c` never moves the program.
 */
async function converse(adapter: Adapter, params: Params<'evaluate'>, reply: Reply) {
  const { expression: typed, thread, frame } = params;
  const isMarked = COMMAND_MARK.test(typed);
  const asExpression = async () => {
    const answer = await evaluate(adapter, params, reply);
    adapter.stop = { ...adapter.stop, snapshot: undefined };
    return answer;
  };
  if (!isMarked && (await startsWithVariable(adapter, params))) return asExpression();
  if (frame !== undefined) await adapter.select({ thread, frame });
  try {
    const text = typed.replace(COMMAND_MARK, '');
    const { output } = await adapter.call(
      'command',
      { text, timeout: FOREVER },
      { signal: reply.signal },
    );
    adapter.stop = { ...adapter.stop, snapshot: undefined };
    return { result: output.trimEnd(), variablesReference: 0 };
  } catch (error) {
    if (isMarked || !hasCode(error, 'debugger_error')) throw error;
    if (!/^(Undefined|Ambiguous) command/.test(error.message)) throw error;
    return asExpression();
  }
}

/** `p x` and `x/4x &a` are commands even beside variables named `p` and `x`. */
async function startsWithVariable(adapter: Adapter, params: Params<'evaluate'>): Promise<boolean> {
  const [, name, rest = ''] = /^([A-Za-z_]\w*)(.*)$/.exec(params.expression) ?? [];
  if (!name || /^\s+([\w$"'(]|[*&-]\S)|^\/\w+\s+[\w$&*(]/.test(rest)) return false;
  const value = await ifAvailable(
    adapter.call('evaluate', { ...params, expression: name, pure: true }),
  );
  return value !== undefined && value.kind !== 'function';
}
