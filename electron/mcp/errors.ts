import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { clip } from '../../presentation/text';
import type { DriverError, ErrorCode } from '../../protocol';
import { REPLY_CHARS } from './budget';
import { lines } from './tool';

/** The core's remedies name CLI verbs, and an agent has tools instead. */
const REMEDIES: Partial<Record<ErrorCode, string>> = {
  no_session: '`status` lists the sessions, and `launch` starts one.',
  ambiguous_session: 'Name one in `session`; later calls remember it.',
  not_running: 'Start it: `resume` with action "run" or "start".',
  running: 'Use `wait`, or `resume` with action "interrupt".',
  busy: 'Try again, or abort that command: `resume` with action "interrupt".',
  waiting: '`screen` shows the question. Leave it to the person, unless you caused it.',
  timeout: '`screen` shows what the debugger is doing.',
  unsupported: "Try `command`, in the debugger's own syntax.",
  ended: '`launch` starts another.',
  failed: '`resume` with action "restart" brings it back with its breakpoints.',
  controlled:
    'Do not work around this. Reads still work, and `wait` with until "release" returns once you may act.',
  read_only: 'Inspect instead, or ask the person to do it.',
};

function remedyFor(code: ErrorCode, hint: string | undefined): string | undefined {
  const isSpecific = code === 'unsupported' && !hint?.includes('`methods`');
  return isSpecific ? hint : (REMEDIES[code] ?? hint);
}

/** No structured content: a client would check it against the schema of a success. */
export function failure(error: DriverError): CallToolResult {
  const { code, message, hint, data } = error;
  const output = typeof data?.output === 'string' ? data.output.trim() : '';
  const text = lines(
    `${code}: ${clip(message, REPLY_CHARS / 4)}`,
    remedyFor(code, hint),
    output !== message && clip(output, REPLY_CHARS / 2),
  );
  return { isError: true, content: [{ type: 'text', text }] };
}
