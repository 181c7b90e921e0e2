import { z } from 'zod';
import { DriverError, type PaneName } from '../../../protocol';
import { text } from '../../../protocol/define';
import { REPLY_CHARS } from '../budget';
import { lines, paramsOf, session, tool, type Reply } from '../tool';
import type { ToolCall } from '../toolCall';

/** Keys have no answer to wait for; these bound the wait for the pane's reaction, and its end. */
const REACTION_S = 1;
const QUIET_S = 0.15;
const MOST_BURSTS = 10;

const { pane } = paramsOf('screen');
const Screen = z.object({ text: z.string() });

export const screen = tool({
  name: 'screen',
  title: 'Read a pane',
  description: "What the debugger's pane or the program's shows now, as the person sees it.",
  effect: 'read',
  params: { session, pane },
  result: Screen,
  run: ({ session, pane }, call) => screenOf(call, call.choose(session), pane),
});

export const keys = tool({
  name: 'keys',
  title: 'Type into a pane',
  description:
    'Type `text`, then press `keys`, and get the screen. Use pane "program" for the program\'s input, and "main" to answer a question of the debugger.',
  effect: 'destructive',
  params: {
    session,
    pane,
    text: paramsOf('type').text.optional(),
    keys: paramsOf('keys').keys.optional(),
  },
  result: Screen,
  async run({ session: selector, pane, text, keys }, call) {
    if (!text && !keys) throw new DriverError('invalid_params', 'Give `text`, `keys` or both.');
    const session = call.choose(selector);
    const before = await call.optional('output', { session, pane, tail: true, max: 1 });
    if (text) await call.method('type', { session, pane, text });
    if (keys) await call.method('keys', { session, pane, keys });
    let since = before?.totalBytes;
    for (let burst = 0; since !== undefined && burst < MOST_BURSTS; burst++) {
      const wait = burst === 0 ? REACTION_S : QUIET_S;
      const { totalBytes } = await call.method('output', { session, pane, since, wait });
      since = totalBytes > since ? totalBytes : undefined;
    }
    return screenOf(call, session, pane);
  },
});

async function screenOf(
  call: ToolCall,
  session: string,
  pane: PaneName,
): Promise<Reply<z.infer<typeof Screen>>> {
  const shown = await call.method('screen', { session, pane });
  const text = shown.text.trimEnd().slice(-REPLY_CHARS);
  return { data: { text }, text: text || '(blank)' };
}

export const output = tool({
  name: 'output',
  title: 'Read output',
  description:
    'Page through all that the program has printed, or the debugger ("main"), or your last `command`. Without `since`, it gives the end.',
  effect: 'read',
  params: {
    session,
    pane: z
      .enum(['program', 'main', 'command'])
      .optional()
      .describe("By default the program's, if it has one"),
    since: paramsOf('output').since,
    max: z.int().min(1).max(REPLY_CHARS).default(4000).describe('Bytes at most'),
  },
  result: z.object({
    text: text('Without escape codes'),
    offset: z.int(),
    nextOffset: z.int().describe('The `since` of the next page'),
    total: z.int(),
  }),
  async run({ session: selector, pane, since, max }, call) {
    const session = call.choose(selector);
    pane ??= call.core.session(session).panes.includes('program') ? 'program' : 'main';
    const {
      text,
      offset,
      nextOffset,
      totalBytes: total,
    } = pane === 'command'
      ? commandPage(call.told(session).commandOutput ?? '', since, max)
      : await call.method('output', { session, pane, since, max, tail: since === undefined });
    const place = `[${offset} to ${nextOffset} of ${total}${nextOffset < total ? `; more: since ${nextOffset}` : ''}]`;
    return { data: { text, offset, nextOffset, total }, text: lines(text.trimEnd(), place) };
  },
});

function commandPage(all: string, since: number | undefined, max: number) {
  const offset = Math.min(since ?? Math.max(all.length - max, 0), all.length);
  const text = all.slice(offset, offset + max);
  return { text, offset, nextOffset: offset + text.length, totalBytes: all.length };
}
