// What has happened in a session since the agent last heard of it.
import { z } from 'zod';
import { clip } from '../../presentation/text';
import { text } from '../../protocol/define';
import { ifAvailable, readEvents } from '../core';
import { within } from '../platform/deadline';
import { lines } from './tool';
import type { ToolCall } from './toolCall';

const OUTPUT_BYTES = 1500;
const LINES_KEPT = 20;
const LINE_CHARS = 160;
/** A debugger that is frozen at a prompt must not hold up a reply that is otherwise ready. */
const EVENTS_WITHIN_S = 2;

export const News = z.object({
  output: text('What the program has printed since the last reply').optional(),
  logs: z.array(z.string()).optional().describe('From logpoints'),
  others: z.array(z.string()).optional().describe('Commands that others have run meanwhile'),
});
type News = z.infer<typeof News>;

export async function news(call: ToolCall, session: string): Promise<News> {
  return { ...(await newEvents(call, session)), output: await newOutput(call, session) };
}

export function newsText({ output, logs, others }: News): string {
  return lines(
    logs && lines('logpoints:', ...logs),
    output && lines('program output:', output.trimEnd()),
    others && lines('meanwhile:', ...others),
  );
}

/** Before the first action in a session, so that what it causes counts as news. */
export async function startListening(call: ToolCall, session: string): Promise<void> {
  if (call.told(session).seq === undefined) await newEvents(call, session);
}

async function newEvents(call: ToolCall, id: string): Promise<News> {
  const told = call.told(id);
  const session = call.core.session(id);
  const me = call.core.author;
  const logs: string[] = [];
  const others: string[] = [];
  const reading = within(EVENTS_WITHIN_S, call.signal, (signal) =>
    readEvents(
      session,
      (event) => {
        if (event.event === 'log') logs.push(event.text);
        if (event.event !== 'command' || event.entry.outcome === 'pending') return;
        const { author, command } = event.entry;
        if (author.kind !== me.kind || author.name !== me.name)
          others.push(`${author.name}: ${command}`);
      },
      { since: told.seq, follow: false, signal },
    ),
  );
  told.seq = (await ifAvailable(reading)) ?? told.seq;
  return { logs: latest(logs), others: latest(others) };
}

function latest(all: string[]): string[] | undefined {
  const kept = all.slice(-LINES_KEPT).map((line) => clip(line, LINE_CHARS));
  if (all.length > LINES_KEPT) kept.unshift('[earlier ones: `output` with pane "main"]');
  return kept.length > 0 ? kept : undefined;
}

async function newOutput(call: ToolCall, session: string): Promise<string | undefined> {
  const told = call.told(session);
  const since = told.outputOffset ?? 0;
  const from = { session, pane: 'program', max: OUTPUT_BYTES } as const;
  let page = await call.optional('output', { ...from, since });
  if (page?.more) page = await call.optional('output', { ...from, tail: true });
  if (!page) return undefined;
  told.outputOffset = page.nextOffset;
  const skipped = page.offset - since;
  return (
    lines(skipped > 0 && `[${skipped} bytes skipped: \`output\` since ${since}]`, page.text) ||
    undefined
  );
}
