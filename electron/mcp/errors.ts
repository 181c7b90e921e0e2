import type { CallToolResult } from '@modelcontextprotocol/server';
import { clip } from '../../presentation/text';
import type { DriverError, ErrorCode } from '../../protocol';
import { remedyFor } from '../../protocol/remedies';
import { REPLY_CHARS } from './budget';
import { lines } from './tool';

/** What an agent should do about these, whatever their cause. */
const ADVICE: Partial<Record<ErrorCode, string>> = {
  no_session: '`status` lists the sessions, and `launch` starts one.',
  timeout: '`screen` shows what the debugger is doing.',
  controlled:
    'Do not work around this. Reads still work, and `wait` with until "release" returns once you may act.',
};

/** No structured content: a client would check it against the schema of a success. */
export function failure(error: DriverError): CallToolResult {
  const { code, message, data } = error;
  const output = typeof data?.output === 'string' ? data.output.trim() : '';
  const text = lines(
    `${code}: ${clip(message, REPLY_CHARS / 4)}`,
    ADVICE[code] ?? remedyFor('agent', error),
    output !== message && clip(output, REPLY_CHARS / 2),
  );
  return { isError: true, content: [{ type: 'text', text }] };
}
